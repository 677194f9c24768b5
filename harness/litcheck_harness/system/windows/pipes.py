"""Pipes, for which Windows has no `poll` and no dependable way to write without waiting."""

import _winapi
import io
import msvcrt
import os
import queue
import threading
import time
from collections.abc import Mapping
from contextlib import suppress

from litcheck_harness.system.descriptors import write_all
from litcheck_harness.system.interface import READABLE, WRITABLE
from litcheck_harness.system.windows import require_windows

require_windows()

_PIPE_BYTES = 1 << 18
_SHORTEST_PAUSE, _LONGEST_PAUSE = 0.0005, 0.02
_SHARE_OF_WAIT = 0.05


def pipe() -> tuple[io.FileIO, io.FileIO]:
    """A large one, which its writer seldom fills between two looks."""
    reader, writer = _winapi.CreatePipe(None, _PIPE_BYTES)
    reader, writer = msvcrt.open_osfhandle(reader, os.O_NOINHERIT), msvcrt.open_osfhandle(writer, os.O_NOINHERIT)
    return io.FileIO(reader, "r"), io.FileIO(writer, "w")


def wait_for_events(wanted: Mapping[int, int], seconds: float | None) -> list[tuple[int, int]]:
    """Looks less often as time goes by, so that neither the looks nor the last pause add much to the wait."""
    started = time.perf_counter()
    while True:
        ready = [(descriptor, events) for descriptor, events in wanted.items() if _is_ready(descriptor, events)]
        waited = time.perf_counter() - started
        if ready or (seconds is not None and waited >= seconds):
            return ready
        time.sleep(min(max(waited * _SHARE_OF_WAIT, _SHORTEST_PAUSE), _LONGEST_PAUSE))


def _is_ready(descriptor: int, events: int) -> bool:
    if events != READABLE:
        return events == WRITABLE  # A ThreadSink always is.
    try:
        return _winapi.PeekNamedPipe(msvcrt.get_osfhandle(descriptor))[0] != 0
    except OSError:
        return True  # It has ended, or is no pipe.


class ThreadSink:
    """Takes all at once, and leaves the waiting to a thread. What a reader that has gone did not read is dropped."""

    def __init__(self, writer: io.FileIO) -> None:
        self._writer = writer
        self._chunks: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        # The thread has its own descriptor, since closing one waits for a write that is under way.
        threading.Thread(target=_feed, args=(os.dup(writer.fileno()), self._chunks), daemon=True).start()

    def fileno(self) -> int:
        return self._writer.fileno()

    def write(self, content: bytes) -> int:
        if content:
            self._chunks.put(content)
        return len(content)

    def close(self) -> None:
        self._chunks.put(b"")
        self._writer.close()

    __del__ = close


def _feed(descriptor: int, chunks: "queue.SimpleQueue[bytes]") -> None:
    while chunk := chunks.get():
        with suppress(OSError):
            write_all(descriptor, chunk)
    os.close(descriptor)
