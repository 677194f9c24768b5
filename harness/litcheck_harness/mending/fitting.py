"""Fits one check to one line of output, by changing the fewest words.

    check    [[R:%[a-z]+]] = shl i32 {{%.*}}, 2
    line     %r = shl nuw i32 %x, 3
    result   [[R:%[a-z]+]] = shl nuw i32 {{%.*}}, 3

This is a shortest path (A*) through pairs of a place in the pattern and a place in the line. A word is replaced only by
the word that stands in its place, so no step makes a pattern accept more than one text there.
"""

import heapq
import re
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from litcheck_harness.filecheck.regex import as_re, bitset
from litcheck_harness.filecheck.regex.parser import parse_regex
from litcheck_harness.mending.checks import Atom
from litcheck_harness.mending.words import TOKEN, WORD, are_variants, is_number, without_serial_numbers

VARIANT, OTHER_WORD, OTHER_SORT = 5, 10, 14
"""The costs of replacing a word: by another spelling of it, by another word, and a number by a name."""
_ADD_WORD, _DROP_WORD, _MARK, _BLANK = 9, 12, 3, 1
_REPLACE_USE, _DROP_BLOCK, _REPLACE_REGEX, _STRETCH = 11, 14, 40, 20
_MOST_STEPS = 20_000
_LONGEST_LINE = 4000
_PARTS = re.compile(rb"\d+|[A-Za-z]+|.", re.DOTALL)


class PlacedAtom(NamedTuple):
    """An atom of the pattern, with what is known of it at this place in the output."""

    atom: Atom
    text: bytes | None
    """What it must match, unless that is for a regex to say."""
    regex: bytes = b""
    was: bytes | None = None
    """What its regex matched in the old output."""


class Piece(NamedTuple):
    """One step of the path. An atom with no text was dropped, and text with no atom was added."""

    atom: int | None
    text: bytes
    is_kept: bool


class Fit(NamedTuple):
    cost: int
    pieces: tuple[Piece, ...]
    start: int
    end: int
    is_one_of_two: bool
    """Whether another pattern fits at the same cost."""


class Freedom(NamedTuple):
    most_cost: int
    whole_line: bool = False
    may_change_blocks: bool = False
    """Whether a regex may go, or a variable whose value is gone."""
    ignores_case: bool = False
    starts_line: bool = False
    """Whether the check began where its old line did. If its first word changes, it must begin there still."""
    ends_line: bool = False
    """Whether it ended with its old line. Then it must end with the new one."""


_Trail = tuple[Piece, "_Trail"] | None


def fit(slots: Sequence[PlacedAtom], line: bytes, freedom: Freedom) -> Fit | None:
    return _Search(slots, line, freedom).run() if slots and len(line) <= _LONGEST_LINE else None


def least_cost(slots: Sequence[PlacedAtom], line: bytes) -> int:
    """No fit costs less."""
    return VARIANT * sum(slot.atom.is_word and slot.atom.text not in line for slot in slots)


