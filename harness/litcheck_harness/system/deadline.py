"""A time limit that also stops work inside the worker, such as a runaway match."""

import time

from litcheck_harness.system.current import host

GRACE_SECONDS = 2
"""After these, a worker is ended that native code keeps from noticing its deadline."""
_LONGEST_TIMER = 10**8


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
            self._cancel = host.set_alarm(left, GRACE_SECONDS, _expire)

    def __exit__(self, *_: object) -> None:
        if self._end is not None:
            self._cancel()


def _expire(*_: object) -> None:
    raise TimeIsUp
