"""Reads several pipes at once, so that one thread is enough and no pipe can deadlock."""

import io
import os
import select
from collections.abc import Sequence
from dataclasses import dataclass, field

from litcheck_harness.shell.records import ShellError

MAX_INPUT_BYTES = 1 << 30
MAX_LOGGED_BYTES = 1 << 24
_CHUNK = 1 << 16


@dataclass
class Tap:
    """Reads a descriptor to its end, and keeps what came."""

    source: io.FileIO
    is_log: bool = False
    """Of a log only the start is kept. An input is kept whole, or refused."""
    sink: io.FileIO | None = None
    """A pipe that gets all that is read."""
    may_break: bool = False
    """Whether it reads only as fast as the sink does, and stops with it, so that the writer gets a broken pipe."""
    data: bytearray = field(default_factory=bytearray)
    _passed_on: int = 0

    def wanted_events(self) -> list[tuple[int, int]]:
        events = [] if self.source.closed else [(self.source.fileno(), select.POLLIN)]
        if self.sink and self._passed_on < len(self.data):
            return [*(() if self.may_break else events), (self.sink.fileno(), select.POLLOUT)]
        if self.sink and self.source.closed:
            self.sink.close()
            self.sink = None
        return events

    def read(self) -> None:
        try:
            chunk = os.read(self.source.fileno(), _CHUNK)
        except OSError:  # Something that cannot be read, which the command will find out for itself.
            chunk = b""
        if not chunk:
            self.source.close()
        elif not self.is_log and len(self.data) > MAX_INPUT_BYTES:
            limit = f"more than {MAX_INPUT_BYTES >> 30} GiB of input, the limit for FileCheck and built-in commands"
            raise ShellError(limit, unresolved=True)
        elif not self.is_log or len(self.data) < MAX_LOGGED_BYTES:
            self.data += chunk

    def write(self) -> None:
        assert self.sink
        try:
            self._passed_on += os.write(self.sink.fileno(), self.data[self._passed_on : self._passed_on + _CHUNK])
        except BlockingIOError:
            pass
        except BrokenPipeError:
            self.sink.close()
            self.sink = None
            if self.may_break:
                self.source.close()


def pump(taps: Sequence[Tap]) -> None:
    """Returns once every source has ended, and every sink has been given its all."""
    for tap in taps:
        if tap.sink:
            os.set_blocking(tap.sink.fileno(), False)
    while wanted := {descriptor: (tap, event) for tap in taps for descriptor, event in tap.wanted_events()}:
        poller = select.poll()
        for descriptor, (_, event) in wanted.items():
            poller.register(descriptor, event)
        for descriptor, _ in poller.poll():
            tap, event = wanted[descriptor]
            if event == select.POLLIN:
                tap.read()
            else:
                tap.write()


def drain(pipe: io.FileIO) -> bytes:
    """The start of what no command has read. A writer that never ends gets a broken pipe at last."""
    kept, size = bytearray(), 0
    while size <= MAX_INPUT_BYTES and (chunk := os.read(pipe.fileno(), _CHUNK)):
        size += len(chunk)
        if len(kept) < MAX_LOGGED_BYTES:
            kept += chunk
    pipe.close()
    return bytes(kept)
