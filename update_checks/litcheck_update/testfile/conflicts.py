"""The conflicts that a merge in version control leaves in a test."""

import re
from collections.abc import Iterator, Sequence

_START = re.compile(r"<{7}(?: .*)?")
_MIDDLE = re.compile(r"={7}|\|{7}(?: .*)?")
_END = re.compile(r">{7}(?: .*)?")


def conflicts_in(lines: Sequence[str]) -> Iterator[list[int]]:
    """The lines, from 0, of each conflict's markers."""
    markers: list[int] = []
    for at, line in enumerate(lines):
        if _START.fullmatch(line):
            markers = [at]
        elif markers and _MIDDLE.fullmatch(line):
            markers.append(at)
        elif len(markers) > 1 and _END.fullmatch(line):
            yield [*markers, at]
            markers = []


def without_markers(lines: Sequence[str]) -> list[str]:
    """Every side of each conflict stays, so that no side's hand-written check is lost."""
    markers = {at for conflict in conflicts_in(lines) for at in conflict}
    return [line for at, line in enumerate(lines) if at not in markers]
