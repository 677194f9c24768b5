"""What a server says and is told. `preload.c` speaks it too.

While it loads, it talks to the process that traces it, by writing words to a descriptor that cannot exist.

Once it is ready, any worker may send it one byte with five descriptors: standard input, output and error, the working
folder, and a channel for this command alone. The server forks, and then on that channel:

    the worker    COMMAND: its process group, the umask and a size; then the own variables' values, and the arguments
    the fork      EVENT: STARTED and its id, just before it runs any of the tool's code
    the server    EVENT: ENDED and the wait status

Without STARTED the command has not run, and the worker spawns it. The server sleeps until SIGIO or SIGCHLD, and ends
when its socket is closed and its last command has ended.
"""

import os
from _struct import Struct

PER_COMMAND_VARIABLE = "LIT_CURRENT_TESTCASE"
COMMAND = Struct("iii")
EVENT = Struct("ii")
STARTED, ENDED = 1, 2
DESCRIPTORS = Struct("5i")

TRACER = -2
BEGIN, READY = "begin", "ready"
"""Before and after the tool's own code is loaded."""
UNFIT = "!"
"""Followed by the reason."""
NO_CLOCK, ONLY_LOCKS, ANY_CLOCK = "no clock", "only locks", "any clock"
"""Which readings of a clock leave no trace from here on."""

_write = os.write


def tell(words: str) -> None:
    try:  # noqa: SIM105 - the server imports no module that the tool might not
        _write(TRACER, words.encode())
    except OSError:
        pass