class _Search:
    def __init__(self, slots: Sequence[PlacedAtom], line: bytes, freedom: Freedom) -> None:
        self._slots, self._printed, self._freedom = slots, line, freedom
        self._line = line.lower() if freedom.ignores_case else line
        self._texts = [slot.text.lower() if slot.text and freedom.ignores_case else slot.text for slot in slots]
        self._token_ends = {found.start(): found.end() for found in TOKEN.finditer(line)}
        self._part_starts = [found.start() for found in _PARTS.finditer(line)]
        self._ends: dict[int, list[int]] = {}
        self._indentation = len(line) - len(line.lstrip())
        first_word = WORD.search(line)
        self._first_word = first_word.start() if first_word else len(line)
        # What the rest of the pattern costs at least, from each atom on.
        self._ahead = [0] * (len(slots) + 1)
        for index in reversed(range(len(slots))):
            is_missing = slots[index].atom.is_word and (self._texts[index] or b"") not in self._line
            self._ahead[index] = self._ahead[index + 1] + VARIANT * is_missing

    def run(self) -> Fit | None:
        # An entry: the estimate, a tie-breaker, the cost, atom, column, first column, new pattern so far, and trail.
        queue: list[tuple[int, int, int, int, int, int, bytes, _Trail]] = [
            (self._ahead[0], order, 0, 0, start, start, b"", None) for order, start in enumerate(self._starts())
        ]
        order, best = len(queue), None
        limit, best_pattern = self._freedom.most_cost, b""
        reached: dict[tuple[int, int], tuple[int, bytes | None]] = {}
        while queue and order < _MOST_STEPS:
            estimate, _, cost, index, column, start, pattern, trail = heapq.heappop(queue)
            if estimate > limit:
                break
            if cost > reached.get((index, column), (cost,))[0]:
                continue
            if index == len(self._slots) and self._may_end(column):
                if best and pattern != best_pattern:
                    return best._replace(is_one_of_two=True)
                best = best or Fit(cost, _pieces(trail), start, column, False)
                limit, best_pattern = cost, pattern
                continue
            for price, piece in self._steps(index, column, trail):
                after = index + (piece.atom is not None)
                new_cost, place = cost + price, (after, column + len(piece.text))
                estimate = new_cost + self._ahead[after]
                first_cost, first_pattern = reached.get(place, (limit + 1, None))
                if estimate > limit or new_cost > first_cost:
                    continue
                # A second way to a place is followed only if it is cheaper, or as cheap and spells another pattern.
                spelt = pattern + (self._slots[index].atom.text if piece.is_kept else piece.text)
                if new_cost == first_cost and first_pattern in (None, spelt):
                    continue
                reached[place] = new_cost, spelt if new_cost < first_cost else None
                order += 1
                heapq.heappush(queue, (estimate, order, new_cost, *place, start, spelt, (piece, trail)))
        return best if order < _MOST_STEPS else None

    def _starts(self) -> list[int]:
        if self._freedom.whole_line:
            return sorted({0, len(self._line) - len(self._line.lstrip(b" "))})
        starts = sorted({*self._token_ends, *self._ends_before(0)})
        if not self._freedom.starts_line:
            return starts
        first = self._texts[0] or b""
        later = [start for start in starts if start in self._token_ends and self._line.startswith(first, start)]
        return sorted({self._indentation, *later})

    def _may_end(self, column: int) -> bool:
        if self._freedom.whole_line or self._freedom.ends_line:
            return not self._line[column:].strip(b" ")
        return True

    def _ends_before(self, index: int) -> list[int]:
        """The columns at which the atom with this index may begin, and so at which a regex before it may end."""
        if index not in self._ends:
            columns = {*self._part_starts, len(self._line)}
            if index < len(self._slots) and (text := self._texts[index]):
                found = self._line.find(text)
                while found >= 0:
                    columns.add(found)
                    found = self._line.find(text, found + 1)
            self._ends[index] = sorted(columns)
        return self._ends[index]

    def _steps(self, index: int, column: int, trail: _Trail) -> Iterator[tuple[int, Piece]]:
        slots = self._slots
        if index < len(slots):
            yield from self._matches(index, column)
        # Words are changed whole, but for the part of one that a block does not cover.
        follows_block = trail is not None and trail[0].is_kept and slots[index - 1].atom.block is not None
        if column not in self._token_ends and column < len(self._line) and not follows_block:
            return
        if index < len(slots):
            yield from self._replacements(index, column)
            # To drop the first words of a check, where the line has others, would leave those unchecked.
            is_first = column > self._first_word and not _has_text(trail)
            if not is_first and (price := self._price_to_drop(slots[index], column)):
                yield price, Piece(index, b"", False)
        if column < len(self._line) and (index > 0 or self._freedom.whole_line):
            word = WORD.match(self._printed, column)
            token = word[0] if word else self._printed[column : column + 1]
            yield _ADD_WORD if word else _BLANK if token == b" " else _MARK, Piece(None, token, False)

    def _matches(self, index: int, column: int) -> Iterator[tuple[int, Piece]]:
        slot, text = self._slots[index], self._texts[index]
        if text is not None:
            if self._line.startswith(text, column):
                yield 0, Piece(index, self._printed[column : column + len(text)], True)
            return
        matches = _whole_matcher(slot.regex, self._freedom.ignores_case)
        for end in self._ends_before(index + 1):
            if end >= column and matches(self._line, column, end):
                matched = self._printed[column:end]
                yield _stretch(slot.was, matched, self._printed), Piece(index, matched, True)

    def _replacements(self, index: int, column: int) -> Iterator[tuple[int, Piece]]:
        slot, word = self._slots[index], WORD.match(self._printed, column)
        block = slot.atom.block
        is_use = block is not None and not block.defines and self._may_go(slot, column)
        if not word or not (slot.atom.is_word or is_use):
            return
        ends = [word.end()]
        if index + 1 < len(self._slots) and self._slots[index + 1].atom.block:
            ends += [end for end in self._part_starts if column < end < word.end()]
        for end in ends:
            text = self._printed[column:end]
            if block:
                yield _REPLACE_USE if block.uses else _REPLACE_REGEX, Piece(index, text, False)
            elif WORD.fullmatch(text):
                # `add i32` becomes `add nuw i32` rather than `nuw i32`, which would match as well.
                leaves_its_word = index == 0 and _has_value(self._printed[:column], slot.atom.text)
                yield _price_to_replace(slot.atom.text, text) + _MARK * leaves_its_word, Piece(index, text, False)

    def _price_to_drop(self, slot: PlacedAtom, column: int) -> int | None:
        atom = slot.atom
        if not atom.block:
            return _DROP_WORD if atom.is_word else _BLANK if atom.text == b" " else _MARK
        if slot.regex.startswith(b"^") or slot.regex.endswith(b"$") or not self._may_go(slot, column):
            return None
        return _DROP_BLOCK if atom.block.uses or atom.block.defines else _REPLACE_REGEX - _ADD_WORD

    def _may_go(self, slot: PlacedAtom, column: int) -> bool:
        """A variable stays as long as the rest of the line has its value."""
        block = slot.atom.block
        if not block or not self._freedom.may_change_blocks:
            return False
        if not block.uses and not block.defines:
            return True
        value = slot.text or slot.was
        if value is None:
            return False
        start = 0 if block.defines else column
        is_plain_number = value.isdigit() and not self._line.count(b"%" + value, start)
        return is_plain_number or not _has_value(self._printed, value, start)


