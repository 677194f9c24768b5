"""A time limit that also stops work inside the worker, such as a runaway match."""

import signal
import time

GRACE_SECONDS = 2
_LONGEST_TIMER = 10**8
OVERRUN_SIGNAL = signal.SIGPROF
"""Ends a worker that native code keeps from noticing its deadline."""


class TimeIsUp(BaseException):
    """Not an Exception, so that no handler on the way takes it for a failure of its own."""


class Deadline:
    """Raises TimeIsUp, but only inside its `with` blocks: between them the caller is writing down what happened."""

    def __init__(self, seconds: int) -> None:
        """0 is no limit."""
        self.seconds = seconds
        self._end = time.monotonic() + seconds if 0 < seconds <= _LONGEST_TIMER else None

    def __enter__(self) -> None:
        if self._end is not None:
            left = max(self._end - time.monotonic(), 1e-3)
            signal.signal(signal.SIGALRM, _expire)
            signal.setitimer(signal.ITIMER_PROF, left + GRACE_SECONDS)
            signal.setitimer(signal.ITIMER_REAL, left)

    def __exit__(self, *_: object) -> None:
        if self._end is not None:
            signal.setitimer(signal.ITIMER_PROF, 0)
            signal.setitimer(signal.ITIMER_REAL, 0)


def _expire(*_: object) -> None:
    raise TimeIsUp
