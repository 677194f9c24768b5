"""Where two sequences of lines or of words differ."""

from collections.abc import Hashable, Sequence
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
