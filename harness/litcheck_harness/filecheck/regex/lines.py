"""Skips the lines on which a match is impossible, at the speed of a substring search."""

from collections.abc import Sequence


def first_line_with(literals: Sequence[bytes], text: bytes, start: int, end: int) -> int:
    """Where the first line that has all of `literals` begins, or `start` if it is on that line; -1 if there is none."""
    settled = False
    while not settled:
        settled = True
        for literal in literals:
            found = text.find(literal, start, end)
            if found < 0:
                return -1
            newline = text.rfind(b"\n", start, found)
            if newline >= 0:
                start, settled = newline + 1, False
    return start
