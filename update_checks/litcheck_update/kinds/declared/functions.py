"""Finds the functions of a text by the regex that starts them. Each runs up to the next."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

PREAMBLE = "the start of the output"
"""Stands for a function's name, for the lines before the first."""


class Header(NamedTuple):
    name: str
    name_end: int
    """The column after the name."""


def header_on(line: str, pattern: re.Pattern[str]) -> Header | None:
    """The regex must match at the start of the line, or after its indentation."""
    for text in (line, line.lstrip()):
        found = pattern.match(text)
        if found and found[1]:
            return Header(found[1], found.end(1) + len(line) - len(text))
    return None


def function_lines(lines: Sequence[str], pattern: re.Pattern[str], leader: str = "") -> Iterator[tuple[Header, range]]:
    """With a `leader`, no comment starts a function."""
    starts = []
    for at, line in enumerate(lines):
        is_comment = leader and line.lstrip().startswith(leader)
        if not is_comment and (header := header_on(line, pattern)):
            starts.append((header, at))
    ends = [at for _, at in starts[1:]] + [len(lines)]
    for (header, start), end in zip(starts, ends, strict=False):
        yield header, range(start, end)
