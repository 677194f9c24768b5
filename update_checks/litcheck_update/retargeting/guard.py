"""What the steps that change RUN lines ask before and after."""

from collections.abc import Sequence

from litcheck_harness.problem import Problem
from litcheck_update.pipeline.job import UpdateJob
from litcheck_update.running.result import RunResult


class Inapplicable(Problem):
    """The test lacks the targets that the request is about. In a folder that is no fault."""


def verified(
    job: UpdateJob, before: RunResult, lines: Sequence[str], known: RunResult | None = None
) -> RunResult | Problem:
    """The test with these lines, if the validator has nothing against them. `known` spares a run if it has them."""
    after = known if known and known.lines == lines else job.runner.run_after(before, lines)
    if isinstance(after, Problem):
        return after
    return job.problem(before, after) or after


def staleness(job: UpdateJob, result: RunResult) -> Problem | None:
    problem = job.problem(result, result)
    if problem is None:
        return None
    advice = "the test fails as it is; update it first, so that this change stands apart from that one"
    return job.refusal(advice, problem.line)
