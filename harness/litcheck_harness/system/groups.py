"""Ends processes that are not this one's descendants, but run on its behalf."""

import os
import signal
from contextlib import suppress

from litcheck_harness.system.process_tree import kill_descendants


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
