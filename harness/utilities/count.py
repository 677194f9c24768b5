"""`count N`: succeeds if standard input has exactly N lines."""

import os
import re

from harness.utilities.call import Call, Reply


def run(call: Call) -> Reply:
    program, *arguments = call.argv
    if len(arguments) != 1:
        return Reply(2, stderr=os.fsencode(f"usage: {program} <expected line count>\n"))
    if not re.fullmatch(r"(\s*[-+]?\d{1,99})?", arguments[0], re.ASCII):
        return Reply(2, stderr=os.fsencode(f"{program}: invalid count argument '{arguments[0]}'\n"))
    expected, lines = int(arguments[0] or "0") % 2**64, call.read_stdin().count(b"\n")
    if lines != expected:
        return Reply(1, stderr=b"Expected %d lines, got %d.\n" % (expected, lines))
    return Reply(0)
