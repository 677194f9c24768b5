"""Texts with names, and complaints about places in them."""

import io
from array import array
from bisect import bisect_right
from itertools import accumulate
from typing import NamedTuple


def canonical(text: bytes, strict_whitespace: bool) -> bytes:
    """The text as FileCheck sees it: LF for CRLF, and one space for each run of blanks. Lines keep their numbers."""
    text = text.replace(b"\r\n", b"\n")
    if not strict_whitespace:
        text = text.replace(b"\t", b" ").replace(b"    ", b" ")
        while b"  " in text:
            text = text.replace(b"  ", b" ")
    return text


class Source:
    """Offsets count bytes of `text` from 0; lines and columns count from 1."""

    __slots__ = ("_line_starts", "name", "text")

    def __init__(self, name: str, text: bytes) -> None:
        self.name, self.text = name, text
        self._line_starts: array[int] | None = None

    def _starts(self) -> "array[int]":
        """Of each line, and of the empty one after a final newline. An input may have millions, so no list."""
        if self._line_starts is None:
            self._line_starts = array("q", accumulate(map(len, io.BytesIO(self.text)), initial=0))
            if self.text and not self.text.endswith(b"\n"):
                self._line_starts.pop()
        return self._line_starts

    def line(self, offset: int) -> int:
        return bisect_right(self._starts(), offset)

    def line_start(self, number: int) -> int:
        return self._starts()[number - 1]

    def line_text(self, number: int) -> bytes:
        """With its newline, if it has one."""
        start = self._starts()[number - 1]
        return self.text[start : self.text.find(b"\n", start) + 1 or len(self.text)]

    def lines(self, start: int, end: int) -> range:
        """The lines that a range touches. An empty range touches one."""
        return range(self.line(start), self.line(max(start, end - 1)) + 1)

    def column(self, offset: int) -> int:
        return offset - self.line_span(offset)[0] + 1

    def line_span(self, offset: int) -> tuple[int, int]:
        """Where the line around `offset` starts and ends. As in LLVM, a lone CR ends one too, but is not counted."""
        text = self.text
        start = text.rfind(b"\n", 0, offset) + 1
        end = text.find(b"\n", offset)
        end = len(text) if end < 0 else end
        carriage_return = text.find(b"\r", offset, end)
        return max(start, text.rfind(b"\r", start, offset) + 1), end if carriage_return < 0 else carriage_return


class Complaint(NamedTuple):
    """What is wrong with a pattern or an option. With no source, `message` is a whole line of FileCheck's output."""

    message: str
    source: Source | None = None
    start: int = 0
    spaced: bool = False
    """Whether LLVM prints a blank line after it."""

    @property
    def line(self) -> int | None:
        return self.source.line(self.start) if self.source else None


class Refusal(NamedTuple):
    """Why FileCheck stops before it matches anything, and its exit status."""

    complaints: tuple[Complaint, ...]
    status: int = 2


class Malformed(Exception):
    """Unwinds a parser. Each fault is a message, and an offset in the text that the parser was given."""

    status = 2
    spaced = False

    def __init__(self, message: str, at: int) -> None:
        self.faults = [(message, at)]

    def shifted(self, offset: int) -> "Malformed":
        self.faults = [(message, at + offset) for message, at in self.faults]
        return self

    def complaints(self, source: Source, offset: int) -> list[Complaint]:
        return [Complaint(message, source, at + offset, self.spaced) for message, at in self.faults]


class BadValue(Malformed):
    """A fault in a name, an expression or a definition on the command line."""

    spaced = True


def as_text(data: bytes) -> str:
    return data.decode(errors="surrogateescape")


def as_bytes(text: str) -> bytes:
    return text.encode(errors="surrogateescape")
