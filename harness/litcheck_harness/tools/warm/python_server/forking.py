"""Takes commands from the workers, and tells them how each has ended."""

import _signal  # type: ignore[import-not-found]
import _socket
import os

from .protocol import DESCRIPTORS, ENDED, EVENT, STARTED

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from litcheck_harness.system.linux import require_linux

    from .learning import Learner

    require_linux()


class Forker:
    def __init__(self, connection: int, learner: "Learner | None") -> None:
        self._connection, self._learner = connection, learner
        self._channels: dict[int, int] = {}
        """Of the commands that are running, by their ids."""
        self._tools_mask = _signal.pthread_sigmask(_signal.SIG_SETMASK, _signal.valid_signals())

    def receive(self) -> "Sequence[int]":
        """Waits for the descriptors of a command. Ends the server once none can come."""
        while True:
            self._report_ended_commands()
            descriptors = self._try_to_receive()
            if descriptors and self._learner and self._learner.is_stale():
                _close(descriptors)
            elif descriptors:
                return descriptors
            else:
                _signal.sigwait({_signal.SIGCHLD, _signal.SIGIO})

    def fork(self, descriptors: "Sequence[int]") -> int:
        child = self._learner.fork() if self._learner else os.fork()
        if child:
            _close(descriptors[:-1])
            self._channels[child] = descriptors[-1]
        return child

    def leave(self, descriptors: "Sequence[int]") -> None:
        """In the child, as the last thing before the tool's code."""
        os.write(descriptors[-1], EVENT.pack(STARTED, os.getpid()))
        _close([*descriptors, *self._channels.values(), self._connection])
        _signal.pthread_sigmask(_signal.SIG_SETMASK, self._tools_mask)

    def _report_ended_commands(self) -> None:
        while self._channels:
            child, status = os.waitpid(-1, os.WNOHANG)
            if not child:
                return
            channel = self._channels.pop(child)
            try:  # noqa: SIM105 - the server imports no module that the tool might not
                os.write(channel, EVENT.pack(ENDED, status))
            except OSError:
                pass  # Its worker has gone.
            os.close(channel)
            if self._learner:
                self._learner.read_report(child)

    def _try_to_receive(self) -> "Sequence[int]":
        # A socket that outlived this call would be among each command's objects.
        socket = _socket.socket(_socket.AF_UNIX, _socket.SOCK_STREAM, 0, self._connection)
        try:
            socket.setblocking(False)
            content, passed, _, _ = socket.recvmsg(1, _socket.CMSG_LEN(DESCRIPTORS.size))
        except BlockingIOError:
            return ()
        finally:
            socket.detach()
        if not (content or self._channels):
            os._exit(0)
        return DESCRIPTORS.unpack(passed[0][2]) if content else ()


def _close(descriptors: "Sequence[int]") -> None:
    for descriptor in descriptors:
        os.close(descriptor)
