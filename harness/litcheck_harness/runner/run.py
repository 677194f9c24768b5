"""Runs the selected tests in parallel."""

import time
from collections.abc import Generator, Sequence

import lit.Test

from litcheck_harness.execution.session import Session
from litcheck_harness.runner.outcome import Outcome
from litcheck_harness.runner.verdict import Plan, judge
from litcheck_harness.suite.test import SuiteTest
from litcheck_harness.workers.pool import Job, Lost


def run_tests(
    session: Session, tests: Sequence[SuiteTest], plan: Plan, workers: int, seconds: float | None = None
) -> Generator[tuple[SuiteTest, Outcome], None, None]:
    """Yields outcomes as they come. Closing the generator, or running out of seconds, ends the tests under way."""
    session.prepare(tests)
    lit_config = session.finder.lit_config
    with session.pool(lambda position, toolbox: judge(tests[position], toolbox, lit_config, plan), workers) as pool:
        for position, test in enumerate(tests):
            group = test.lit.config.parallelism_group
            pool.submit(Job(position, group(test.lit) if callable(group) else group))
        for job, answer in pool.results(time.monotonic() + seconds if seconds else None):
            test = tests[job.key]
            outcome = lost_outcome(answer) if isinstance(answer, Lost) else answer
            test.lit.result, test.lit.requires = outcome.result, list(outcome.requires)
            yield test, outcome


def lost_outcome(lost: Lost) -> Outcome:
    result = lit.Test.Result(lit.Test.TIMEOUT if lost.timed_out else lit.Test.UNRESOLVED, lost.reason, elapsed=0.0)
    result.start = time.time()
    return Outcome(result)
