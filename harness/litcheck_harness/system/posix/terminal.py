"""Lends the terminal to a worker whose test wants it.

Under lit a test runs in the terminal's foreground. A worker leads a process group of its own, so the kernel stops
that group when one of its processes sets the terminal's modes or reads from it.
"""

import os
import signal
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial

from litcheck_harness.system.posix import require_posix

require_posix()

ENDED_BY_CTRL_C = -signal.SIGINT
_WAIT_SECONDS = 0.05


def borrow_on_demand(owner: int) -> None:
    """For a group's leader, which a handler keeps from stopping. `owner` is litcheck's own group.

    Ctrl-C goes to the group that has the terminal. It then ends the leader, which its parent can see.
    """
    for number in (signal.SIGTTIN, signal.SIGTTOU):
        signal.signal(number, partial(_borrow, owner, os.getpid()))


def take_back(borrower: int) -> bool:
    """From that group, or from one that it passed the terminal on to and that has ended. False if neither had it."""
    with suppress(OSError), _terminal() as terminal:
        holder = os.tcgetpgrp(terminal)
        if holder == borrower or _has_ended(holder):
            os.tcsetpgrp(terminal, os.getpgrp())
            return True
    return False


def _borrow(owner: int, own_group: int, *_: object) -> None:
    with suppress(OSError), _terminal() as terminal:
        # Another test may have it, or litcheck be in the background. A timeout ends this wait like any other.
        while os.tcgetpgrp(terminal) not in (owner, own_group):
            time.sleep(_WAIT_SECONDS)
        signal.signal(signal.SIGINT, signal.SIG_DFL)
        os.tcsetpgrp(terminal, own_group)
    os.killpg(own_group, signal.SIGCONT)


@contextmanager
def _terminal() -> Iterator[int]:
    """Within this, a process in the background may choose the foreground. Raises OSError if there is no terminal."""
    terminal = os.open("/dev/tty", os.O_RDONLY | os.O_NONBLOCK)
    mask = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGTTOU, signal.SIGTTIN])
    try:
        yield terminal
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, mask)
        os.close(terminal)


def _has_ended(group: int) -> bool:
    try:
        if group > 1:  # To the kernel, the others mean the caller's group and every process.
            os.killpg(group, 0)  # This only asks.
    except ProcessLookupError:
        return True
    return False
