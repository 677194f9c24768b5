"""Makes an edit of the settled text, and narrows it to the functions that are accepted."""

from collections.abc import Collection
from dataclasses import replace

from litcheck_harness.causes.diff import common_lines
from litcheck_harness.problem import Problem
from litcheck_harness.targets.lines import assign_targets
from litcheck_update.edits.edit import Command, Edit
from litcheck_update.generators.prefixes import demanded_prefixes
from litcheck_update.recordings.state import State
from litcheck_update.revisions.revision import Job
from litcheck_update.revisions.trial import explain, observed, verify
from litcheck_update.testfile.trailer import with_trailer


def edit_between(job: Job, before: State, after: State) -> Edit | None:
    saved, kind = job.bench.saved, job.kind
    if (content := saved.render(after.lines)) == saved.content:
        return None
    defined = kind.defined_in(after.lines)
    outputs = {checked.run.output for checked in after.seen.checked}
    printed = {extent.name for output in outputs for extent in kind.find_functions(output, defined)}
    return Edit(saved, content, kind.name, _commands(job, before, after), frozenset({*printed, *defined}))


def narrowed(job: Job, edit: Edit, after: State, functions: Collection[str]) -> Edit | Problem | None:
    if not functions:
        return None
    if all(change.function in functions for change in edit.changes):
        return edit
    lines, leader = edit.only(functions), job.kind.comment_leader(edit.saved.path, edit.lines)
    lines = with_trailer(
        lines, leader, demanded_prefixes([checked.run for checked in after.seen.checked], lines, leader)
    )
    state = observed(job, after, lines)
    if isinstance(state, Problem):
        return state
    spared = {change.function for change in edit.changes}.difference(functions)
    excused = {at for at, (_, function) in edit.checks_by_function(lines).items() if function in spared}
    trial = verify(job, state, state.seen.checked, excused)
    if isinstance(trial, Problem):
        return trial
    if trial.failures:
        problem = explain(job, trial.failures[0], state)
        return replace(problem, message=f"these changes cannot be accepted without the others: {problem.message}")
    content = edit.saved.render(lines)
    return None if content == edit.saved.content else replace(edit, content=content)


def _commands(job: Job, before: State, after: State) -> list[Command]:
    """A command is the same on both sides if its tool's flags are."""
    sides = []
    for state in (before, after):
        script, checked = state.seen.script, state.seen.checked
        assigned = assign_targets(script, job.declared)
        names = {line.line: targets.names for line, targets in zip(script.lines, assigned, strict=True)}
        keys = [tuple(word.replace(c.run.test_path, "") for word in c.run.commands) for c in checked]
        sides.append((keys, [(names[c.run.line], c.run.prefixes) for c in checked]))
    (old_keys, old), (new_keys, new) = sides
    pairs = enumerate(range(len(old))) if len(old) == len(new) else common_lines(old_keys, new_keys)
    origin = {now: was for was, now in pairs}
    commands = [Command(names, old[origin[at]][1] if at in origin else (), now) for at, (names, now) in enumerate(new)]
    return commands + [Command(names, was, ()) for at, (names, was) in enumerate(old) if at not in origin.values()]
