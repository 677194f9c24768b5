"""The worker's end of a server. `preload.c` and `python_server` are the other end."""

import os
import socket
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

from litcheck_harness.system.launch import Launch, Process, ProcessLost
from litcheck_harness.system.process_tree import kill_if_child
from litcheck_harness.system.tracing import TracedChild
from litcheck_harness.tools.warm.footprint import Footprint
from litcheck_harness.tools.warm.policy import Unfit
from litcheck_harness.tools.warm.python_server.protocol import ANSWER, REQUEST


class Server:
    def __init__(self, name: str, process: TracedChild, connection: socket.socket, footprint: Footprint) -> None:
        """Takes over a process that has been loaded. Raises Unfit."""
        self.pid, self.footprint = process.pid, footprint
        self.tests: set[str] = set()
        """Those that it has served."""
        self._name, self._process, self._socket = name, process, connection
        self._running = 0
        self._has_died = False
        try:
            self._receive(1)
            status, words = self._answer()
        except (OSError, EOFError):
            raise Unfit("it ends as it loads") from None
        if status < 0:
            raise Unfit(words[0].decode(errors="replace"))

    @property
    def is_idle(self) -> bool:
        return not self._running

    def is_spent(self) -> bool:
        """Whether it has died, or has read something that has since changed."""
        return self._has_died or self.footprint.has_changed()

    def fork(self, launch: Launch, variables: Sequence[str], argv: Sequence[str]) -> Process | None:
        words = [*(f"{name}={launch.env[name]}" if name in launch.env else name for name in variables), *argv]
        payload = os.fsencode("\0".join(words)) + b"\0"
        if payload.count(0) != len(words):
            return None
        try:
            folder = os.open(launch.cwd, os.O_RDONLY | os.O_DIRECTORY)
        except OSError:
            return None
        sent = 0
        try:
            request = REQUEST.pack(0, -1 if launch.umask is None else launch.umask, len(payload)) + payload
            sent = socket.send_fds(self._socket, [request], [launch.stdin, launch.stdout, launch.stderr, folder])
            if sent < len(request):
                self._socket.sendall(request[sent:])
            pid, files = self._answer()
        except (OSError, EOFError):
            self._has_died = True
            # A command that was sent may have begun, and read some of its input, so it cannot be spawned now.
            return _Child(self, None) if sent else None
        finally:
            os.close(folder)
        for path in files:
            self.footprint.add(path)
        self._running += pid > 0
        return _Child(self, pid) if pid > 0 else None

    def wait_for(self, pid: int | None) -> int:
        if pid is not None:
            self._running -= 1
            with suppress(OSError, EOFError):
                self._socket.sendall(REQUEST.pack(pid, 0, 0))
                return os.waitstatus_to_exitcode(self._answer()[0])
            self._has_died = True
            kill_if_child(pid)  # The orphan has become the worker's own.
        raise ProcessLost(f"the server of {self._name} died")

    def close(self) -> None:
        self._socket.close()
        self._process.kill()

    def _answer(self) -> tuple[int, list[bytes]]:
        number, size = ANSWER.unpack(self._receive(ANSWER.size))
        return number, self._receive(size).split(b"\0")[:-1]

    def _receive(self, size: int) -> bytes:
        content = b""
        while len(content) < size:
            if not (more := self._socket.recv(size - len(content))):
                raise EOFError
            content += more
        return content


@dataclass(frozen=True)
class _Child:
    server: Server
    pid: int | None

    def wait(self) -> int:
        return self.server.wait_for(self.pid)
