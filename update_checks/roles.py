"""Decides which FileCheck commands of a test get generated checks. The others' checks are only verified."""

import os
from collections.abc import Collection, Sequence

from update_checks.drafting.task import Run
from update_checks.kinds.registry import KINDS, Kind, kind_of
from update_checks.observation import Checked
from update_checks.testfile.check_lines import CheckLine, OwnChecks

_PLACEHOLDER = "{{.*}}"


def checks_under(prefixes: Collection[str], lines: Sequence[str], sign: str = ";") -> list[CheckLine]:
    own = OwnChecks(prefixes, sign, every_spelling=True)
    return [check for check in map(own.read, lines) if check and check.text != _PLACEHOLDER]


def are_replaceable(checks: Sequence[CheckLine]) -> bool:
    """Whether there are none, or they have the shape that generators give: a label, then line after line."""
    chained = sum(check.suffix in ("NEXT", "SAME", "EMPTY", "LABEL") for check in checks)
    padded = any(check.suffix == "NEXT" for check in checks) and any(check.suffix == "LABEL" for check in checks)
    return not checks or (padded and chained >= 0.7 * len(checks) and not any(c.hand_written for c in checks))


def upstream_takes(checked: Checked, kind: Kind, tool: str | None) -> bool:
    """LLVM's scripts take a line only if their tool is piped straight into FileCheck."""
    producers = checked.call.producers
    if checked.call.negated or not producers or (len(producers) > 1 and not kind.takes_pipelines):
        return False
    return os.path.basename(producers[-1].words[0]) in (
        {tool or kind.tool} | ({"llc"} if kind.tool == "llc" else set())
    )


def generated_for(kind: Kind, tool: str | None, commands: Sequence[Checked], lines: Sequence[str]) -> list[Checked]:
    taken = [checked for checked in commands if kind.tool and upstream_takes(checked, kind, tool)]
    shared = {prefix for checked in taken for prefix in checked.run.prefixes}

    def joins(checked: Checked) -> bool:
        if checked.call.negated or not fits(kind, checked.run):
            return False
        if not taken:
            return True
        return shared.isdisjoint(checked.run.prefixes) and are_replaceable(checks_under(checked.run.prefixes, lines))

    return [checked for checked in commands if checked in taken or joins(checked)]


def fits(kind: Kind, run: Run) -> bool:
    return kind.name == "text" or kind_of(run) is kind or (kind.name == "mlir" and bool(kind.recognises(run.output)))


def kind_for_new_test(commands: Sequence[Checked]) -> Kind | None:
    """That of the first output that has one. Plain text must be asked for, since it may be a slip such as no -S."""
    kinds = (kind_of(checked.run) for checked in commands if not checked.call.negated)
    return next((kind for kind in kinds if kind is not KINDS["text"]), None)
