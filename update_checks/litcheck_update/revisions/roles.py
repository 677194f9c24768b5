"""Decides which FileCheck commands of a test get generated checks. The others' checks are only verified."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

from litcheck_harness.reading.checks import CheckLine, CheckReader
from litcheck_update.generators.candidate import Candidate
from litcheck_update.generators.generator import covers
from litcheck_update.generators.layout import HAND_WRITTEN
from litcheck_update.generators.task import Run, Task
from litcheck_update.kinds.kind import Kind
from litcheck_update.kinds.registry import KINDS, kind_of
from litcheck_update.recordings.bench import Checked
from litcheck_update.recordings.state import Place, State
from litcheck_update.testfile.options import Options, Settings

_PLACEHOLDER = "{{.*}}"
_MOST_UNASKED_TEXT_LINES = 300


def checks_under(prefixes: Collection[str], lines: Sequence[str]) -> list[CheckLine]:
    own = CheckReader(prefixes)
    return [check for check in map(own.read, lines) if check and check.text != _PLACEHOLDER]


def are_replaceable(old: Sequence[CheckLine]) -> bool:
    """Whether there are none, or they have the shape that generators give: a label, then line after line."""
    suffixes = Counter(check.suffix for check in old)
    is_chain = suffixes["LABEL"] and suffixes["NEXT"] and suffixes[""] <= 0.3 * len(old)
    return not old or bool(is_chain and not any(check.suffix in HAND_WRITTEN for check in old))


def generated_for(kind: Kind, options: Options, commands: Sequence[Checked]) -> list[Checked]:
    """Those that the kind takes by their commands. If there are none, all whose output is of the kind."""
    commands = [checked for checked in commands if not checked.is_of_resources]
    taken = [checked for checked in commands if kind.takes(checked.run, options)]
    return taken or [checked for checked in commands if not checked.call.negated and fits(kind, checked.run)]


def fits(kind: Kind, run: Run) -> bool:
    return kind_of(run) is kind or (kind.shares_output and kind.recognises(run.output))


def kind_for_new_test(commands: Sequence[Checked], given: Settings) -> Kind | None:
    """That of the first output that has one. Plain text must be asked for, since it may be a slip such as no -S."""
    runs = [checked.run for checked in commands if not checked.call.negated]
    # An analysis may print whole functions of IR, and then a flag that only one of the two kinds has decides.
    possible = [*map(kind_of, runs), *(kind for kind in KINDS.values() for run in runs if kind.recognises(run.output))]
    kinds = sorted(possible, key=lambda kind: not given.keys() <= {flag.setting for flag in kind.flags})
    return next((kind for kind in kinds if not kind.must_be_asked_for), None)


def may_generate_beside(checked: Checked, lines: Sequence[str]) -> bool:
    """Whether a command whose output is of another kind than the test's may have its failing checks regenerated."""
    if checked.call.negated:
        return False
    old = checks_under(checked.run.prefixes, lines)
    if kind_of(checked.run).must_be_asked_for:
        return not old and 0 < checked.run.output.count("\n") <= _MOST_UNASKED_TEXT_LINES
    return are_replaceable(old)


def better_left_alone(
    candidate: Candidate, kind: Kind, commands: Sequence[Checked], lines: Sequence[str]
) -> list[Checked]:
    """Those whose output has nothing to check, where generating would cost them their checks or feign some."""
    generator = candidate.generator
    busy = {prefix for run, names in generator.printed_by.items() if names for prefix in run.prefixes}

    def is_harmed(run: Run) -> bool:
        before, after = (checks_under(set(run.prefixes) - busy, text) for text in (lines, candidate.lines))
        if fits(kind, run) and any(check.suffix == "LABEL" for check in before):
            return False  # The tool has deleted every function, and their checks go with them.
        return len(after) < len(before) or (generator.task.fill_gaps and not after and busy.isdisjoint(run.prefixes))

    def only_forbids(run: Run) -> bool:
        """LLVM's scripts take the `|` of a pattern for a pipe and skip the line, and tests rely on that."""
        is_wanted = generator.task.fill_gaps and not generator.task.source.is_new
        has_bar = any("|" in word for word in run.checker) and bool(run.flags.implicit_check_not)
        return has_bar and not is_wanted and not checks_under(run.prefixes, lines)

    forbidding = [checked for checked in commands if checked.run in generator.printed_by and only_forbids(checked.run)]
    if 0 < len(forbidding) < len(generator.printed_by):
        return forbidding
    idle = [run for run, names in generator.printed_by.items() if not names and not generator.sections(run)]
    return [checked for checked in commands if checked.run in idle and is_harmed(checked.run)]


def gaps_beside(state: State, task: Task) -> Iterator[tuple[Place, list[str]]]:
    for place, checked in state.commands.items() if not task.source.options.function else ():
        if task.prefixes.isdisjoint(checked.run.prefixes) and (
            lacking := _unchecked_beside(checked, task, state.lines)
        ):
            yield place, lacking


def _unchecked_beside(checked: Checked, task: Task, lines: Sequence[str]) -> list[str]:
    """The test's functions that a command's generated checks lack, where those are not the NOTE line's."""
    kind = kind_of(checked.run)
    if not kind.script or not checks_under(checked.run.prefixes, lines) or not may_generate_beside(checked, lines):
        return []
    generator = kind.check_generator(replace(task, kind=kind, runs=[checked.run]), kind.presets[0])
    covered = generator.coverage(lines)
    printed = generator.printed_by[checked.run]
    return [name for name in printed if name in generator.fillable and not covers(covered, checked.run, name)]
