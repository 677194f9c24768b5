"""Keeps the processes of a worker together, so that they can be ended together."""

import ctypes
import fcntl
import os
import signal
import sys
from collections.abc import Callable
from contextlib import suppress

from litcheck_harness.system.descriptors import point_at_nothing
from litcheck_harness.system.terminal import borrow_on_demand

_PR_SET_CHILD_SUBREAPER = 36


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
    if sys.platform == "linux":
        fcntl.fcntl(lifeline, fcntl.F_SETSIG, signal.SIGKILL)
    adopt_orphans()
    fcntl.fcntl(lifeline, fcntl.F_SETFL, os.O_ASYNC)


def adopt_orphans() -> None:
    """A daemon that a test starts then stays a descendant, where it can be found."""
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)


def has_children() -> bool:
    """Reaps those that have ended."""
    try:
        while os.waitpid(-1, os.WNOHANG)[0]:
            pass
    except ChildProcessError:
        return False
    return True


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


def reap_ended_children() -> None:
    has_children()


def kill_if_child(pid: int) -> None:
    """The id of a child that has not been waited for cannot have gone to another process."""
    with suppress(ChildProcessError):
        if pid > 0 and not os.waitpid(pid, os.WNOHANG)[0]:
            os.kill(pid, signal.SIGKILL)
            os.waitpid(pid, 0)


def kill_group(root: int) -> None:
    with suppress(ProcessLookupError, PermissionError):
        os.killpg(root, signal.SIGKILL)


def kill_tree(root: int) -> None:
    """Also ends the descendants that have left the group."""
    with suppress(ProcessLookupError, PermissionError):
        os.killpg(root, signal.SIGSTOP)
    kill_descendants(root)
    kill_group(root)


def kill_descendants(root: int) -> None:
    import psutil  # Slow to import, and not needed where every test ends by itself.

    killed: set[psutil.Process] = set()
    with suppress(psutil.Error):
        # Again and again, since one of them may have been forking.
        while found := set(psutil.Process(root).children(recursive=True)) - killed:
            killed |= found
            for descendant in found:
                with suppress(psutil.Error):
                    descendant.kill()
