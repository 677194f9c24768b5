"""Sorts differences into groups, and puts the groups that explain most first. `run` and `review` both use it.

Take three functions, where A to D are differences:

    f: A        g: A B C        h: A D

B and C never come apart, so to judge one is to judge both. The groups are A (f, g, h), D (h) and B with C (g).
A alone accounts for f. D then completes h, and B with C completes g.
"""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Collection, Hashable, Iterable, Mapping, Sequence
from functools import partial
from itertools import combinations, pairwise
from typing import NamedTuple

from litcheck_harness.causes.difference import Difference

ID_LENGTH = 6
_COMMON, _LEAST_SHARE = 10, 1 / 3
"""A difference of this many functions, or of this share of all under its wider name, keeps its own name. Otherwise a
rare one could hide among its examples."""
_LEAST_POOL = 3
"""Fewer rare differences than this are easier to read one by one than under a wider name."""
_ORDERED_WITH_CARE, _LARGEST_BUNDLE = 60, 4
"""More than a screen of groups are simply listed by size, which keeps the time linear."""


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
    totals: Counter[str] = Counter()
    for difference, functions in places.items():
        totals[difference.general] += len(functions)
    for difference, functions in places.items():
        is_common = len(functions) >= min(_COMMON, max(2, _LEAST_SHARE * totals[difference.general]))
        if difference.general and not is_common:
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

    Each step completes some function, by taking all the groups that it has left. It picks the one that completes most
    functions for each group that it takes. Of equals, the earlier groups come first.
    """
    own: dict[Hashable, set[int]] = defaultdict(set)
    for position, functions in enumerate(groups):
        for function in functions:
            own[function].add(position)
    waiting = Counter(frozenset(positions) for positions in own.values())
    order: list[tuple[int, int]] = []
    covered = 0
    while waiting and len(order) < _ORDERED_WITH_CARE:
        for position in sorted(max(waiting, key=partial(_gain, waiting))):
            for left in [left for left in waiting if position in left]:
                count = waiting.pop(left)
                waiting[left - {position}] += count
            covered += waiting.pop(frozenset(), 0)
            order.append((position, covered))

    completed_by: Counter[int] = Counter()
    for left, count in waiting.items():
        completed_by[max(left)] += count
    for position in sorted(set(range(len(groups))) - {position for position, _ in order}):
        covered += completed_by[position]
        order.append((position, covered))
    return order


def _gain(waiting: Counter[frozenset[int]], taken: frozenset[int]) -> tuple[float, int, int, int]:
    """How many functions these groups complete, for each group. Those that need just these count for any number."""
    completed = waiting[taken]
    if 1 < len(taken) <= _LARGEST_BUNDLE:
        for size in range(1, len(taken)):
            completed += sum(waiting[frozenset(part)] for part in combinations(taken, size))
    return completed / len(taken), -len(taken), -min(taken), -sum(taken)
