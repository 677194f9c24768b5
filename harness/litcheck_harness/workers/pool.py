"""Hands jobs to workers, and replaces a worker that dies.

A worker starts with a copy of its work and of the loaded suites: by `fork` on Linux, and by pickling elsewhere. After
that, only a job's key and its result cross between processes.
"""

import gc
import pickle
import time
import traceback
from collections import Counter, deque
from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager, suppress
from dataclasses import dataclass
from functools import partial
from typing import Any, BinaryIO, Generic, NamedTuple, Self, TypeVar

from litcheck_harness.system.current import host
from litcheck_harness.system.fresh_python import PickledOnce
from litcheck_harness.system.interface import READABLE, WorkerProcess
from litcheck_harness.workers.spare_cores import SpareCores, open_spare_cores

Result = TypeVar("Result")
OpenWorker = Callable[[SpareCores], AbstractContextManager[Callable[[Any], Result]]]


class Job(NamedTuple):
    key: Any
    group: str | None = None


class Lost(NamedTuple):
    """In place of a result."""

    reason: str
    timed_out: bool = False


@dataclass(eq=False)
class _Worker:
    process: WorkerProcess
    job: Job | None = None


class Pool(Generic[Result]):
    """A context: leaving it, by Ctrl-C too, ends every process that the workers started."""

    def __init__(self, open_worker: OpenWorker[Result], size: int, group_limits: Mapping[str, int | None]) -> None:
        self._size = size
        self._group_limits = group_limits
        self._waiting: deque[Job] = deque()
        self._held_back: dict[str | None, deque[Job]] = {}
        self._running: Counter[str | None] = Counter()
        self._workers: list[_Worker] = []
        self._spare = open_spare_cores()
        self._serve = PickledOnce(partial(_serve, open_worker, self._spare))
        self._lent = 0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        idle = [worker for worker in self._workers if worker.job is None]
        try:
            for worker in idle:
                with suppress(OSError):
                    worker.process.jobs.close()
            for worker in idle:
                worker.process.results.read()  # Ends when the worker has cleaned up.
        finally:
            for worker in list(self._workers):
                self._dismiss(worker, was_busy=worker.job is not None)
            self._spare.close()

    def submit(self, job: Job) -> None:
        self._waiting.append(job)

    def results(self, until: float | None = None) -> Iterator[tuple[Job, Result | Lost]]:
        """Ends when no job is left, or at the given time of `time.monotonic`."""
        self._dispatch()
        while self._running.total() and (until is None or time.monotonic() < until):
            workers = {worker.process.results.fileno(): worker for worker in self._workers}
            seconds = None if until is None else until - time.monotonic()
            for descriptor, _ in host.wait_for_events(dict.fromkeys(workers, READABLE), seconds):
                worker = workers[descriptor]
                if job := worker.job:
                    yield job, self._collect(worker, job)
                else:
                    self._dismiss(worker, was_busy=True)
            self._dispatch()

    def _collect(self, worker: _Worker, job: Job) -> Result | Lost:
        self._running[job.group] -= 1
        if self._held_back.get(job.group):
            self._waiting.appendleft(self._held_back[job.group].popleft())
        try:
            result: Result | Lost = pickle.load(worker.process.results)
        except (EOFError, pickle.UnpicklingError):
            status = self._dismiss(worker, was_busy=True)
            if status == host.overrun_status:
                return Lost("Reached its timeout inside litcheck's worker", timed_out=True)
            how = f"was killed by signal {-status}" if status < 0 else f"exited with status {status}"
            return Lost(f"the worker that ran this test {how}")
        worker.job = None
        worker.process.note_idle()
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
            with suppress(OSError):  # Its results end too, and the job is then reported as lost.
                pickle.dump(job.key, worker.process.jobs)
                worker.process.jobs.flush()
        self._lend()

    def _lend(self) -> None:
        if not self._waiting and not any(self._held_back.values()):
            self._lent += self._spare.give(self._size - self._running.total() - self._lent)

    def _hire(self) -> _Worker:
        process = host.start_worker(self._serve, [worker.process for worker in self._workers])
        self._workers.append(_Worker(process))
        return self._workers[-1]

    def _dismiss(self, worker: _Worker, was_busy: bool) -> int:
        self._workers.remove(worker)
        return worker.process.end(was_busy)


def _serve(open_worker: OpenWorker[Result], spare: SpareCores, jobs: BinaryIO, results: BinaryIO) -> None:
    gc.freeze()  # In a fork, a collection would touch, and so copy, every inherited page.
    with open_worker(spare) as work, suppress(EOFError):
        while True:
            results.write(_attempt(partial(work, pickle.load(jobs))))
            results.flush()


def _attempt(work: Callable[[], object]) -> bytes:
    """The result or a Lost, pickled."""
    try:
        return pickle.dumps(work())
    except Exception as error:
        place = traceback.extract_tb(error.__traceback__)[-1]
        return pickle.dumps(Lost(f"{type(error).__name__}: {error} (at {place.filename}:{place.lineno})"))
