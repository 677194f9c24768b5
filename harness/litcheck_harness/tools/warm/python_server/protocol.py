"""What a worker and a server say to each other. `preload.c` speaks it too.

The worker asks and the server answers, strictly in turn, so neither needs threads or signals:

    request                                                    answer
    (none: the tool's own code is about to be loaded)          one byte
    (none: it has been loaded)                                 0, or -1 and why it is unfit
    0, umask; variables and words; stdin, out, err, folder     the child's id, or -1; the files loaded since
    a child's id                                               its wait status
"""

import os
from _struct import Struct

PER_COMMAND_VARIABLE = "LIT_CURRENT_TESTCASE"
REQUEST = Struct("iiI")
ANSWER = Struct("iI")
DESCRIPTORS = Struct("4i")


def answer(connection: int, number: int, words: "list[str] | tuple[str, ...]" = ()) -> None:
    payload = os.fsencode("".join(f"{word}\0" for word in words))
    rest = ANSWER.pack(number, len(payload)) + payload
    while rest:
        rest = rest[os.write(connection, rest) :]
