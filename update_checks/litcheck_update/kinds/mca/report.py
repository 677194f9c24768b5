"""The parts of llvm-mca's report: blocks between empty lines, and the views that they make up."""

import re
from collections.abc import Iterator
from itertools import pairwise

from litcheck_harness.reading.language import WHOLE_OUTPUT, Extent

_REGION = re.compile(r"\[\d+\] Code Region\b.*")
_TITLE = re.compile(r"[A-Za-z][A-Za-z' ]*")
_BLOCK_START = re.compile(r"(?:\A\s*?|\n[ \t]*\n)^(?=.*\S)(.*)", re.MULTILINE)


class ViewNames:
    """Given the first line of each block in turn. A table with no title belongs to the view above it."""

    def __init__(self) -> None:
        self._region, self.current = "", WHOLE_OUTPUT

    def enter(self, first_line: str) -> str:
        if region := _REGION.match(first_line):
            self._region = self.current = " ".join(region[0].split())
        elif title := _TITLE.match(first_line):
            self.current = ": ".join(filter(None, [self._region, " ".join(title[0].split())]))
        return self.current


def views(output: str) -> Iterator[Extent]:
    names = ViewNames()
    starts: list[tuple[str, int]] = []
    for block in _BLOCK_START.finditer(output):
        name = names.enter(block[1])
        starts += [] if starts and starts[-1][0] == name else [(name, block.start(1))]
    for (name, start), (_, end) in pairwise([*starts, ("", len(output))]):
        yield Extent(name, start, start, end, end)


def blocks(output: str) -> Iterator[tuple[str, str]]:
    """Each with the name of its view. A third empty line in a row makes an empty block."""
    names = ViewNames()
    text = re.sub(r"(?m)^[^\S\n]+$", "", output).removesuffix("\n")
    for piece in text.split("\n\n"):
        block = piece.lstrip("\n").rstrip()
        yield names.enter(block.partition("\n")[0]), block
