"""Takes the new checks of a test from a project's own script, which `litcheck.yaml` names. It is run on a copy."""

from dataclasses import replace

from litcheck_harness.problem import Problem
from litcheck_update.kinds.registry import KINDS, kind_for_suffix, kind_of
from litcheck_update.pipeline.job import Revision, UpdateJob
from litcheck_update.running.result import RunResult
from litcheck_update.running.runner import TestRunner
from litcheck_update.validate.proposal import Permissions
from litcheck_update.validate.rules import second_update_changes_nothing


def job_for_script(runner: TestRunner, before: RunResult, *, force: bool) -> UpdateJob:
    """Its kind writes nothing. It only tells which function each check is about."""
    kind = kind_for_suffix(runner.saved.path, runner.test.suite.settings)
    if kind is None:
        kind = kind_of(before.commands[0].run) if before.commands else KINDS["text"]
    return UpdateJob(runner, kind, {}, Permissions(force=force, is_by_script=True))


def run_script(command: str, job: UpdateJob, start: Revision) -> Revision | Problem:
    lines = job.runner.rewritten_by(command, start.result.lines)
    if isinstance(lines, Problem):
        return lines
    if lines == start.result.lines:
        return start
    again = job.runner.rewritten_by(command, lines)
    if isinstance(again, Problem):
        return replace(again, message=f"on its own result, {again.message}")
    if violation := second_update_changes_nothing(lines, again):
        return job.refusal(f"{violation.message}:\n    {violation.check}")
    after = job.runner.run_after(start.result, lines)
    return after if isinstance(after, Problem) else start.then(after)
