"""Runs lit tests one at a time, in a worker that lasts for the pytest session."""

import warnings
from collections.abc import Sequence
from contextlib import ExitStack
from functools import partial
from typing import Any

from litcheck.explanation import FailureExplainer
from litcheck_harness.execution.session import Session
from litcheck_harness.reports.failure import Advisor
from litcheck_harness.runner.outcome import Outcome, take_outcome
from litcheck_harness.runner.scheduler import Scheduler
from litcheck_harness.runner.verdict import Plan, judge
from litcheck_harness.suite.options import SuiteOptions
from litcheck_harness.suite.test import SuiteTest
from litcheck_harness.tools.toolbox import Toolbox


class Runner:
    def __init__(
        self, session: Session, options: SuiteOptions, tests: Sequence[SuiteTest], resources: ExitStack
    ) -> None:
        self.advisor = Advisor(session.finder, options)
        self._session = session
        self._tests = tests
        self._work = partial(_judge, session.finder.lit_config, Plan(explain=FailureExplainer()))
        self._scheduler: Scheduler[Outcome] | None = None
        self._worker = resources.enter_context(ExitStack())

    def run(self, test: SuiteTest) -> Outcome:
        if self._scheduler is None:
            self._scheduler = self._worker.enter_context(Scheduler(self._session, self._work, self._tests, workers=1))
        try:
            with warnings.catch_warnings():
                # Python warns of a fork beside xdist's thread, which holds no lock that the worker takes.
                warnings.filterwarnings("ignore", ".*use of fork", DeprecationWarning)
                ((_, answer),) = self._scheduler.results([test])
        except BaseException:
            # Ctrl-C, or another plugin's timeout: the next test must not wait for this one, or get its result.
            self._scheduler = None
            self._worker.close()
            raise
        return take_outcome(test, answer)


def _judge(lit_config: Any, plan: Plan, test: SuiteTest, toolbox: Toolbox) -> Outcome:
    test.lit.result = None  # A plugin may run a test again.
    return judge(test, toolbox, lit_config, plan)
