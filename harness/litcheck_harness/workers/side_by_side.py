"""Spreads the tasks of one worker over the cores that it can borrow."""

from collections.abc import Callable, Sequence
from typing import Generic, Self, TypeVar

from litcheck_harness.system.linux.confinement.fork import ConfinedFork, serve
from litcheck_harness.workers.spare_cores import CoresInPipe

Result = TypeVar("Result")


class SideBySide(Generic[Result]):
    """Each task runs in a fork that may change nothing, so none can tell that the others have not run before it.

    Leaving the context ends those whose results are no longer wanted.
    """

    def __init__(self, tasks: Sequence[Callable[[], Result]], cores: CoresInPipe, borrowed: int) -> None:
        self._tasks = tasks
        self._cores = cores
        self._borrowed = borrowed
        self._forks: list[ConfinedFork[Result]] = []

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for fork in self._forks:
            fork.close()
        self._cores.give(self._borrowed)

    def result(self, place: int, until: float | None) -> Result | None:
        """None if the task was stopped before a change, or is still running at that time of `time.monotonic`."""
        while place >= len(self._forks) or not self._forks[place].is_over:
            self._start_more()
            running = self._running()
            wants_core = len(self._forks) < len(self._tasks)
            if running and not serve(running, until, [self._cores.fileno()] if wants_core else []):
                return None
        results = self._forks[place].results
        return results.popleft() if results else None

    def _running(self) -> list[ConfinedFork[Result]]:
        return [fork for fork in self._forks if not fork.is_over]

    def _start_more(self) -> None:
        while len(self._forks) < len(self._tasks):
            # The worker only waits, so its own core is one more.
            if len(self._running()) > self._borrowed:
                if not self._cores.take(1):
                    return
                self._borrowed += 1
            self._start(self._tasks[len(self._forks)])
        self._borrowed -= self._cores.give(self._borrowed + 1 - max(len(self._running()), 1))

    def _start(self, task: Callable[[], Result]) -> None:
        self._forks.append(ConfinedFork(lambda: [task()], may_change=lambda _: False))
