"""Sockets between litcheck's own processes, which carry values and open files."""

import fcntl
import os
import pickle
import socket
import struct
from collections.abc import Sequence
from typing import Any

from litcheck_harness.system.linux import require_linux

require_linux()

_LENGTH = struct.Struct("I")


class Channel:
    """One end of a pair of sockets. Its methods raise OSError or EOFError once the other end is closed."""

    def __init__(self, end: socket.socket) -> None:
        self._socket = end

    def fileno(self) -> int:
        return self._socket.fileno()

    def close(self) -> None:
        self._socket.close()

    def send(self, value: object, attached: socket.socket | None = None) -> None:
        content = pickle.dumps(value)
        message = _LENGTH.pack(len(content)) + content
        sent = send_descriptors(self._socket, [attached.fileno()], message) if attached else 0
        if sent < len(message):
            self._socket.sendall(message[sent:])

    def receive(self) -> tuple[Any, socket.socket | None]:
        head, attached = receive_socket(self._socket, _LENGTH.size)
        head += receive_exactly(self._socket, _LENGTH.size - len(head))
        return pickle.loads(receive_exactly(self._socket, *_LENGTH.unpack(head))), attached


def send_descriptors(end: socket.socket, descriptors: Sequence[int], message: bytes = b".") -> int:
    return socket.send_fds(end, [message], descriptors)


def receive_socket(end: socket.socket, size: int) -> tuple[bytes, socket.socket | None]:
    """Up to so many bytes, and the socket that was sent with them."""
    content, descriptors, _, _ = socket.recv_fds(end, size, 1)
    if not descriptors:
        return content, None
    os.set_inheritable(descriptors[0], False)
    return content, socket.socket(socket.AF_UNIX, socket.SOCK_STREAM, 0, descriptors[0])


def receive_exactly(end: socket.socket, size: int) -> bytes:
    content = b""
    while len(content) < size:
        more = end.recv(size - len(content))
        if not more:
            raise EOFError
        content += more
    return content


def signal_when_readable(descriptor: int, pid: int) -> None:
    """Has the kernel send SIGIO to a process whenever something arrives, or the other end is closed."""
    fcntl.fcntl(descriptor, fcntl.F_SETOWN, pid)
    fcntl.fcntl(descriptor, fcntl.F_SETFL, os.O_ASYNC)
