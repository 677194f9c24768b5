"""Generates a test for the first time, giving up as few of its hand-written checks as it can."""

from collections.abc import Callable

from litcheck_harness.problem import Problem
from litcheck_harness.reading.checks import CheckReader
from litcheck_update.recordings.state import State, observe
from litcheck_update.recordings.verification import failures
from litcheck_update.revisions.hand_written import without_superseded
from litcheck_update.revisions.rounds import Settler

Attempt = Callable[[State], tuple[Settler, State] | Problem]
"""Settles a text with a fresh Settler."""

_CLASH = (
    "these hand-written checks pass, but not together with generated ones. Move each to where its text is printed, or "
    "let --force-update replace them all."
)


def first_update(planner: Settler, saved: State, attempt: Attempt, *, force: bool) -> tuple[Settler, State] | Problem:
    task = planner.task(saved)
    if isinstance(task, Problem):
        return task
    writer, own = planner.kind.writers[0](task), CheckReader(task.prefixes, task.source.sign)

    def from_lines(lines: list[str]) -> tuple[Settler, State] | Problem:
        state = saved if lines == saved.lines else observe(planner.bench, lines)
        return state if isinstance(state, Problem) else attempt(state)

    def fenced_or_not(lines: list[str]) -> tuple[Settler, State] | Problem:
        fenced = writer.fenced(lines)
        result = from_lines(fenced)
        return from_lines(lines) if isinstance(result, Problem) and fenced != lines else result

    whole = fenced_or_not(list(saved.lines))
    if not isinstance(whole, Problem):
        return whole
    bare = [line for line in saved.lines if not own.read(line)]
    if bare == saved.lines or (not force and failures(planner.bench.saved.content, saved.seen.checked)):
        return whole
    from_nothing = from_lines(bare)
    if isinstance(from_nothing, Problem):
        return whole
    thinned = fenced_or_not(without_superseded(saved, from_nothing[1], own))
    if not isinstance(thinned, Problem):
        return thinned
    return from_nothing if force else Problem(f"{_CLASH}\n    {thinned.message}", thinned.path, thinned.line)
