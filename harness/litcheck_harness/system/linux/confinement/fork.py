"""Work in a fork that is stopped before it changes anything that it was not allowed to."""

import os
import pickle
import select
import socket
import struct
import sys
import time
from collections import deque
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Any, Generic, TypeVar

from litcheck_harness.system.linux import require_linux
from litcheck_harness.system.linux.confinement import seccomp
from litcheck_harness.system.linux.confinement.effects import files_changed_by
from litcheck_harness.system.linux.forks import adopt_orphans, fork_helper, has_ended, kill_helper, kill_if_child
from litcheck_harness.system.posix.groups import has_children

require_linux()

Result = TypeVar("Result")
_LENGTH = struct.Struct("Q")


class ConfinedFork(Generic[Result]):
    """It goes on only within `serve`. No result comes after the first thing that it may not do."""

    def __init__(self, work: Callable[[], Iterable[Result]], may_change: Callable[[str], bool]) -> None:
        """`may_change` is asked with the real path of each file, before that changes."""
        self.results: deque[Result] = deque()
        self.is_over: bool = not seccomp.may_confine()
        self._may_change = may_change
        self._listener: int | None = None
        if not self.is_over:
            self._channel, theirs = socket.socketpair()
            with theirs:
                self._pid = fork_helper(partial(_work_confined, work, theirs))

    def close(self, with_children: bool = True) -> None:
        """Ends it and all that it started."""
        if self.is_over:
            return
        self.is_over = True
        if with_children:
            kill_helper(self._pid)
        else:
            kill_if_child(self._pid)
        # Only now: without a listener, a call that was held back would fail, and its process go on.
        if self._listener is not None:
            os.close(self._listener)
        self._channel.close()

    def descriptors(self) -> list[int]:
        if self.is_over:
            return []
        return [self._channel.fileno()] if self._listener is None else [self._channel.fileno(), self._listener]

    def handle(self, descriptor: int, events: int) -> None:
        try:
            if descriptor != self._listener:
                self._receive()
            elif events & select.POLLIN:
                self._answer(descriptor)
        except (OSError, EOFError, OverflowError):
            self.close()

    def _receive(self) -> None:
        if self._listener is None:
            descriptors = socket.recv_fds(self._channel, 1, 1)[1]
            if not descriptors:
                raise EOFError
            self._listener = descriptors[0]
            os.set_inheritable(self._listener, False)
        elif size := _LENGTH.unpack(self._read(_LENGTH.size))[0]:
            self.results.append(pickle.loads(self._read(size)))
        else:
            self.close(with_children=False)

    def _read(self, size: int) -> bytearray:
        content = bytearray(size)
        rest = memoryview(content)
        while rest:
            if not (count := self._channel.recv_into(rest)):
                raise EOFError
            rest = rest[count:]
        return content

    def _answer(self, listener: int) -> None:
        call = seccomp.receive(listener)
        if call is None:
            return
        try:
            changed = files_changed_by(call)
        except OSError:
            if has_ended(call.thread):
                return
            raise
        if changed is not None and all(map(self._may_change, changed)):
            seccomp.let_through(listener, call)
        else:
            self.close()


def serve(forks: Sequence[ConfinedFork[Any]], until: float | None, also: Sequence[int] = ()) -> bool:
    """Handles the forks' next events, or waits for one of `also`. False once `time.monotonic` has reached `until`."""
    if until is not None and time.monotonic() >= until:
        return False
    owners = {descriptor: fork for fork in forks for descriptor in fork.descriptors()}
    poller = select.poll()
    for descriptor in (*owners, *also):
        poller.register(descriptor, select.POLLIN)
    for descriptor, events in poller.poll(None if until is None else max(until - time.monotonic(), 0) * 1000):
        if descriptor in owners and not owners[descriptor].is_over:
            owners[descriptor].handle(descriptor, events)
    return True


def _work_confined(work: Callable[[], Iterable[object]], channel: socket.socket) -> None:
    sys.dont_write_bytecode = True
    adopt_orphans()
    listener = seccomp.confine()
    socket.send_fds(channel, [b"!"], [listener])
    os.close(listener)
    try:
        for result in work():
            if has_children():
                break  # What one of them does later would belong to this result.
            content = pickle.dumps(result)
            channel.sendall(_LENGTH.pack(len(content)))
            channel.sendall(content)
        else:
            channel.sendall(_LENGTH.pack(0))
    finally:
        channel.shutdown(socket.SHUT_WR)
        channel.recv(1)  # It stays until it is killed, so that its descendants can be found.
