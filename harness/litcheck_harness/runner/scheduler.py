"""Does a command's work for each test, in workers."""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing
from functools import partial
from typing import TYPE_CHECKING, Generic, Self, TypeVar

from litcheck_harness.execution.session import Session
from litcheck_harness.suite.test import SuiteTest
from litcheck_harness.tools.toolbox import Toolbox
from litcheck_harness.workers.pool import Job, Lost

if TYPE_CHECKING:
    from litcheck_harness.tools.warm.servers import WarmServers

Result = TypeVar("Result")
Work = Callable[[SuiteTest, Toolbox], Result]
"""Called in a worker, so it and its result must be picklable: a function of a module, or a `partial` of one."""

_BATCH = 32  # Reading a test takes a millisecond, which is not worth a trip to a worker.


class Scheduler(Generic[Result]):
    """A context: leaving it ends the tests under way. Work that `only_reads` needs no probe and no group."""

    def __init__(
        self, session: Session, work: Work[Result], tests: Sequence[SuiteTest], workers: int, only_reads: bool = False
    ) -> None:
        if not only_reads:
            session.prepare(tests)
        self._tests = tests
        self._only_reads = only_reads
        self._positions = {test: position for position, test in enumerate(tests)}
        self._resources = ExitStack()
        servers = self._start_servers() if session.warm and not only_reads else None
        self._pool = self._resources.enter_context(session.pool(partial(_do_batch, work, tests), workers, servers))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._resources.close()

    def _start_servers(self) -> "WarmServers":
        """Only now, like the workers: servers must inherit what a configuration has set, such as the umask."""
        # No other system than Linux can import these.
        from litcheck_harness.tools.warm.forecast import Forecast
        from litcheck_harness.tools.warm.manager import ServerManager
        from litcheck_harness.tools.warm.servers import WarmServers

        manager = self._resources.enter_context(closing(ServerManager()))
        return WarmServers(manager, Forecast([test.path for test in self._tests]))

    def results(
        self, tests: Sequence[SuiteTest] | None = None, seconds: float | None = None
    ) -> Iterator[tuple[SuiteTest, Result | Lost]]:
        """Of all its tests, or of some of them, as they come, until the seconds run out."""
        tests = self._tests if tests is None else tests
        size = _BATCH if self._only_reads else 1
        for start in range(0, len(tests), size):
            group = None if self._only_reads else parallelism_group(tests[start])
            self._pool.submit(Job([self._positions[test] for test in tests[start : start + size]], group))
        for job, results in self._pool.results(time.monotonic() + seconds if seconds else None):
            for offset, position in enumerate(job.key):
                yield self._tests[position], results if isinstance(results, Lost) else results[offset]

    def results_in_order(self) -> Iterator[tuple[SuiteTest, Result | Lost]]:
        """Each as soon as those before it are done, so that the same command always prints the same."""
        results = self.results()
        done: dict[SuiteTest, Result | Lost] = {}
        for test in self._tests:
            while test not in done:
                done.update([next(results)])
            yield test, done.pop(test)


def _do_batch(work: Work[Result], tests: Sequence[SuiteTest], batch: Sequence[int], toolbox: Toolbox) -> list[Result]:
    toolbox.tests_ahead = len(tests) - 1 - batch[-1]
    return [work(tests[at], toolbox) for at in batch]


def parallelism_group(test: SuiteTest) -> str | None:
    group = test.lit.config.parallelism_group
    name: str | None = group(test.lit) if callable(group) else group
    return name
