"""One attempt at a test's new text, and what it leaves unchecked."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property

from update_checks.drafting.coverage import SECTIONS, checks
from update_checks.drafting.task import Care, Draft, Run
from update_checks.drafting.writer import Writer
from update_checks.testfile import note
from update_checks.testfile.check_lines import OwnChecks

_NAMES_SHOWN = 5


@dataclass(frozen=True)
class Candidate:
    writer: Writer
    draft: Draft
    lines: Sequence[str]

    @cached_property
    def gaps(self) -> dict[Run, list[str]]:
        """For each run, what it prints that the new text does not check."""
        unchecked = {run: names for run, names in self.draft.unchecked.items() if names}
        covered = self.writer.coverage(self.draft.lines) if unchecked else {}
        gaps = {run: [name for name in names if not checks(covered, run, name)] for run, names in unchecked.items()}
        return {run: names for run, names in gaps.items() if names}

    @cached_property
    def losses(self) -> dict[Run, list[str]]:
        """The gaps that must not be."""
        lost = {run: [name for name in names if self.writer.is_owed(run, name)] for run, names in self.gaps.items()}
        return {run: names for run, names in lost.items() if names}

    def gap_warnings(self) -> list[str]:
        source = self.writer.task.source
        if source.options.function or not all(options.enabled for options in source.options_at):
            expected: Collection[str] = {
                *SECTIONS,
                *(site.name for site in self.writer.layout.sites if not site.frozen),
            }
        else:
            expected = {*SECTIONS, *self.writer.printed_names}
        gaps = {run: [name for name in names if name in expected] for run, names in self.gaps.items()}
        return [f"RUN at line {run.line} does not check {listed(names)}" for run, names in gaps.items() if names]


def listed(names: Sequence[str]) -> str:
    rest = len(names) - _NAMES_SHOWN
    return ", ".join(names[:_NAMES_SHOWN]) + (f" and {rest} more" if rest > 0 else "")


def write_candidate(writer: Writer, kind: str, others: Sequence[Run]) -> Candidate:
    """`others` are the runs whose checks are not this writer's. Raises CannotWrite."""
    draft, task = writer.draft(), writer.task
    source, unused = task.source, set()
    if kind != "mir" and source.final_options.list_unused_prefixes:
        unused = set(task.prefixes - draft.used_prefixes)
        if task.care > Care.UPSTREAM and (source.options.function or task.repairs):
            unused -= _present(unused, draft.lines, source.sign)
    if task.care > Care.UPSTREAM:
        unused |= _demanded([*others, *(task.runs if kind == "mir" else ())], draft.lines, source.sign)
    trailer = note.write_trailer(source.sign, unused)
    if trailer and kind == "mir" and any(note.TRAILER in line for line in draft.lines):
        trailer = trailer[1:]
    return Candidate(writer, draft, [*source.heading, *draft.lines, *trailer])


def _present(prefixes: Collection[str], lines: Sequence[str], sign: str) -> set[str]:
    own = OwnChecks(prefixes, sign, every_spelling=True)
    return {check.prefix for check in map(own.read, lines) if check} if prefixes else set()


def _demanded(runs: Sequence[Run], lines: Sequence[str], sign: str) -> set[str]:
    """FileCheck rejects a prefix with no check. A run with no check at all is left to fail."""
    strict = [run for run in runs if len(run.prefixes) > 1 and not run.has_flag("allow-unused-prefixes")]
    present = _present({prefix for run in strict for prefix in run.prefixes}, lines, sign)
    return {prefix for run in strict if present & set(run.prefixes) for prefix in run.prefixes} - present
