"""Compares whole tests, in time that grows with their length and not with its square."""

from collections import Counter
from collections.abc import Hashable, Iterator, Sequence

from litcheck_harness.causes.diff import Hunk, hunks
from litcheck_update.writers.ordering import longest_rising

_CONTEXT = 3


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
    left = right = 0
    for gone, come in file_hunks(old, new):
        yield from zip(range(left, gone.start), range(right, come.start), strict=True)
        left, right = gone.stop, come.stop
    yield from zip(range(left, len(old)), range(right, len(new)), strict=True)


def unified(old: Sequence[str], new: Sequence[str], path: str) -> Iterator[str]:
    groups: list[list[Hunk]] = []
    for hunk in file_hunks(old, new):
        if groups and hunk.gone.start - groups[-1][-1].gone.stop <= 2 * _CONTEXT:
            groups[-1].append(hunk)
        else:
            groups.append([hunk])
    yield from (f"--- {path}", f"+++ {path}") if groups else ()
    for group in groups:
        above, below = min(_CONTEXT, group[0].gone.start), min(_CONTEXT, len(old) - group[-1].gone.stop)
        before, after = (range(a.start - above, z.stop + below) for a, z in zip(group[0], group[-1], strict=True))
        yield f"@@ -{before.start + bool(before)},{len(before)} +{after.start + bool(after)},{len(after)} @@"
        at = before.start
        for gone, come in group:
            yield from (f" {line}" for line in old[at : gone.start])
            yield from (f"-{old[position]}" for position in gone)
            yield from (f"+{new[position]}" for position in come)
            at = gone.stop
        yield from (f" {line}" for line in old[at : before.stop])


def _shifted(span: range, by: int) -> range:
    return range(span.start + by, span.stop + by)
