"""The share of `-j` that no test is waiting for, which a worker may borrow."""

import io
import os

from litcheck_harness.system.current import host
from litcheck_harness.system.linux import require_linux

_MOST = 4096  # What any pipe holds.


class SpareCores:
    """None at all, for a system on which a worker could not use them."""

    def take(self, most: int = _MOST) -> int:
        return 0

    def give(self, count: int) -> int:
        return 0

    def forgo(self) -> None:
        """For a fork that may be killed at any moment, and so must borrow nothing."""

    def close(self) -> None:
        pass


class CoresInPipe(SpareCores):
    """A byte in a pipe for each, as in make's jobserver. Forked processes share the same ones."""

    def __init__(self) -> None:
        self._reader, self._writer = _pipe_that_never_waits()

    def fileno(self) -> int:
        """Readable while there is one."""
        return self._reader.fileno()

    def take(self, most: int = _MOST) -> int:
        return len(self._reader.read(most) or b"")

    def give(self, count: int) -> int:
        return (self._writer.write(bytes(min(count, _MOST))) or 0) if count > 0 else 0

    def forgo(self) -> None:
        self._reader, self._writer = _pipe_that_never_waits()

    def close(self) -> None:
        self._reader.close()
        self._writer.close()


def open_spare_cores() -> SpareCores:
    return CoresInPipe() if host.has_fast_paths else SpareCores()


def _pipe_that_never_waits() -> tuple[io.FileIO, io.FileIO]:
    require_linux()
    reader, writer = host.pipe()
    for end in (reader, writer):
        os.set_blocking(end.fileno(), False)
    return reader, writer
