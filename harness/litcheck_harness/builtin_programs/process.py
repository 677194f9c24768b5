"""Runs a utility as this process: its arguments, environment and standard streams."""

import gc
import os
import sys
from collections.abc import Sequence
from typing import NoReturn

from litcheck_harness.builtin_programs.call import GIVE_UP_NOTES, Call, note_refusal
from litcheck_harness.builtin_programs.files import read_bounded

NAMES = ("FileCheck", "not", "count", "split-file")


def main(name: str, arguments: Sequence[str]) -> NoReturn:
    gc.disable()  # The process is short, and what it allocates stays in use.
    call = Call([name, *arguments], "", os.environ, lambda: read_bounded(0))
    if name == "not":
        from litcheck_harness.builtin_programs import negate

        sys.exit(negate.main(arguments))
    if name == "FileCheck":
        from litcheck_harness.builtin_programs import filecheck

        reply = filecheck.run(call, on_terminal=os.isatty(2) and os.environ.get("TERM", "dumb") != "dumb")
    else:
        from litcheck_harness.builtin_programs import count, split_file

        reply = (count if name == "count" else split_file).run(call)
    if reply.gave_up and GIVE_UP_NOTES in os.environ:
        note_refusal(os.environ[GIVE_UP_NOTES], reply.gave_up)
    for stream, data in ((sys.stdout, reply.stdout), (sys.stderr, reply.stderr)):
        if data:
            stream.buffer.write(data)
            stream.flush()
    os._exit(reply.status)  # Python's own shutdown would take a tenth of the time of a whole run.