@lru_cache(maxsize=512)
def _has_value(line: bytes, value: bytes, start: int = 0) -> bool:
    return re.compile(rb"(?<!\w)%s(?![\w.])" % re.escape(value)).search(line, start) is not None


def _has_text(trail: _Trail) -> bool:
    while trail and not trail[0].text.strip():
        trail = trail[1]
    return trail is not None


def _price_to_replace(word: bytes, other: bytes) -> int:
    if is_number(word) != is_number(other):
        return OTHER_SORT
    return VARIANT if not is_number(word) and are_variants(word, other) else OTHER_WORD


@lru_cache(maxsize=4096)
def _stretch(was: bytes | None, text: bytes, line: bytes) -> int:
    """With the old output in hand, a wildcard should neither swallow the words that are new, nor leave its own."""
    if was is None or without_serial_numbers(was) == without_serial_numbers(text):
        return 0
    has_left = was not in text and _has_value(line, was)
    return _MARK + _STRETCH * (abs(len(text.split()) - len(was.split())) + has_left)


def _pieces(trail: _Trail) -> tuple[Piece, ...]:
    pieces = []
    while trail:
        piece, trail = trail
        pieces.append(piece)
    return tuple(reversed(pieces))


@lru_cache(maxsize=512)
def _whole_matcher(regex: bytes, ignores_case: bool) -> Callable[[bytes, int, int], object]:
    """Says whether the regex matches exactly a range of a line."""
    if not regex:
        return lambda line, start, end: start == end
    from_start = regex.startswith(b"^")
    to_end = regex.endswith(b"$") and not regex.endswith(b"\\$")
    quick = as_re.compiled(parse_regex(regex, ignores_case))
    anchored = parse_regex(b"^(%s)$" % regex, ignores_case)

    def matches(line: bytes, start: int, end: int) -> object:
        if (from_start and start > 0) or (to_end and end < len(line)):
            return False
        return quick.fullmatch(line, start, end) if quick else bitset.search(anchored, line, line, start, end)

    return matches
