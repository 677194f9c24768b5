"""Runs a utility as this process: its arguments, environment and standard streams."""

import gc
import os
import sys
from collections.abc import Sequence

from harness.utilities.call import Call
from harness.utilities.files import read_bounded

NAMES = ("FileCheck", "not", "count", "split-file")


def main(name: str, arguments: Sequence[str]) -> int:
    gc.disable()  # The process is short, and what it allocates stays in use.
    call = Call([name, *arguments], "", os.environ, lambda: read_bounded(0))
    if name == "not":
        from harness.utilities import negate

        return negate.main(arguments)
    if name == "FileCheck":
        from harness.utilities import filecheck

        reply = filecheck.run(call, on_terminal=os.isatty(2) and os.environ.get("TERM", "dumb") != "dumb")
    else:
        from harness.utilities import count, split_file

        reply = (count if name == "count" else split_file).run(call)
    sys.stdout.buffer.write(reply.stdout)
    sys.stderr.buffer.write(reply.stderr)
    gc.freeze()  # Spares the collection that Python makes at exit.
    return reply.status
