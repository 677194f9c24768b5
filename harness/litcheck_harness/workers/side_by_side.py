"""Spreads the tasks of one worker over the cores that it can borrow."""

import os
import pickle
import selectors
from collections.abc import Callable, Sequence
from functools import partial
from typing import Generic, NamedTuple, Self, TypeVar

from litcheck_harness.system.descriptors import write_all
from litcheck_harness.system.process_tree import fork_helper, kill_helper, wait_for
from litcheck_harness.workers.pool import Lost, attempt
from litcheck_harness.workers.spare_cores import SpareCores

Result = TypeVar("Result")


class _Helper(NamedTuple):
    place: int
    pid: int
    answer: bytearray


class SideBySide(Generic[Result]):
    """Each task runs in a fork, so that leaving the context can end those whose results are no longer wanted."""

    def __init__(self, tasks: Sequence[Callable[[], Result]], cores: SpareCores, borrowed: int) -> None:
        self._tasks = tasks
        self._cores = cores
        self._borrowed = borrowed
        self._started = 0
        self._running: dict[int, _Helper] = {}
        self._results: dict[int, Result | Lost] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for descriptor, helper in self._running.items():
            kill_helper(helper.pid)
            os.close(descriptor)
        self._cores.give(self._borrowed)

    def result(self, place: int) -> Result | Lost:
        while place not in self._results:
            self._start_more()
            self._wait()
        return self._results.pop(place)

    def _start_more(self) -> None:
        while self._started < len(self._tasks):
            # The worker only waits, so its own core is one more.
            if len(self._running) > self._borrowed:
                if not self._cores.take(1):
                    return
                self._borrowed += 1
            reader, writer = os.pipe()
            pid = fork_helper(partial(_answer, self._tasks[self._started], writer))
            os.close(writer)
            self._running[reader] = _Helper(self._started, pid, bytearray())
            self._started += 1
        self._borrowed -= self._cores.give(self._borrowed + 1 - max(len(self._running), 1))

    def _wait(self) -> None:
        with selectors.PollSelector() as selector:
            for descriptor in self._running:
                selector.register(descriptor, selectors.EVENT_READ)
            if self._started < len(self._tasks):
                selector.register(self._cores, selectors.EVENT_READ)
            ready = [key.fd for key, _ in selector.select() if key.fd in self._running]
        for descriptor in ready:
            if chunk := os.read(descriptor, 1 << 16):
                self._running[descriptor].answer.extend(chunk)
                continue
            helper = self._running.pop(descriptor)
            os.close(descriptor)
            status = wait_for(helper.pid)
            lost = Lost(f"the process that ran this line ended with status {status}")
            self._results[helper.place] = lost if status else pickle.loads(helper.answer)


def _answer(task: Callable[[], object], descriptor: int) -> None:
    write_all(descriptor, attempt(task))
