"""The pipeline of an update.

    until the text stops changing:
        for each kind of check in the test:
            for each preset, LLVM's own first:
                generate, merge, validate; the first valid text is taken

Most tests have one kind, and are valid under the first preset. The last iteration changes nothing, which is rule 5.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from litcheck_harness.problem import Problem
from litcheck_update.generators.candidate import Candidate, listed
from litcheck_update.generators.preset import Preset
from litcheck_update.generators.task import CannotGenerate, Task
from litcheck_update.merge.merge import merge
from litcheck_update.pipeline import roles
from litcheck_update.pipeline.job import Revision, UpdateJob
from litcheck_update.pipeline.own_prefixes import with_own_prefixes
from litcheck_update.pipeline.secondary import secondary_commands, secondary_gap_warnings, secondary_jobs
from litcheck_update.running.result import RunResult, changed_outputs
from litcheck_update.validate.rules import second_update_changes_nothing
from litcheck_update.validate.validator import saved_line_of

_MOST_ITERATIONS = 8


def regenerate_checks(job: UpdateJob, start: Revision) -> Revision | Problem:
    """New checks may move a line that the output quotes, or need new prefixes, so this goes on to a fixed point."""
    revision, has_output_changed = start, False
    for _ in range(_MOST_ITERATIONS):
        updated = _update_once(job, revision, start.result)
        if isinstance(updated, Problem):
            return updated
        violation = second_update_changes_nothing(revision.result.lines, updated.result.lines)
        has_output_changed |= any(changed_outputs(revision.result, updated.result))
        revision = updated
        if not violation:
            break
    if has_output_changed and (problem := _nondeterminism(job, revision.result)):
        return problem
    if violation:
        return job.refusal(f"{violation.message}:\n    {violation.check}")
    return revision


def _update_once(job: UpdateJob, revision: Revision, original: RunResult) -> Revision | Problem:
    task = job.task(revision.result)
    if isinstance(task, Problem):
        return task
    fills_all = job.fill_gaps and job.was_generated(job.runner.saved.lines)
    task = roles.without_idle_runs(job.kind, task, fills_all=fills_all)
    updated = _first_valid(job, revision, task)
    if isinstance(updated, Problem) or updated.result.lines != revision.result.lines:
        return updated
    result = updated.result
    for secondary in secondary_jobs(job, task, result, original):
        own_task = secondary.task(result)
        if isinstance(own_task, Problem):
            return own_task
        other = _first_valid(secondary, revision, own_task)
        if isinstance(other, Problem):
            return other
        if other.result.lines != result.lines:
            notice = f"wrote {secondary.kind.name} checks for {listed(sorted(own_task.prefixes))} as well"
            return other.then(other.result, [notice])
    warnings = [*job.unheeded_flags(result.lines, task.source), *secondary_gap_warnings(task, result)]
    return updated.then(result, warnings=warnings)


def _first_valid(job: UpdateJob, revision: Revision, task: Task) -> Revision | Problem:
    for command in revision.result.commands:
        if command.run in task.runs and command.unknown_processor:
            message = f"{command.unknown_processor}, so the checks would be for another target"
            return job.refusal(message, saved_line_of(command, job.runner.saved))
    problems = []
    for preset in job.kind.presets:
        updated = _generate_merge_validate(job, revision, task, preset)
        if isinstance(updated, Revision):
            return updated
        problems.append(updated)
    # The first preset's problem may be a quirk that the second does without, and the last is only a stopgap.
    return problems[min(1, len(problems) - 1)]


def _generate_merge_validate(job: UpdateJob, revision: Revision, task: Task, preset: Preset) -> Revision | Problem:
    before = revision.result
    if preset is not Preset.UPSTREAM and job.secondary is None:
        task = roles.with_sharing_runs(job.kind, task)
    try:
        candidate = job.kind.generate(task, preset)
    except CannotGenerate as error:
        return job.refusal(str(error))
    if preset is not Preset.UPSTREAM and candidate.without_usable_prefix():
        return with_own_prefixes(job, revision, candidate)
    for run, names in candidate.losses.items():
        return job.refusal(f"this RUN line would no longer check {listed(names)}", run.line)

    was_generated = job.was_generated(before.lines)
    lines = merge(candidate, before, partial(_with_output, job, before), job.permissions, was_generated=was_generated)

    after = job.runner.run_after(before, lines)
    if isinstance(after, Problem):
        return after
    only = job.secondary or before.by_key.keys() - before.keys_of(secondary_commands(before, task))
    problem = job.problem(before, after, only)
    # If the output quotes the test and has moved with it, the checks need only fit the output that they were made from.
    has_moved = problem and any(changed_outputs(before, after))
    if problem and (not has_moved or job.problem(before, replace(before, lines=lines), only)):
        return problem
    return _described(job, revision, candidate, after)


def _described(job: UpdateJob, revision: Revision, candidate: Candidate, after: RunResult) -> Revision:
    if after.lines == revision.result.lines:
        return revision.then(after, warnings=candidate.warnings())
    notices = []
    if candidate.preset is not Preset.UPSTREAM and job.kind.script:
        notices.append("the checks differ from those of LLVM's script, which would fail or miss something")
    warnings = list(candidate.removals())
    if job.secondary is not None:
        warnings += candidate.warnings()
    return revision.then(after, notices, warnings)


def _with_output(job: UpdateJob, before: RunResult, lines: Sequence[str]) -> RunResult:
    """The output in hand will do for the merge, unless checks count lines."""
    if any("@LINE" in line for line in lines):
        result = job.runner.run_after(before, lines)
        if isinstance(result, RunResult):
            return result
    return replace(before, lines=lines)


def _nondeterminism(job: UpdateJob, result: RunResult) -> Problem | None:
    """The output changed with the text. If it also changes without, as with a time or an inode, checks may not hold."""
    again = job.runner.run(result.lines)
    if isinstance(again, Problem):
        return again
    for command, line in changed_outputs(result, again):
        if again.failures(command):
            message = "the output differs from run to run, or copy to copy; hide that with --replace-value-regex or sed"
            return job.refusal(f"{message}:\n    {line.strip()[:200]}", saved_line_of(command, job.runner.saved))
    return None
