"""Children that go on with this process's memory, and start at once."""

import ctypes
import fcntl
import os
import signal
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import NamedTuple, cast

from litcheck_harness.system.descendants import kill_descendants
from litcheck_harness.system.descriptors import point_at_nothing
from litcheck_harness.system.interface import Serve, WorkerProcess
from litcheck_harness.system.launch import CANNOT_HONOUR, Launch, run_launched
from litcheck_harness.system.linux import require_linux
from litcheck_harness.system.linux.open_files import close_all_but_standard
from litcheck_harness.system.posix.terminal import borrow_on_demand
from litcheck_harness.system.posix.workers import GroupLeader

require_linux()

_PR_SET_CHILD_SUBREAPER = 36


class Forked(NamedTuple):
    pid: int

    def wait(self) -> int:
        return wait_for(self.pid)


class ForkedWorker(GroupLeader):
    def __init__(self, serve: Serve, others: Sequence[WorkerProcess]) -> None:
        (job_reader, job_writer), (result_reader, result_writer) = os.pipe(), os.pipe()
        lifeline, self._lifeline = os.pipe()
        self.jobs, self.results = os.fdopen(job_writer, "wb"), os.fdopen(result_reader, "rb")

        def main() -> None:
            for worker in (self, *others):
                cast(ForkedWorker, worker).close()
            with open(job_reader, "rb") as jobs, open(result_writer, "wb") as results:
                serve(jobs, results)

        self.pid = fork_root(main, lifeline)
        for descriptor in (job_reader, result_writer, lifeline):
            os.close(descriptor)

    def close(self) -> None:
        super().close()
        os.close(self._lifeline)

    def wait(self) -> int:
        return wait_for(self.pid)


def fork(launch: Launch, main: Callable[[], int]) -> Forked:
    """Calls `main` in a child that has the launch's folder, environment and descriptors."""
    pid = os.fork()
    if pid == 0:
        try:
            _take_descriptors(launch)
            run_launched(launch, main)
        finally:
            os._exit(CANNOT_HONOUR)
    return Forked(pid)


def _take_descriptors(launch: Launch) -> None:
    restore_default_signals()
    for standard, descriptor in enumerate((launch.stdin, launch.stdout, launch.stderr)):
        os.dup2(descriptor, standard)
    # A pipe end left open here would keep its reader waiting.
    close_all_but_standard()


def restore_default_signals() -> None:
    """For a process that goes on as a native tool: Python's handlers would wait for native code to return."""
    for number in (signal.SIGINT, signal.SIGPIPE, signal.SIGALRM, signal.SIGXFSZ, signal.SIGTTIN, signal.SIGTTOU):
        signal.signal(number, signal.SIG_DFL)


def fork_root(main: Callable[[], object], lifeline: int) -> int:
    """Calls `main` in a child with no input, and returns its id.

    The child leads a group that dies when the other end of the pipe `lifeline` is closed, however that happens.
    """
    sys.stdout.flush()
    sys.stderr.flush()
    own_group = os.getpgrp()
    pid = os.fork()
    if pid == 0:
        try:
            _become_root(lifeline)
            borrow_on_demand(own_group)
            main()
        finally:
            os._exit(1)
    with suppress(OSError):
        os.setpgid(pid, pid)  # The child does the same; either may come first.
    return pid


def _become_root(lifeline: int) -> None:
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    point_at_nothing(0)
    os.setpgid(0, 0)
    fcntl.fcntl(lifeline, fcntl.F_SETOWN, -os.getpid())
    fcntl.fcntl(lifeline, fcntl.F_SETSIG, signal.SIGKILL)
    adopt_orphans()
    fcntl.fcntl(lifeline, fcntl.F_SETFL, os.O_ASYNC)


def adopt_orphans() -> None:
    """A daemon that a test starts then stays a descendant, where it can be found."""
    ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)


def fork_helper(main: Callable[[], object]) -> int:
    """Calls `main` in a child that stays in this group. Its status is 0 only if `main` returned."""
    pid = os.fork()
    if pid == 0:
        try:
            main()
            os._exit(0)
        finally:
            os._exit(1)
    return pid


def kill_helper(pid: int) -> None:
    """Also ends what it started. It must not have been waited for."""
    os.kill(pid, signal.SIGSTOP)  # So that it starts nothing more.
    kill_descendants(pid)
    os.kill(pid, signal.SIGKILL)
    os.waitpid(pid, 0)


def wait_for(child: int) -> int:
    """The exit status, or minus the number of the signal that ended it."""
    return os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])


def has_ended(pid: int) -> bool:
    """For a process that has not been waited for, whoever's child it is."""
    with suppress(AttributeError, ChildProcessError):
        return os.waitid(os.P_PID, pid, os.WEXITED | os.WNOHANG | os.WNOWAIT) is not None
    try:
        with open(f"/proc/{pid}/stat", "rb") as file:
            return file.read().rpartition(b") ")[2].startswith((b"Z", b"X"))
    except OSError:
        return os.path.isdir("/proc/self")


def kill_if_child(pid: int) -> None:
    """The id of a child that has not been waited for cannot have gone to another process."""
    with suppress(ChildProcessError):
        if pid > 0 and not os.waitpid(pid, os.WNOHANG)[0]:
            os.kill(pid, signal.SIGKILL)
            os.waitpid(pid, 0)
