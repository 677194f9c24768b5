"""Hands jobs to forked workers, and replaces a worker that dies.

Workers inherit the loaded suites by fork, so only a job's key and its result cross between processes.
"""

import gc
import os
import pickle
import selectors
import time
import traceback
from collections import Counter, deque
from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager, suppress
from dataclasses import dataclass
from functools import partial
from typing import Any, BinaryIO, Generic, NamedTuple, Self, TypeVar

from litcheck_harness.system import process_tree, terminal
from litcheck_harness.system.deadline import OVERRUN_SIGNAL
from litcheck_harness.workers.spare_cores import SpareCores

Result = TypeVar("Result")
OpenWorker = Callable[[SpareCores], AbstractContextManager[Callable[[Any], Result]]]


class Job(NamedTuple):
    key: Any
    group: str | None = None


class Lost(NamedTuple):
    """In place of a result."""

    reason: str
    timed_out: bool = False


@dataclass
class _Worker:
    pid: int
    jobs: BinaryIO
    results: BinaryIO
    lifeline: int
    job: Job | None = None

    def close(self) -> None:
        with suppress(BrokenPipeError):
            self.jobs.close()
        self.results.close()
        os.close(self.lifeline)


class Pool(Generic[Result]):
    """A context: leaving it, by Ctrl-C too, ends every process that the workers started."""

    def __init__(self, open_worker: OpenWorker[Result], size: int, group_limits: Mapping[str, int | None]) -> None:
        self._open_worker = open_worker
        self._size = size
        self._group_limits = group_limits
        self._waiting: deque[Job] = deque()
        self._held_back: dict[str | None, deque[Job]] = {}
        self._running: Counter[str | None] = Counter()
        self._workers: list[_Worker] = []
        self._selector = selectors.PollSelector()
        self._spare = SpareCores()
        self._lent = 0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        idle = [worker for worker in self._workers if worker.job is None]
        try:
            for worker in idle:
                with suppress(BrokenPipeError):
                    worker.jobs.close()
            for worker in idle:
                worker.results.read()  # Ends when the worker has cleaned up.
        finally:
            for worker in list(self._workers):
                self._dismiss(worker, process_tree.kill_tree if worker.job else process_tree.kill_group)
            self._spare.close()

    def submit(self, job: Job) -> None:
        self._waiting.append(job)

    def results(self, until: float | None = None) -> Iterator[tuple[Job, Result | Lost]]:
        """Ends when no job is left, or at the given time of `time.monotonic`."""
        self._dispatch()
        while self._running.total() and (until is None or time.monotonic() < until):
            for key, _ in self._selector.select(None if until is None else until - time.monotonic()):
                worker = key.data
                if job := worker.job:
                    yield job, self._collect(worker, job)
                else:
                    self._dismiss(worker, process_tree.kill_tree)
            self._dispatch()

    def _collect(self, worker: _Worker, job: Job) -> Result | Lost:
        self._running[job.group] -= 1
        if self._held_back.get(job.group):
            self._waiting.appendleft(self._held_back[job.group].popleft())
        try:
            result: Result | Lost = pickle.load(worker.results)
        except (EOFError, pickle.UnpicklingError):
            status = self._dismiss(worker, process_tree.kill_tree)
            if status == -OVERRUN_SIGNAL:
                return Lost("Reached its timeout inside litcheck's worker", timed_out=True)
            how = f"was killed by signal {-status}" if status < 0 else f"exited with status {status}"
            return Lost(f"the worker that ran this test {how}")
        worker.job = None
        terminal.take_back(worker.pid)
        return result

    def _dispatch(self) -> None:
        if self._waiting:
            self._lent -= self._spare.take()
            if not self._running.total():
                self._lent = 0  # A worker that died has kept what it had borrowed.
        while self._waiting and self._running.total() + self._lent < self._size:
            job = self._waiting.popleft()
            limit = self._group_limits.get(job.group) if job.group else None
            if limit and self._running[job.group] >= limit:
                self._held_back.setdefault(job.group, deque()).append(job)
                continue
            worker = next((worker for worker in self._workers if worker.job is None), None) or self._hire()
            worker.job = job
            self._running[job.group] += 1
            self._lend()  # First, so that the last job finds the cores from its start.
            with suppress(BrokenPipeError):  # Its results end too, and the job is then reported as lost.
                pickle.dump(job.key, worker.jobs)
                worker.jobs.flush()
        self._lend()

    def _lend(self) -> None:
        if not self._waiting and not any(self._held_back.values()):
            self._lent += self._spare.give(self._size - self._running.total() - self._lent)

    def _hire(self) -> _Worker:
        (job_reader, job_writer), (result_reader, result_writer) = os.pipe(), os.pipe()
        lifeline_reader, lifeline_writer = os.pipe()
        ours, theirs = (job_writer, result_reader, lifeline_writer), (job_reader, result_writer, lifeline_reader)
        pid = process_tree.fork_root(lambda: self._serve(job_reader, result_writer, ours), lifeline_reader)
        for descriptor in theirs:
            os.close(descriptor)
        worker = _Worker(pid, os.fdopen(job_writer, "wb"), os.fdopen(result_reader, "rb"), lifeline_writer)
        self._workers.append(worker)
        self._selector.register(worker.results, selectors.EVENT_READ, worker)
        return worker

    def _serve(self, job_reader: int, result_writer: int, not_its_own: tuple[int, ...]) -> None:
        for descriptor in not_its_own:
            os.close(descriptor)
        for other in self._workers:
            other.close()
        gc.freeze()  # A collection would touch, and so copy, every inherited page.
        with (
            open(job_reader, "rb") as jobs,
            open(result_writer, "wb") as results,
            self._open_worker(self._spare) as work,
        ):
            while jobs.peek(1):
                results.write(_attempt(partial(work, pickle.load(jobs))))
                results.flush()

    def _dismiss(self, worker: _Worker, kill: Callable[[int], None]) -> int:
        kill(worker.pid)
        had_terminal = terminal.take_back(worker.pid)
        self._selector.unregister(worker.results)
        self._workers.remove(worker)
        worker.close()
        status = process_tree.wait_for(worker.pid)
        if had_terminal and status == terminal.ENDED_BY_CTRL_C:
            raise KeyboardInterrupt  # It was meant for the whole run.
        return status


def _attempt(work: Callable[[], object]) -> bytes:
    """The result or a Lost, pickled."""
    try:
        return pickle.dumps(work())
    except Exception as error:
        place = traceback.extract_tb(error.__traceback__)[-1]
        return pickle.dumps(Lost(f"{type(error).__name__}: {error} (at {place.filename}:{place.lineno})"))
