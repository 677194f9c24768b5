"""`count N`: succeeds if standard input has exactly N lines."""

import os
import re

from litcheck_harness.builtin_programs.call import Call, Reply


def run(call: Call) -> Reply:
    program, *arguments = call.argv
    if len(arguments) != 1:
        return Reply(2, stderr=os.fsencode(f"usage: {program} <expected line count>\n"))
    number = re.match(r"\s*[-+]?\d{1,99}", arguments[0], re.ASCII)
    if number and number[0] != arguments[0]:
        return Reply(2, stderr=os.fsencode(f"{program}: invalid count argument '{arguments[0]}'\n"))
    # Like LLVM's, this takes a word that is no number at all for zero.
    expected, lines = int(number[0]) % 2**64 if number else 0, call.read_stdin().count(b"\n")
    if lines != expected:
        return Reply(1, stderr=b"Expected %d lines, got %d.\n" % (expected, lines))
    return Reply(0)
