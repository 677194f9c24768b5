"""Puts a draft text to the test, and says why it failed."""

from collections.abc import Sequence
from dataclasses import dataclass

from litcheck_harness.problem import Problem
from litcheck_harness.reading.checks import CheckReader
from litcheck_update.kinds.kind import Kind
from litcheck_update.recordings.bench import Bench, Checked
from litcheck_update.recordings.state import State, observe
from litcheck_update.recordings.verification import Failure, failures
from litcheck_update.testfile.saved import SavedTest
from litcheck_update.writers.draft import Draft


@dataclass(frozen=True)
class Trial:
    state: State
    failures: Sequence[Failure]
    excused: Sequence[str]
    """Failing checks of functions that --function leaves alone."""


def try_draft(bench: Bench, kind: Kind, before: State, draft: Draft, *, whole_test: bool) -> Trial | Problem:
    task, content = draft.task, bench.saved.render(draft.lines)
    state: State | Problem = State(draft.lines, before.seen)
    # Output that is not a function's may quote line numbers, and a comment may be none to another tool.
    reads_checks = len(task.runs) < len(before.seen.checked) or task.source.sign not in kind.inert_signs
    if draft.lines != before.lines and reads_checks:
        state = observe(bench, draft.lines)
    if isinstance(state, Problem):
        return state
    generated = {place for place, checked in before.commands.items() if checked.run in task.runs}
    commands = [
        checked
        for place, checked in state.commands.items()
        if place in generated or (whole_test and not checked.run.has_foreign_checker)
    ]
    failed, excused = [], []
    for failure in failures(content, commands):
        if failure.line and _is_of_another_function(failure, draft):
            excused.append(draft.lines[failure.line - 1].strip())
        else:
            failed.append(failure)
    if not failed and not excused and any(checked.run.has_foreign_checker for checked in state.seen.checked):
        judged = bench.observe(content, judged=True)
        if isinstance(judged, Problem):
            return Problem(f"with the new checks, {judged.message}", judged.path)
    return Trial(state, failed, excused)


def explain(failure: Failure, state: State, saved: SavedTest, function: str | None) -> Problem:
    run_line = _as_saved(failure.checked, saved)
    if not failure.line:
        return Problem(failure.reason, saved.path, run_line)
    check = state.lines[failure.line - 1].strip()
    cause = f"for RUN at line {run_line}, {failure.reason}"
    if "undefined variable" in failure.reason and function:
        return Problem(f"{cause}: the other functions' checks depend on {function}'s; update them all", saved.path)
    if number := next((number for number, line in enumerate(saved.lines, 1) if line.strip() == check), None):
        return Problem(f"{cause}; mend or remove this check:\n    {check}", saved.path, number)
    flags = failure.checked.run.flags
    strict = ["--match-full-lines"] * flags.match_full_lines + ["--strict-whitespace"] * flags.strict_whitespace
    under = f" under {' and '.join(strict)}" if strict else ""
    return Problem(f"no sound checks were found{under}: {cause}:\n    {check}", saved.path)


def _is_of_another_function(failure: Failure, draft: Draft) -> bool:
    function = draft.writer.options.function
    if not function or "undefined variable" in failure.reason:
        return False
    writer, line = draft.writer, (failure.line or 0) - 1
    reader = CheckReader(draft.task.all_prefixes, draft.task.source.sign)
    subjects = draft.task.kind.subjects(draft.lines, reader, writer.printed_names)
    subject = next((subject for at, _, subject in subjects if at == line), None)
    is_new = any(draft.lines[line] in lines for lines in writer.insertions.values())
    return not is_new or (subject in writer.printed_names and not draft.task.kind.is_about(subject, function))


def _as_saved(checked: Checked, saved: SavedTest) -> int:
    """The RUN line may have moved since the user saved the test."""
    start = checked.run_line.written.split("  ")[0]
    numbers = [number for number, line in enumerate(saved.lines, 1) if "RUN:" in line and start in line]
    return min(numbers, key=lambda number: abs(number - checked.run.line), default=checked.run.line)
