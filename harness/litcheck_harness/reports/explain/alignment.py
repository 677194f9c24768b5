"""Pairs the expected lines of a function with its actual lines, so that each variable keeps one value.

This is Myers' shortest edit script, in which every path carries the values that its pairs have given the variables.
Two instructions of one shape are then told apart by their operands, and a renamed value is no difference at all.
"""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from litcheck_harness.reports.explain.bindings import Bindings, Slot, variable_named_after

_MAX_EDITS_AT_ONCE = 300
"""After so many the search settles for its best path and goes on from there, which keeps the time linear."""

Pair = tuple[int, int]


class Expected(NamedTuple):
    slots: Sequence[Slot]
    fits: Mapping[int, Sequence[str]]
    """The actual lines that have its shape, each with what it has in the slots. Lines of one shape share this."""


class Alignment(NamedTuple):
    pairs: list[Pair]
    values: Mapping[str, str]

    @property
    def score(self) -> int:
        """A value that kept its name counts too, but less than the lines that would differ if it had not."""
        return 2 * len(self.pairs) + sum(name == variable_named_after(value) for name, value in self.values.items())


class _Trail(NamedTuple):
    pair: Pair
    earlier: "_Trail | None"


class _Path(NamedTuple):
    expected: int
    actual: int
    bindings: Bindings
    trail: _Trail | None
    length: int


def align(expected: Sequence[Expected], known: Mapping[str, str]) -> Alignment:
    """`known` has the values of the variables that earlier functions defined.

    The search binds a variable at the first line that fits. Of several like definitions, `alloca i32` say, only their
    names or their later uses tell which is the new one, so it is also tried with each of those as a start.
    """
    first = _search(expected, known)
    if not any(line.slots for line in expected):
        return first
    by_shape = _search([Expected((), line.fits) for line in expected], {})
    guesses = [dict(_by_names(expected)), dict(_by_uses(expected, by_shape.pairs))]
    others = (_search(expected, guess | dict(known)) for guess in guesses if not guess.items() <= first.values.items())
    return max((first, *others), key=lambda alignment: alignment.score)


def _by_names(expected: Sequence[Expected]) -> Iterator[tuple[str, str]]:
    shapes = {id(line.fits): line.fits for line in expected}
    names = {
        (shape, position, variable_named_after(value)): value
        for shape, fits in shapes.items()
        for found in fits.values()
        for position, value in enumerate(found)
    }
    for line in expected:
        for position, slot in enumerate(line.slots):
            if value := names.get((id(line.fits), position, slot.variable)):
                yield slot.variable, value


def _by_uses(expected: Sequence[Expected], pairs: Sequence[Pair]) -> Iterator[tuple[str, str]]:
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


def _search(expected: Sequence[Expected], values: Mapping[str, str]) -> Alignment:
    # Lines that fit nothing on the other side are differences whatever happens, so the search need not see them.
    positions = [position for position, line in enumerate(expected) if line.fits]
    actual = sorted(set().union(*{id(line.fits): line.fits for line in expected}.values()))

    def slide(path: _Path) -> _Path:
        x, y, bindings, trail, length = path
        while x < len(positions) and y < len(actual):
            slots, fits = expected[positions[x]]
            new = bindings.needed_for(slots, fits[actual[y]]) if actual[y] in fits else None
            if new is None:
                break
            if new:
                bindings = bindings.copy() if bindings is path.bindings else bindings
                bindings.add(new)
            x, y, trail, length = x + 1, y + 1, _Trail((positions[x], actual[y]), trail), length + 1
        return path if x == path.expected else _Path(x, y, bindings, trail, length)

    def is_complete(path: _Path) -> bool:
        return path.expected == len(positions) and path.actual == len(actual)

    def progress(path: _Path) -> tuple[int, int, int]:
        # Among equals, the one that leaves both sides with the same number of lines.
        left = (len(positions) - path.expected) - (len(actual) - path.actual)
        return path.length, path.expected + path.actual, -abs(left)

    front, edits = [slide(_Path(0, 0, Bindings.of(values), None, 0))], 0
    while not (done := next(filter(is_complete, front), None)):
        edits += 1
        if edits % _MAX_EDITS_AT_ONCE == 0:
            front = [max(front, key=progress)]
        by_diagonal: dict[int, _Path] = {}
        for x, y, bindings, trail, length in front:
            for next_x, next_y in ((x + 1, y), (x, y + 1)):
                rival = by_diagonal.get(next_x - next_y)
                if next_x <= len(positions) and next_y <= len(actual) and (not rival or rival.expected < next_x):
                    by_diagonal[next_x - next_y] = _Path(next_x, next_y, bindings, trail, length)
        front = [slide(path) for path in by_diagonal.values()]
    return Alignment(list(_unwound(done.trail))[::-1], done.bindings.values)


def _unwound(trail: _Trail | None) -> Iterator[Pair]:
    while trail:
        yield trail.pair
        trail = trail.earlier
