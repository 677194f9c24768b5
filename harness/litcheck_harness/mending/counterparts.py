"""Follows each line of the old output to the line that it became."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from typing import NamedTuple

from litcheck_harness.causes.diff import Hunk, common_lines
from litcheck_harness.mending.words import WORD, without_serial_numbers

_FARTHEST_MOVE = 80
_LEAST_LIKENESS = 0.45
_BAND = 40
"""How far a rewritten line may be from the diagonal of its hunk."""


class _Chain(NamedTuple):
    score: float
    last: tuple[int, int]
    before: "_Chain | None"


def counterparts(old: Sequence[bytes], new: Sequence[bytes]) -> dict[int, int]:
    """Equal lines are paired first, then those that are numbered anew, then those that moved, then similar ones."""
    old, new = [line.strip() for line in old], [line.strip() for line in new]
    old_keys, new_keys = list(map(without_serial_numbers, old)), list(map(without_serial_numbers, new))
    pairs = dict(common_lines(old_keys, new_keys))
    gaps = list(_gaps(pairs, len(old), len(new)))
    _prefer_equal_lines(pairs, old, new)
    _add_moves(pairs, old, new)
    _add_moves(pairs, old_keys, new_keys)
    taken = set(pairs.values())
    for gone, come in gaps:
        left = [line for line in gone if line not in pairs]
        right = [line for line in come if line not in taken]
        for was, now in _similar_lines([old_keys[line] for line in left], [new_keys[line] for line in right]):
            pairs[left[was]] = right[now]
    _add_replacements(pairs, old, new)
    return pairs


def likeness(line: bytes, other: bytes) -> float:
    """From 0 to 1. Words count as much as characters, for `mov` is not like `mul`."""
    from rapidfuzz.distance import Indel

    by_words = Indel.normalized_similarity(WORD.findall(line), WORD.findall(other))
    return (by_words + Indel.normalized_similarity(line, other)) / 2


def _gaps(pairs: dict[int, int], old_size: int, new_size: int) -> Iterator[Hunk]:
    left = right = 0
    for was, now in [*pairs.items(), (old_size, new_size)]:
        if was > left and now > right:
            yield Hunk(range(left, was), range(right, now))
        left, right = was + 1, now + 1


def _prefer_equal_lines(pairs: dict[int, int], old: Sequence[bytes], new: Sequence[bytes]) -> None:
    """Of `ld r1` and `ld r2`, the one that went is the one that is no longer there, not the second."""
    taken = set(pairs.values())
    for was, now in list(pairs.items()):
        if old[was] == new[now]:
            continue
        for step in (1, -1):
            if 0 <= now + step < len(new) and now + step not in taken and new[now + step] == old[was]:
                taken.remove(now)
                taken.add(now + step)
                pairs[was] = now + step
                break
            if 0 <= was + step < len(old) and was + step not in pairs and old[was + step] == new[now]:
                pairs[was + step] = pairs.pop(was)
                break


def _add_moves(pairs: dict[int, int], old: Sequence[Hashable], new: Sequence[Hashable]) -> None:
    taken = set(pairs.values())
    free: dict[Hashable, list[int]] = defaultdict(list)
    for line, text in enumerate(new):
        if line not in taken and text:
            free[text].append(line)
    expected = 0
    for line, text in enumerate(old):
        expected = pairs.get(line, expected)
        if line not in pairs and free.get(text):
            distance, nearest = min((abs(other - expected), other) for other in free[text])
            if distance <= _FARTHEST_MOVE:
                pairs[line] = nearest
                free[text].remove(nearest)


def _add_replacements(pairs: dict[int, int], old: Sequence[bytes], new: Sequence[bytes]) -> None:
    """One line between two that stay has become the one line that is between them now, however unlike it is."""
    taken = set(pairs.values())
    for was, now in list(pairs.items()):
        is_enclosed = pairs.get(was + 2) == now + 2 and was + 1 not in pairs and now + 1 not in taken
        if is_enclosed and old[was + 1] and new[now + 1]:
            pairs[was + 1] = now + 1


def _similar_lines(old: Sequence[bytes], new: Sequence[bytes]) -> list[tuple[int, int]]:
    """The pairs, in order, with the greatest sum of likeness."""
    scored = []
    for was, line in enumerate(old):
        middle = was * len(new) // len(old)
        for now in range(max(middle - _BAND, 0), min(middle + _BAND + 1, len(new))):
            score = likeness(line, new[now])
            if score >= _LEAST_LIKENESS:
                scored.append((was, -now, score))
    # For each new line, the best chain that ends on it. Within an old line the later new lines come first, so that
    # no chain has that old line twice.
    chains: dict[int, _Chain] = {}
    for was, negated, score in sorted(scored):
        now = -negated
        earlier = [chains[line] for line in range(max(now - 2 * _BAND, 0), now) if line in chains]
        before = max(earlier, key=_score, default=None)
        total = score * score + (before.score if before else 0)
        if now not in chains or total > chains[now].score:
            chains[now] = _Chain(total, (was, now), before)
    pairs = []
    chain = max(chains.values(), key=_score, default=None)
    while chain:
        pairs.append(chain.last)
        chain = chain.before
    return pairs


def _score(chain: _Chain) -> float:
    return chain.score
