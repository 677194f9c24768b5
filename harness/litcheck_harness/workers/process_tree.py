"""Keeps the processes of a worker together, so that they can be ended together."""

import ctypes
import fcntl
import os
import signal
import sys
from contextlib import suppress

_PR_SET_CHILD_SUBREAPER = 36


def become_root(lifeline: int) -> None:
    """Makes this process lead a group that dies when the other end of the pipe is closed, however that happens."""
    os.setpgid(0, 0)
    fcntl.fcntl(lifeline, fcntl.F_SETOWN, -os.getpid())
    if sys.platform == "linux":
        fcntl.fcntl(lifeline, fcntl.F_SETSIG, signal.SIGKILL)
        # A daemon that a test starts then stays a descendant, where it can be found.
        ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    fcntl.fcntl(lifeline, fcntl.F_SETFL, os.O_ASYNC)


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
