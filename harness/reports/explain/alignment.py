"""Pairs the expected lines of a function with its actual lines, so that each variable keeps one value.

This is Myers' shortest edit script, in which every path carries the values that its pairs have given the variables.
Two instructions of one shape are then told apart by their operands, and a renamed value is no difference at all.
"""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

_MAX_EDITS_AT_ONCE = 300
"""After so many the search settles for its best path and goes on from there, which keeps the time linear."""

Values = Mapping[str, str]
Pair = tuple[int, int]


class Slot(NamedTuple):
    variable: str
    defines: bool


class Expected(NamedTuple):
    slots: Sequence[Slot]
    fits: Mapping[int, Sequence[str]]
    """The actual lines that have its shape, each with what it has in the slots."""


@dataclass(frozen=True)
class Alignment:
    pairs: list[Pair]
    values: Values


class _Trail(NamedTuple):
    pair: Pair
    earlier: "_Trail | None"


class _Path(NamedTuple):
    expected: int
    actual: int
    values: Values
    trail: _Trail | None
    length: int


def align(expected: Sequence[Expected], known: Values) -> Alignment:
    """`known` has the values of the variables that earlier functions defined."""
    best = _search(expected, known)
    if len(best.pairs) == sum(1 for line in expected if line.fits):
        return best
    # Of several like definitions, `alloca i32` say, only the later uses tell which is the new one.
    by_shape = _search([Expected((), dict.fromkeys(line.fits, ())) if line.slots else line for line in expected], {})
    if len(by_shape.pairs) <= len(best.pairs):
        return best
    other = _search(expected, {**dict(_votes_of_uses(expected, by_shape.pairs)), **known})
    return other if len(other.pairs) > len(best.pairs) else best


def _votes_of_uses(expected: Sequence[Expected], pairs: Sequence[Pair]) -> Iterator[tuple[str, str]]:
    votes = Counter(
        (slot.variable, value)
        for position, actual in pairs
        for slot, value in zip(expected[position].slots, expected[position].fits[actual], strict=True)
        if not slot.defines
    )
    variables, values = set(), set()
    for (variable, value), _ in votes.most_common():
        if variable not in variables and value not in values:
            variables.add(variable)
            values.add(value)
            yield variable, value


def _search(expected: Sequence[Expected], values: Values) -> Alignment:
    # Lines that fit nothing on the other side are differences whatever happens, so the search need not see them.
    positions = [position for position, line in enumerate(expected) if line.fits]
    actual = sorted(set().union(*{id(line.fits): line.fits for line in expected}.values()))

    def slide(path: _Path) -> _Path:
        x, y, bound, trail, length = path
        while x < len(positions) and y < len(actual):
            line = expected[positions[x]]
            found = line.fits.get(actual[y])
            new = None if found is None else _new_values(line.slots, found, bound)
            if new is None:
                break
            if new:
                bound = {**bound, **new} if bound is path.values else _updated(bound, new)
            x, y, trail, length = x + 1, y + 1, _Trail((positions[x], actual[y]), trail), length + 1
        return path if x == path.expected else _Path(x, y, bound, trail, length)

    def is_complete(path: _Path) -> bool:
        return path.expected == len(positions) and path.actual == len(actual)

    def progress(path: _Path) -> tuple[int, int, int]:
        # Among equals, the one that leaves both sides with the same number of lines.
        left = (len(positions) - path.expected) - (len(actual) - path.actual)
        return path.length, path.expected + path.actual, -abs(left)

    front, edits = [slide(_Path(0, 0, values, None, 0))], 0
    while not (done := next(filter(is_complete, front), None)):
        edits += 1
        if edits % _MAX_EDITS_AT_ONCE == 0:
            front = [max(front, key=progress)]
        by_diagonal: dict[int, _Path] = {}
        for x, y, bound, trail, length in front:
            for next_x, next_y in ((x + 1, y), (x, y + 1)):
                rival = by_diagonal.get(next_x - next_y)
                if next_x <= len(positions) and next_y <= len(actual) and (not rival or rival.expected < next_x):
                    by_diagonal[next_x - next_y] = _Path(next_x, next_y, bound, trail, length)
        front = [slide(path) for path in by_diagonal.values()]
    return Alignment(list(_unwound(done.trail))[::-1], done.values)


def _new_values(slots: Sequence[Slot], found: Sequence[str], bound: Values) -> dict[str, str] | None:
    """None if the line contradicts what is bound."""
    new: dict[str, str] = {}
    for (variable, defines), value in zip(slots, found, strict=True):
        held = bound.get(variable, new.get(variable))
        if held is None:
            # The definition has changed or gone. Its users then name the value, but cannot take another variable's.
            if not defines and value in bound.values():
                return None
            new[variable] = value
        elif held != value:
            return None
    return new


def _updated(own: Values, new: Values) -> Values:
    assert isinstance(own, dict)
    own.update(new)
    return own


def _unwound(trail: _Trail | None) -> Iterator[Pair]:
    while trail:
        yield trail.pair
        trail = trail.earlier
