"""The worker's end of a forked command. `preload.c` and `python_server` are the other end."""

import os
import socket
from collections.abc import Sequence
from contextlib import ExitStack

from litcheck_harness.system.launch import Launch, ProcessLost
from litcheck_harness.system.linux import require_linux
from litcheck_harness.system.linux.channels import receive_exactly, send_descriptors
from litcheck_harness.system.posix.groups import kill_with_descendants
from litcheck_harness.tools.warm.python_server.protocol import COMMAND, EVENT, STARTED

require_linux()


class ServerGone(Exception):
    """Nothing of the command has run, so it can still be spawned."""


class ForkedCommand:
    def __init__(self, name: str, pid: int, channel: socket.socket) -> None:
        self._name, self.pid, self._channel = name, pid, channel

    @property
    def is_over(self) -> bool:
        return self._channel.fileno() < 0

    def wait(self) -> int:
        try:
            _, status = EVENT.unpack(receive_exactly(self._channel, EVENT.size))
        except (OSError, EOFError):
            kill_with_descendants(self.pid)
            self._channel.close()
            raise ProcessLost(f"the server of {self._name} died") from None
        self._channel.close()
        return os.waitstatus_to_exitcode(status)

    def kill(self) -> None:
        with self._channel:
            try:
                self._channel.recv(1, socket.MSG_DONTWAIT)
            except BlockingIOError:  # No status has come, so the id is still the command's.
                kill_with_descendants(self.pid)


def fork_command(name: str, server: socket.socket, launch: Launch, words: Sequence[bytes]) -> ForkedCommand | None:
    """None if the fork has left the command to a fresh start. Raises ServerGone."""
    payload = b"\0".join(words) + b"\0"
    head = COMMAND.pack(os.getpgrp(), -1 if launch.umask is None else launch.umask, len(payload))
    with ExitStack() as unless_started:
        ours, theirs = socket.socketpair()
        unless_started.enter_context(ours)
        with ExitStack() as passed:
            passed.enter_context(theirs)
            try:
                folder = os.open(launch.cwd, os.O_RDONLY | os.O_DIRECTORY)
            except OSError:
                return None
            passed.callback(os.close, folder)
            try:
                send_descriptors(server, [launch.stdin, launch.stdout, launch.stderr, folder, theirs.fileno()])
            except OSError:
                raise ServerGone from None
        try:
            ours.sendall(head + payload)
            event, pid = EVENT.unpack(receive_exactly(ours, EVENT.size))
        except (OSError, EOFError):
            raise ServerGone from None
        if event != STARTED:
            return None
        unless_started.pop_all()
    return ForkedCommand(name, pid, ours)
