"""The functions of a text by line, in whichever languages it holds."""

from bisect import bisect_left, bisect_right
from collections.abc import Collection, Iterable
from itertools import accumulate
from typing import NamedTuple

from litcheck_harness.reading.language import Language


class FunctionLines(NamedTuple):
    name: str
    language: Language
    lines: range
    """All that belongs to it. Lines count from 0."""
    body: range


class Outline:
    def __init__(self, text: str, languages: Iterable[Language], defined: Collection[str] = ()) -> None:
        """`defined` names the test's functions. What lies within a function is not another."""
        found = [(extent, language) for language in languages for extent in language.find_functions(text, defined)]
        offsets = [0, *accumulate(len(line) + 1 for line in text.split("\n"))]
        self.all: list[FunctionLines] = []
        self.by_name: dict[str, list[FunctionLines]] = {}
        for (name, *bounds), language in sorted(found, key=lambda entry: entry[0].start):
            start, body_start, body_end, end = (bisect_left(offsets, offset) for offset in bounds)
            if not self.all or self.all[-1].lines.stop <= start:
                self.all.append(FunctionLines(name, language, range(start, end), range(body_start, body_end)))
                self.by_name.setdefault(name, []).append(self.all[-1])
        self.names = self.by_name.keys()
        self._starts = [function.lines.start for function in self.all]

    def at(self, line: int) -> FunctionLines | None:
        before, _ = self.around(line)
        return before if before and line in before.lines else None

    def around(self, line: int) -> tuple[FunctionLines | None, FunctionLines | None]:
        """The last to start on or before the line, and the next."""
        position = bisect_right(self._starts, line)
        return self.all[position - 1] if position else None, self.all[position] if position < len(self.all) else None
