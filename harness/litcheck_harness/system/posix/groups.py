"""Ends groups and trees of processes."""

import os
import signal
from contextlib import suppress

from litcheck_harness.system.descendants import kill_descendants
from litcheck_harness.system.posix import require_posix

require_posix()


def has_children() -> bool:
    """Reaps those that have ended."""
    try:
        while os.waitpid(-1, os.WNOHANG)[0]:
            pass
    except ChildProcessError:
        return False
    return True


def reap_ended_children() -> None:
    has_children()


def kill_group(root: int) -> None:
    with suppress(ProcessLookupError, PermissionError):
        os.killpg(root, signal.SIGKILL)


def kill_tree(root: int) -> None:
    """Also ends the descendants that have left the group."""
    with suppress(ProcessLookupError, PermissionError):
        os.killpg(root, signal.SIGSTOP)
    kill_descendants(root)
    kill_group(root)


def kill_with_descendants(pid: int) -> None:
    with suppress(ProcessLookupError, PermissionError):
        os.kill(pid, signal.SIGSTOP)  # So that it starts nothing more.
        kill_descendants(pid)
        os.kill(pid, signal.SIGKILL)


def kill_rest_of_own_group() -> None:
    """Does nothing unless this process leads its group."""
    import psutil  # Slow to import, and not needed where every test ends by itself.

    leader = os.getpid()
    killed = {leader}
    # Again and again, since one of them may have been forking.
    while found := {pid for pid in psutil.pids() if _group_of(pid) == leader} - killed:
        killed |= found
        for pid in found:
            kill_with_descendants(pid)


def _group_of(pid: int) -> int | None:
    try:
        return os.getpgid(pid)
    except OSError:
        return None
