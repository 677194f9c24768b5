"""Where two sequences of lines or of words differ."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Hashable, Iterator, Sequence, Sized
from typing import NamedTuple

# rapidfuzz is imported where it is used: that takes longer than to explain most failures, which need no diff of words.


class Hunk(NamedTuple):
    gone: range
    come: range


def hunks(old: Sequence[Hashable], new: Sequence[Hashable]) -> list[Hunk]:
    """Those of a shortest edit. Between two of them, the sequences are equal."""
    from rapidfuzz.distance import Indel

    found: list[Hunk] = []
    old_at = new_at = 0
    for old_start, new_start, size in Indel.editops(old, new).as_matching_blocks():
        if old_start > old_at or new_start > new_at:
            found.append(Hunk(range(old_at, old_start), range(new_at, new_start)))
        old_at, new_at = old_start + size, new_start + size
    return found


def distance(old: Sequence[Hashable], new: Sequence[Hashable]) -> int:
    from rapidfuzz.distance import Indel

    return Indel.distance(old, new)


def file_hunks(old: Sequence[Hashable], new: Sequence[Hashable]) -> list[Hunk]:
    """Lines that each side has once, such as labels, cut the texts into pieces that are compared apart."""
    in_old, in_new = Counter(old), Counter(new)
    places = {line: at for at, line in enumerate(new) if in_new[line] == 1 == in_old[line]}
    pairs = [(at, places[line]) for at, line in enumerate(old) if line in places]
    cuts = [pairs[position] for position in longest_rising([at for _, at in pairs])]
    found, left, right = [], 0, 0
    for old_end, new_end in [*cuts, (len(old), len(new))]:
        if old[left:old_end] != new[right:new_end]:
            for gone, come in hunks(old[left:old_end], new[right:new_end]):
                found.append(Hunk(_shifted(gone, left), _shifted(come, right)))
        left, right = old_end + 1, new_end + 1
    return found


def common_lines(old: Sequence[Hashable], new: Sequence[Hashable]) -> Iterator[tuple[int, int]]:
    """The positions on both sides of each line that stays."""
    return _outside(file_hunks(old, new), old, new)


def longest_common(old: Sequence[Hashable], new: Sequence[Hashable]) -> Iterator[tuple[int, int]]:
    """The same for a shortest edit."""
    return _outside(hunks(old, new), old, new)


def _outside(places: Sequence[Hunk], old: Sized, new: Sized) -> Iterator[tuple[int, int]]:
    left = right = 0
    for gone, come in places:
        yield from zip(range(left, gone.start), range(right, come.start), strict=True)
        left, right = gone.stop, come.stop
    yield from zip(range(left, len(old)), range(right, len(new)), strict=True)


def longest_rising(values: Sequence[int]) -> list[int]:
    """The positions of a longest subsequence that rises strictly, found by patience sorting."""
    tops: list[int] = []
    top_values: list[int] = []
    previous = []
    for position, value in enumerate(values):
        pile = bisect_left(top_values, value)
        previous.append(tops[pile - 1] if pile else -1)
        tops[pile : pile + 1] = [position]
        top_values[pile : pile + 1] = [value]
    chain = []
    position = tops[-1] if tops else -1
    while position >= 0:
        chain.append(position)
        position = previous[position]
    return chain[::-1]


def _shifted(span: range, by: int) -> range:
    return range(span.start + by, span.stop + by)
