"""Generates a test for the first time, giving up as few of its hand-written checks as it can."""

from collections.abc import Callable, Iterator

from harness.problem import Problem
from update_checks.deciding.hand_written import with_fences, without_superseded
from update_checks.deciding.settling import Settler
from update_checks.drafting.task import Care
from update_checks.observing.state import State, observe
from update_checks.observing.verification import failures
from update_checks.testfile.check_lines import OwnChecks

Attempt = Callable[[State], tuple[Settler, State] | Problem]
"""Settles a text with a fresh Settler."""

_CLASH = (
    "these hand-written checks pass, but not together with generated ones. Move each to where its text is printed, or "
    "let --force-update replace them all."
)


def first_update(planner: Settler, saved: State, attempt: Attempt, *, force: bool) -> tuple[Settler, State] | Problem:
    task = planner.task(saved, Care.ESCAPED)
    if isinstance(task, Problem):
        return task
    writer, own = planner.kind.writer(task), OwnChecks(task.prefixes, task.source.sign, every_spelling=True)

    def from_lines(lines: list[str]) -> tuple[Settler, State] | Problem:
        state = saved if lines == saved.lines else observe(planner.bench, lines)
        return state if isinstance(state, Problem) else attempt(state)

    def fenced_or_not(lines: list[str]) -> Iterator[tuple[Settler, State] | Problem]:
        fenced = with_fences(lines, writer) if planner.kind.name == "ir" else lines
        yield from map(from_lines, [lines] if fenced == lines else [fenced, lines])

    for result in fenced_or_not(list(saved.lines)):
        if not isinstance(result, Problem):
            return result
        refusal = result
    bare = [line for line in saved.lines if not own.read(line)]
    passes = not failures(planner.bench.saved.content, saved.seen.checked)
    from_nothing = from_lines(bare) if bare != saved.lines and (passes or force) else refusal
    if isinstance(from_nothing, Problem):
        return refusal
    for result in fenced_or_not(without_superseded(saved, from_nothing[1], own)):
        if not isinstance(result, Problem):
            return result
        refusal = result
    return from_nothing if force else Problem(f"{_CLASH}\n    {refusal.message}", refusal.path, refusal.line)
