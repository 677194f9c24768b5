"""Runs lit tests one at a time, in a worker that lasts for the pytest session."""

import warnings
from collections.abc import Sequence
from contextlib import ExitStack

from litcheck_harness.execution.session import Session
from litcheck_harness.reports.failure import Advisor, explain
from litcheck_harness.runner.outcome import Outcome
from litcheck_harness.runner.run import lost_outcome
from litcheck_harness.runner.verdict import Plan, judge
from litcheck_harness.suite.options import SuiteOptions
from litcheck_harness.suite.test import SuiteTest
from litcheck_harness.tools.toolbox import Toolbox
from litcheck_harness.workers.pool import Job, Lost, Pool


class Runner:
    def __init__(
        self, session: Session, options: SuiteOptions, tests: Sequence[SuiteTest], resources: ExitStack
    ) -> None:
        self.advisor = Advisor(session.finder, options)
        self._session = session
        self._tests = tests
        self._positions = {test: position for position, test in enumerate(tests)}
        self._pool: Pool[Outcome] | None = None
        self._worker = resources.enter_context(ExitStack())

    def run(self, test: SuiteTest) -> Outcome:
        if self._pool is None:
            self._session.prepare(self._tests)
            self._pool = self._worker.enter_context(self._session.pool(self._judge, workers=1))
        try:
            self._pool.submit(Job(self._positions[test]))
            with warnings.catch_warnings():
                # Python warns of a fork beside xdist's thread, which holds no lock that the worker takes.
                warnings.filterwarnings("ignore", ".*use of fork", DeprecationWarning)
                ((_, answer),) = self._pool.results()
        except BaseException:
            # Ctrl-C, or another plugin's timeout: the next test must not wait for this one, or get its result.
            self._pool = None
            self._worker.close()
            raise
        return lost_outcome(answer) if isinstance(answer, Lost) else answer

    def _judge(self, position: int, toolbox: Toolbox) -> Outcome:
        test = self._tests[position]
        test.lit.result = None  # A plugin may run a test again.
        return judge(test, toolbox, self._session.finder.lit_config, Plan(explain=explain))
