"""Puts a candidate text to the test, and says why it failed."""

from collections.abc import Sequence
from dataclasses import dataclass

from litcheck_harness.problem import Problem
from litcheck_update.deciding.candidate import Candidate
from litcheck_update.drafting.coverage import defined_name
from litcheck_update.kinds.registry import Kind
from litcheck_update.observing.observation import Bench, Checked
from litcheck_update.observing.state import State, observe
from litcheck_update.observing.verification import Failure, failures
from litcheck_update.testfile.saved import SavedTest


@dataclass(frozen=True)
class Trial:
    state: State
    failures: Sequence[Failure]
    excused: Sequence[str]
    """Failing checks of functions that --function leaves alone."""


def try_candidate(
    bench: Bench, kind: Kind, before: State, candidate: Candidate, *, whole_test: bool
) -> Trial | Problem:
    task, content = candidate.writer.task, bench.saved.render(candidate.lines)
    state: State | Problem = State(candidate.lines, before.seen)
    # Output that is not a function's may quote line numbers, and a comment may be none to another tool.
    reads_checks = len(task.runs) < len(before.seen.checked) or not kind.tool
    if candidate.lines != before.lines and (reads_checks or (task.source.sign != ";" and kind.name != "mir")):
        state = observe(bench, candidate.lines)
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
        if failure.line and _is_of_another_function(failure, candidate):
            excused.append(candidate.lines[failure.line - 1].strip())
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
    strict = [f"--{flag}" for flag in ("match-full-lines", "strict-whitespace") if failure.checked.run.has_flag(flag)]
    under = f" under {' and '.join(strict)}" if strict else ""
    return Problem(f"no sound checks were found{under}: {cause}:\n    {check}", saved.path)


def _is_of_another_function(failure: Failure, candidate: Candidate) -> bool:
    function = candidate.writer.options.function
    if not function or "undefined variable" in failure.reason:
        return False
    above = candidate.lines[: failure.line]
    is_new = any(above[-1] in lines for lines in candidate.writer.insertions.values())
    return not is_new or next(filter(None, map(defined_name, reversed(above))), function) != function


def _as_saved(checked: Checked, saved: SavedTest) -> int:
    """The RUN line may have moved since the user saved the test."""
    start = checked.run_line.written.split("  ")[0]
    numbers = [number for number, line in enumerate(saved.lines, 1) if "RUN:" in line and start in line]
    return min(numbers, key=lambda number: abs(number - checked.run.line), default=checked.run.line)
