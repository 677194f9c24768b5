"""The process that owns the servers of a run, and lends them to its workers.

Servers are no worker's descendants, so a test that times out, or takes its worker down, costs the others nothing.
"""

import os
import socket
from contextlib import suppress

from litcheck_harness.system.linux import forks
from litcheck_harness.system.linux.channels import Channel, send_descriptors
from litcheck_harness.system.posix.groups import kill_group


class ServerManager:
    """The handle that the main process makes, and that workers inherit."""

    def __init__(self) -> None:
        self._listener, theirs = socket.socketpair()
        lifeline, self._lifeline = os.pipe()
        self._pid = forks.fork_root(lambda: self._manage(theirs), lifeline)
        os.close(lifeline)
        theirs.close()

    def connect(self) -> Channel:
        """Raises OSError if the manager has gone."""
        ours, theirs = socket.socketpair()
        with theirs:
            send_descriptors(self._listener, [theirs.fileno()])
        return Channel(ours)

    def close(self) -> None:
        with suppress(OSError):
            self._listener.shutdown(socket.SHUT_WR)
            self._listener.recv(1)  # Ends when the manager has seen its servers end.
        self._listener.close()
        kill_group(self._pid)
        os.close(self._lifeline)
        with suppress(ChildProcessError):
            forks.wait_for(self._pid)

    def _manage(self, listener: socket.socket) -> None:
        self._listener.close()
        os.close(self._lifeline)
        if listener.recv(1, socket.MSG_PEEK):
            # Slow to import, and many commands of litcheck never come here.
            from litcheck_harness.tools.warm.lending import Lender

            Lender(listener).run()
