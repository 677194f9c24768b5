"""Mends the FileCheck checks of a test from what its tools printed, now and before the change."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from litcheck_harness.mending.mender import CheckerRun, CheckMend, mend_checks
from litcheck_harness.mending.results import LineEdit, Obstacle, edited
from litcheck_harness.reports.diagnostic import Diagnostic, Row
from litcheck_harness.reports.explain.handwritten import explain_diagnosis
from litcheck_update.mend.results import Unmended
from litcheck_update.running.commands import CheckCommand
from litcheck_update.running.result import RunResult
from litcheck_update.testfile.parts import only_part
from litcheck_update.testfile.saved import decode, encode

OldOutputs = Mapping[tuple[int, int], bytes]
"""By the RUN line and the ordinal of each FileCheck command."""


def checker_run(command: CheckCommand, old_output: bytes | None = None) -> CheckerRun:
    return CheckerRun(command.run.flags, command.call.input, old_output, command.run.has_foreign_checker)


def lines_read_by(command: CheckCommand, lines: Sequence[str]) -> list[bytes]:
    return list(map(encode, only_part(lines, command.run.check_part)))


def mended_checks(path: str, result: RunResult, old_outputs: OldOutputs) -> list[str] | Unmended:
    """The new text, or why there is none."""
    by_part: dict[str | None, list[CheckCommand]] = defaultdict(list)
    for command in result.commands:
        # Checks that are meant to fail, or that are for another machine, say nothing of what to write.
        if not command.call.negated and not command.branch:
            by_part[command.run.check_part].append(command)
    edits: list[LineEdit] = []
    refusals: list[Diagnostic] = []
    for commands in by_part.values():
        runs = [checker_run(each, old_outputs.get((each.run.line, each.ordinal))) for each in commands]
        mend = mend_checks(lines_read_by(commands[0], result.lines), runs)
        edits += mend.edits
        refusals += _refusals(path, result.lines, mend, commands)
        if mend.edits:
            refusals += _ignored_input(path, [commands[position] for position in mend.diagnoses])
    refusals += _text_of_this_run(path, result, edits)
    refusals += _new_run_lines(path, result.lines, edits)
    if refusals:
        return Unmended(refusals)
    edits.sort(key=lambda edit: edit[:2])
    return list(map(decode, edited(list(map(encode, result.lines)), edits)))


def _refusals(
    path: str, lines: Sequence[str], mend: CheckMend, commands: Sequence[CheckCommand]
) -> Iterator[Diagnostic]:
    """One for each line that has an obstacle."""
    if not mend.obstacles:
        return
    explained: dict[int | None, tuple[Row, ...]] = {}
    run_lines: dict[Obstacle, int] = {}
    for position, diagnosis in reversed(mend.diagnoses.items()):
        run_lines.update(dict.fromkeys(diagnosis.obstacles, commands[position].run.line))
        explained.update((each.line or None, each.rows) for each in explain_diagnosis(path, diagnosis))
    first_on_line = {obstacle.line: obstacle for obstacle in reversed(mend.obstacles)}
    for obstacle in sorted(first_on_line.values(), key=lambda obstacle: obstacle.line or 0):
        rows = explained.get(obstacle.line, ())
        if not rows and obstacle.line and explained:
            rows = explained[min(explained, key=lambda line: abs((line or 0) - (obstacle.line or 0)))]
        elif not rows and obstacle.line:
            rows = (Row("expected", lines[obstacle.line - 1].strip(), obstacle.line),)
        reason = obstacle.reason
        if obstacle.line and obstacle in run_lines and len(commands) > 1:
            reason = f"for RUN at line {run_lines[obstacle]}, {reason}"
        yield Diagnostic(path, obstacle.line or run_lines.get(obstacle), reason, rows)


def _ignored_input(path: str, failing: Sequence[CheckCommand]) -> Iterator[Diagnostic]:
    """If a tool passed over the test's processor, feature or debug info, it is not the checks that are stale."""
    for command in failing:
        for warning in filter(None, [command.discarded_debug_info, *command.target_warnings[:1]]):
            yield Diagnostic(path, command.run.line, f"the tool ignores a part of the test: {warning}")


def _new_run_lines(path: str, lines: Sequence[str], edits: Sequence[LineEdit]) -> Iterator[Diagnostic]:
    """The validator would refuse these too, but only after it has run the new text."""
    for edit in edits:
        for line in map(decode, edit.added):
            if "RUN:" in line and line not in lines:
                reason = "lit would run the new check as a command"
                yield Diagnostic(path, edit.start + edit.removed, reason, (Row("actual", line.strip()),))


def _text_of_this_run(path: str, result: RunResult, edits: Sequence[LineEdit]) -> Iterator[Diagnostic]:
    """A check that names a folder of this machine, or an address, would pass only here and now."""
    passing = [*result.local_paths, *(address for each in result.commands for address in each.run.addresses)]
    for edit in edits:
        for line in map(decode, edit.added):
            # A short folder, such as `/w`, may be the start of any word.
            if any(re.search(rf"{re.escape(text)}(?!\w)", line) for text in passing if text in line and text != "/"):
                reason = "the new check would hold a path or an address that is another on the next run"
                yield Diagnostic(path, edit.start + edit.removed, reason, (Row("actual", line.strip()),))
