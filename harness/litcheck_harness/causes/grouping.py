"""Sorts differences into groups, and puts the groups that explain most first. `run` and `review` both use it.

Take three functions, where A to D are differences:

    f: A        g: A B C        h: A D

B and C never come apart, so to judge one is to judge both. The groups are A (f, g, h), D (h) and B with C (g).
A alone accounts for f. D then completes h, and B with C completes g.
"""

import hashlib
import heapq
from collections import defaultdict
from collections.abc import Collection, Hashable, Iterable, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from litcheck_harness.causes.difference import Difference

ID_LENGTH = 6
_COMMON = 3
"""A difference of this many functions keeps its own name, so that no rare one can hide in its group."""
_LEAST_POOL = 3
"""Fewer rare differences than this are easier to read one by one than under a wider name."""


class Cause(NamedTuple):
    """What a group is about."""

    id: str
    names: tuple[str, ...]
    """More than one where they occur in just the same functions."""
    differences: frozenset[Difference]
    """All that go by those names."""
    is_noise: bool
    is_regression: bool

    @property
    def summary(self) -> str:
        return "; ".join(self.names)


class _Heading(NamedTuple):
    name: str
    is_noise: bool
    is_regression: bool


def causes_of(functions: Iterable[Collection[Difference]]) -> list[Cause]:
    """Takes the differences of each function. Every difference is in exactly one cause."""
    places: dict[Difference, set[int]] = defaultdict(set)
    for position, differences in enumerate(functions):
        for difference in differences:
            places[difference].add(position)

    under_heading = _pooled(places)
    together: dict[Hashable, list[_Heading]] = defaultdict(list)
    for heading in sorted(under_heading):
        if heading.is_noise or heading.is_regression:
            together[heading].append(heading)
        else:
            where = frozenset().union(*(places[difference] for difference in under_heading[heading]))
            together[where].append(heading)

    by_digest = {_digest(headings): headings for headings in together.values()}
    causes = []
    for digest, short in _shortened(by_digest).items():
        headings = by_digest[digest]
        names = tuple(heading.name for heading in headings)
        members = frozenset().union(*(under_heading[heading] for heading in headings))
        causes.append(Cause(short, names, members, headings[0].is_noise, headings[0].is_regression))
    return causes


def _pooled(places: Mapping[Difference, Collection[int]]) -> dict[_Heading, set[Difference]]:
    rare: dict[str, set[Difference]] = defaultdict(set)
    for difference, functions in places.items():
        if difference.general and len(functions) < _COMMON:
            rare[difference.general].add(difference)
    found: dict[_Heading, set[Difference]] = defaultdict(set)
    for difference in places:
        pool = rare[difference.general]
        is_pooled = difference.is_regression or (difference in pool and len(pool) >= _LEAST_POOL)
        name = difference.general if is_pooled and difference.general else difference.name
        found[_Heading(name, difference.is_noise, difference.is_regression)].add(difference)
    return found


def _digest(headings: Sequence[_Heading]) -> str:
    return hashlib.sha256(ascii([tuple(heading) for heading in headings]).encode()).hexdigest()


def _shortened(digests: Iterable[str]) -> dict[str, str]:
    """As git does it: longer where two begin alike."""
    ordered = sorted(digests)
    lengths = dict.fromkeys(ordered, ID_LENGTH)
    for first, second in pairwise(ordered):
        needed = next(at + 1 for at, digit in enumerate(first) if digit != second[at])
        lengths[first] = max(lengths[first], needed)
        lengths[second] = max(lengths[second], needed)
    return {digest: digest[:length] for digest, length in lengths.items()}


def by_coverage(groups: Sequence[Collection[Hashable]]) -> list[tuple[int, int]]:
    """Takes the functions of each group. Gives each group's position, in the order in which to read them, and how
    many functions are then fully accounted for.

    The next group is the one that brings most functions near to that. A function with one group left counts 1 for it,
    one with two left counts 1/4 for each, and so on. Of equals, the earlier one is taken.
    """
    unread: dict[Hashable, set[int]] = defaultdict(set)
    for position, functions in enumerate(groups):
        for function in functions:
            unread[function].add(position)
    scores = [sum(_weight(len(unread[function])) for function in functions) for functions in groups]
    queue = [(-score, position) for position, score in enumerate(scores)]
    heapq.heapify(queue)

    covered_after: dict[int, int] = {}
    covered = 0
    while queue:
        _, best = heapq.heappop(queue)
        # Scores only rise, so the first entry of a group to come up is its latest.
        if best in covered_after:
            continue
        raised = set()
        for function in groups[best]:
            left = unread[function]
            left.remove(best)
            covered += not left
            gain = _weight(len(left)) - _weight(len(left) + 1) if left else 0
            for position in left:
                scores[position] += gain
            raised |= left
        for position in raised:
            heapq.heappush(queue, (-scores[position], position))
        covered_after[best] = covered
    return list(covered_after.items())


def _weight(groups_left: int) -> int:
    """A whole number, so that the order does not depend on how sums are rounded."""
    return 1_000_000 // groups_left**2
