"""Reads several pipes at once, so that one thread is enough and no pipe can deadlock."""

import io
import os
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from litcheck_harness.shell.records import ShellError
from litcheck_harness.system.current import host
from litcheck_harness.system.interface import BROKEN, READABLE, WRITABLE, Sink

MAX_INPUT_BYTES = 1 << 30
MAX_LOGGED_BYTES = 1 << 24
PIPE_BYTES = 1 << 16
_LOOK_AGAIN_SECONDS = 0.05


@dataclass
class Tap:
    """Reads a descriptor to its end, and keeps what came."""

    source: io.FileIO
    is_log: bool = False
    """Of a log only the start is kept. An input is kept whole, or refused."""
    size: int = 0
    _kept: io.BytesIO = field(default_factory=io.BytesIO)
    _sink: Sink | None = None
    _may_break: bool = False
    _awaits_reader: bool = False
    _passed_on: int = 0

    @property
    def data(self) -> bytes:
        """This shares the buffer, however often it is asked for."""
        return self._kept.getvalue()

    def pass_on(self, sink: io.FileIO, may_break: bool) -> None:
        """Writes all that is read to a pipe. With `may_break`, the source's writer loses its reader with the sink.

        A reader that ends without reading must leave the writer no more room than one pipe has. So only one byte is
        taken until the reader has shown itself, through a pipe so small that it is full until that byte is read.
        """
        self._sink, self._may_break = host.as_sink(sink), may_break
        self._awaits_reader = may_break and host.resize_pipe(sink.fileno(), 1)

    def wanted_events(self) -> list[tuple[int, int]]:
        reading = [] if self.source.closed else [(self.source.fileno(), READABLE)]
        if not self._sink:
            return reading
        if self._passed_on < self.size or (self._awaits_reader and self.size):
            writing = [(self._sink.fileno(), WRITABLE)]
            return writing if self._may_break else reading + writing
        if reading:
            return [*reading, (self._sink.fileno(), BROKEN)]
        self._sink.close()
        self._sink = None
        return []

    def serve(self, descriptor: int, events: int) -> None:
        if self._sink and descriptor == self._sink.fileno():
            self._write(self._sink, events)
        elif not self.source.closed:
            self._read()

    def _read(self) -> None:
        try:
            chunk = os.read(self.source.fileno(), 1 if self._awaits_reader else PIPE_BYTES)
        except OSError:  # Something that cannot be read, which the command will find out for itself.
            chunk = b""
        if not chunk:
            self.source.close()
        elif not self.is_log and self.size > MAX_INPUT_BYTES:
            limit = f"more than {MAX_INPUT_BYTES >> 30} GiB of input, the limit for FileCheck and built-in commands"
            raise ShellError(limit, unresolved=True)
        elif not self.is_log or self.size < MAX_LOGGED_BYTES:
            self.size += self._kept.write(chunk)

    def _write(self, sink: Sink, events: int) -> None:
        if events != WRITABLE:
            self._lose_reader(sink)
        elif self._awaits_reader and self._passed_on:
            self._awaits_reader = False
            host.resize_pipe(sink.fileno(), PIPE_BYTES)
        else:
            try:
                self._passed_on += sink.write(self.data[self._passed_on : self._passed_on + PIPE_BYTES]) or 0
            except BrokenPipeError:
                self._lose_reader(sink)

    def _lose_reader(self, sink: Sink) -> None:
        sink.close()
        self._sink = None
        if self._may_break:
            self.source.close()


def pump(
    taps: Sequence[Tap], is_done: Callable[[], bool] = bool, has_settled: Callable[[], bool] | None = None
) -> None:
    """Returns once every source has ended and every sink has been given its all, or once a condition holds.

    `is_done` is asked after each event. `has_settled` is for what no event tells, and is asked now and then.
    """
    next_look = time.monotonic() + _LOOK_AGAIN_SECONDS
    while not is_done() and _serve(taps, _LOOK_AGAIN_SECONDS if has_settled else None):
        if has_settled and time.monotonic() >= next_look:
            if has_settled():
                _serve(taps, 0)  # What was written last.
                return
            next_look = time.monotonic() + _LOOK_AGAIN_SECONDS


def _serve(taps: Sequence[Tap], seconds: float | None) -> bool:
    """Serves the taps that are ready within that time. False if none wants anything more."""
    wanted = {}
    owners = {}
    for tap in taps:
        for descriptor, events in tap.wanted_events():
            wanted[descriptor] = events
            owners[descriptor] = tap
    if not owners:
        return False
    for descriptor, events in host.wait_for_events(wanted, seconds):
        owners[descriptor].serve(descriptor, events)
    return True


def drain(pipe: io.FileIO) -> bytes:
    """The start of what no command has read. A writer that never ends gets a broken pipe at last."""
    kept, size = bytearray(), 0
    while size <= MAX_INPUT_BYTES and (chunk := _read_when_ready(pipe.fileno())):
        size += len(chunk)
        if len(kept) < MAX_LOGGED_BYTES:
            kept += chunk
    pipe.close()
    return bytes(kept)


def _read_when_ready(descriptor: int) -> bytes:
    host.wait_for_events({descriptor: READABLE}, None)  # On Windows no alarm would end the read itself.
    return os.read(descriptor, PIPE_BYTES)
