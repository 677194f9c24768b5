"""A tool's output, as FileCheck sees it, with the searches that an alignment needs."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

from litcheck_harness.filecheck import DirectiveKind, Options
from litcheck_harness.filecheck.blocks import Block
from litcheck_harness.filecheck.pattern import Pattern
from litcheck_harness.filecheck.searcher import Searcher
from litcheck_harness.filecheck.source import canonical
from litcheck_harness.mending.checks import HandCheck, Values
from litcheck_harness.mending.words import BARE_WORD

_RAREST_WORDS = 4
_LINES_FOR_A_WORD = 24
_SHORTEST_PART, _BYTES_FOR_A_PART = 4, 1 << 16


class Found(NamedTuple):
    start: int
    end: int
    values: Values
    """After the match."""


class ToolOutput:
    """Lines count from 0, and offsets count bytes."""

    def __init__(self, printed: bytes, options: Options) -> None:
        self._printed = printed
        self.ignores_case = options.ignore_case
        self.text = canonical(printed, options.strict_whitespace)
        self.lines = self.text.split(b"\n")
        self.starts = [0, *accumulate(len(line) + 1 for line in self.lines)]
        self._searcher = Searcher(self.text, options.ignore_case, {}, {})

    def line_of(self, offset: int) -> int:
        return bisect_right(self.starts, offset) - 1

    def start_of(self, line: int) -> int:
        return min(self.starts[max(0, min(line, len(self.lines)))], len(self.text))

    def end_of(self, line: int) -> int:
        return self.starts[min(line + 1, len(self.lines))] - 1

    def as_printed(self, line: int) -> bytes:
        return self._printed_lines[line].removesuffix(b"\r")

    def find(self, check: HandCheck, pattern: Pattern, values: Values, start: int, end: int) -> Found | None:
        """FileCheck's own match. A `-COUNT` is found only if all its matches are."""
        if start > end:
            return None
        variables = self._searcher.variables
        variables.strings, variables.numbers = dict(values.strings), dict(values.numbers)
        first = last = self._searcher.find(check.directive, pattern, start, end)
        for _ in range(1, min(check.directive.times, len(self.text) + 1)):
            last = last and self._searcher.find(check.directive, pattern, last[1], end)
        if not first or not last:
            return None
        return Found(first[0], last[1], Values(variables.strings, variables.numbers))

    def find_on_line(self, check: HandCheck, pattern: Pattern, values: Values, line: int) -> Found | None:
        if line >= len(self.lines):
            return None
        if check.kind is DirectiveKind.EMPTY:
            return None if self.lines[line] else Found(self.starts[line], self.starts[line], values)
        end = len(self.text) if check.directive.times > 1 else self.end_of(line)
        found = self.find(check, pattern, values, self.starts[line], end)
        return found if found and self.line_of(found.start) == line else None

    def value(self, check: HandCheck, block: Block, values: Values) -> bytes | None:
        """What a variable or an expression stands for."""
        variables = self._searcher.variables
        variables.strings, variables.numbers = dict(values.strings), dict(values.numbers)
        variables.note_line(check.directive, check.pattern)
        return variables.value(block)

    def lines_sharing_words(self, words: Sequence[bytes], among: range) -> list[int]:
        """The first lines with each of the rarest words, so that a search does not grow with the output."""
        choices = []
        for word in dict.fromkeys(words):
            lines = self._lines_by_word.get(word.lower() if self.ignores_case else word, [])
            first, stop = bisect_left(lines, among.start), bisect_left(lines, among.stop)
            if first < stop:
                choices.append((stop - first, lines[first : min(stop, first + _LINES_FOR_A_WORD)]))
            elif lines := self._lines_with_part(word, among):
                choices.append((len(lines), lines))
        choices.sort()
        return sorted({line for _, lines in choices[:_RAREST_WORDS] for line in lines})

    def _lines_with_part(self, word: bytes, among: range) -> list[int]:
        """A check may begin or end inside a word, as `NumSgprs: 37` does in `TotalNumSgprs: 37`."""
        lines: list[int] = []
        at = self.start_of(among.start)
        end = min(self.start_of(among.stop), at + _BYTES_FOR_A_PART)
        while len(word) >= _SHORTEST_PART and len(lines) < _LINES_FOR_A_WORD:
            at = self.text.find(word, at, end)
            if at < 0:
                break
            lines.append(self.line_of(at))
            at = self.end_of(lines[-1])
        return lines

    @cached_property
    def whole_lines(self) -> list[bytes]:
        """Without the empty one after the last line end."""
        return self.lines if self.lines[-1] else self.lines[:-1]

    @cached_property
    def _printed_lines(self) -> list[bytes]:
        return self._printed.split(b"\n")

    @cached_property
    def _lines_by_word(self) -> dict[bytes, list[int]]:
        lines: dict[bytes, list[int]] = defaultdict(list)
        for number, line in enumerate(self.lines):
            for word in set(BARE_WORD.findall(line.lower() if self.ignores_case else line)):
                lines[word].append(number)
        return lines
