"""The conflicts that a merge in version control leaves in a test."""

import re
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from litcheck_harness.reading.note import MARK
from litcheck_update.testfile.code import ParsedTest

_START = re.compile(r"<{7}(?: .*)?")
_MIDDLE = re.compile(r"={7}|\|{7}(?: .*)?")
_END = re.compile(r">{7}(?: .*)?")


class Conflict(NamedTuple):
    """Lines count from 0. The common ancestor, which `diff3` shows between the two sides, is of no use here."""

    whole: range
    ours: range
    theirs: range


def conflicts_in(lines: Sequence[str]) -> Iterator[Conflict]:
    markers: list[int] = []
    for at, line in enumerate(lines):
        if line.startswith("<") and _START.fullmatch(line):
            markers = [at]
        elif markers and _MIDDLE.fullmatch(line):
            markers.append(at)
        elif len(markers) > 1 and _END.fullmatch(line):
            yield Conflict(range(markers[0], at + 1), range(markers[0] + 1, markers[1]), range(markers[-1] + 1, at))
            markers = []


def sides_of(lines: Sequence[str]) -> list[Sequence[str]]:
    """Our text and theirs. A text with no conflict is its only side."""
    ours: list[str] = []
    theirs: list[str] = []
    done = 0
    for conflict in conflicts_in(lines):
        ours += [*lines[done : conflict.whole.start], *(lines[at] for at in conflict.ours)]
        theirs += [*lines[done : conflict.whole.start], *(lines[at] for at in conflict.theirs)]
        done = conflict.whole.stop
    if not done:
        return [lines]
    return [[*ours, *lines[done:]], [*theirs, *lines[done:]]]


def conflict_in_code(lines: Sequence[str], prefixes: Collection[str], leader: str) -> int | None:
    """The line, from 1, of the first conflict whose sides differ in more than checks."""
    for conflict in conflicts_in(lines):
        sides = []
        for span in (conflict.ours, conflict.theirs):
            side = lines[span.start : span.stop]
            sides.append([*ParsedTest(side, prefixes, leader).bare_code, *(line for line in side if MARK in line)])
        if sides[0] != sides[1]:
            return conflict.whole.start + 1
    return None
