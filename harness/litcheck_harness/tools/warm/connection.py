"""The worker's end of a server. `preload.c` and `python_server` are the other end.

The worker asks and the server answers, strictly in turn, so neither needs threads or signals:

    request                                                   answer
    (none: the server has started)                            0 and the files it loaded, or -1 and why it is unfit
    0, umask; NAME=VALUE and argv; stdin, out, err, folder    the child's id, or -1; the files loaded since
    a child's id                                              its wait status
"""

import os
import socket
import struct
import subprocess
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass

from litcheck_harness.system.launch import Launch, Process, ProcessLost
from litcheck_harness.system.process_tree import kill_if_child
from litcheck_harness.tools.warm.kinds import PER_COMMAND_VARIABLE, Unfit

_REQUEST = struct.Struct("iiI")
_ANSWER = struct.Struct("iI")


class Server:
    def __init__(self, name: str, start: Callable[[int], "subprocess.Popen[bytes]"]) -> None:
        """`start` is given the server's end of the socket. Raises Unfit."""
        self._name = name
        self._files: dict[bytes, tuple[int, ...]] = {}
        self.tests: set[str] = set()
        self._running = 0
        self._has_died = False
        self._socket, theirs = socket.socketpair()
        with theirs:
            self._process = start(theirs.fileno())
        try:
            status, words = self._answer()
        except (OSError, EOFError):
            status, words = -1, [b"it ended while it was being loaded"]
        if status < 0:
            self.close()
            raise Unfit(words[0].decode(errors="replace"))
        self._watch(words)

    @property
    def pid(self) -> int:
        return self._process.pid

    @property
    def is_idle(self) -> bool:
        return not self._running

    def is_spent(self) -> bool:
        """Whether it has died, or holds code that has since changed on disk."""
        return self._has_died or any(_stamp(path) != stamp for path, stamp in self._files.items())

    def fork(self, launch: Launch) -> Process | None:
        value = launch.env.get(PER_COMMAND_VARIABLE)
        words = [PER_COMMAND_VARIABLE if value is None else f"{PER_COMMAND_VARIABLE}={value}", *launch.argv]
        payload = os.fsencode("\0".join(words)) + b"\0"
        if payload.count(0) != len(words):
            return None
        try:
            folder = os.open(launch.cwd, os.O_RDONLY | os.O_DIRECTORY)
        except OSError:
            return None
        sent = 0
        try:
            request = _REQUEST.pack(0, -1 if launch.umask is None else launch.umask, len(payload)) + payload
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
        self._watch(files)
        self._running += pid > 0
        return _Child(self, pid) if pid > 0 else None

    def wait_for(self, pid: int | None) -> int:
        if pid is not None:
            self._running -= 1
            with suppress(OSError, EOFError):
                self._socket.sendall(_REQUEST.pack(pid, 0, 0))
                return os.waitstatus_to_exitcode(self._answer()[0])
            self._has_died = True
            kill_if_child(pid)  # The orphan has become the worker's own.
        raise ProcessLost(f"the server of {self._name} died")

    def close(self) -> None:
        self._socket.close()
        self._process.kill()
        self._process.wait()

    def _watch(self, files: Sequence[bytes]) -> None:
        self._files.update((path, _stamp(path)) for path in files)

    def _answer(self) -> tuple[int, list[bytes]]:
        number, size = _ANSWER.unpack(self._receive(_ANSWER.size))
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


def _stamp(path: bytes) -> tuple[int, ...]:
    try:
        status = os.stat(path)
    except OSError:
        return ()
    return status.st_ino, status.st_size, status.st_ctime_ns
