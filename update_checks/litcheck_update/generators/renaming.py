"""Gives the variables of new checks the names that the old checks had, so that a small change makes a small diff.

Lines are paired as in patience diff. The steps are those of LLVM's script, since the names must come out the same.
"""

import re
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from litcheck_harness.causes.diff import longest_rising

_NAME_VARIABLE = re.compile(r"\[\[(\w+)(?::(?:\.\*|\[[^]]+\]\+))?\]\]")
HOLE = "\0"
_LINES_COMPARED = 200_000
"""A long, repetitive function with many changes takes quadratic time. Past this much, lines are paired in one pass."""
_LOOKAHEAD = 20

_Pair = tuple[int, int]
_Gap = tuple[range, range]


class Shape(NamedTuple):
    text: str
    """The line, with HOLE for each variable."""
    names: Sequence[str]


def shape_of(check: str, variable: re.Pattern[str]) -> Shape:
    """`variable` has one group, for the name."""
    pieces = variable.split(check)
    return Shape(HOLE.join(pieces[::2]), pieces[1::2])


class _Group:
    def __init__(self) -> None:
        self.pairs: list[_Pair] = []
        self.demands: dict[str, str] = {}
        self.targets: set[str] = set()

    def fits(self, demands: dict[str, str]) -> bool:
        for new, old in demands.items():
            held = self.demands.get(new)
            if held != old and (held is not None or old in self.targets):
                return False
        return True


def same_but_for_names(old: Sequence[Shape], new: Sequence[Shape], is_fixed: Callable[[str], bool]) -> dict[str, str]:
    """The old name of each variable, if the lines differ in nothing else. Otherwise empty."""
    if [line.text for line in old] != [line.text for line in new]:
        return {}
    pairs = {
        pair for before, after in zip(old, new, strict=True) for pair in zip(after.names, before.names, strict=True)
    }
    names = dict(pairs)
    if len(set(names.values())) < len(pairs) or any(is_fixed(a) or is_fixed(b) for a, b in pairs if a != b):
        return {}
    return names


def final_names(old: Sequence[Shape], new: Sequence[Shape], is_fixed: Callable[[str], bool]) -> dict[str, str]:
    """For each name of the new lines. A fixed name stays with its owner."""
    opened = dict.fromkeys(name for line in new for name in line.names)
    taken = {name for name in {*opened, *(name for line in old for name in line.names)} if is_fixed(name)}
    settled = {name: name for name in opened if name in taken}
    gaps: list[_Gap] = [(range(len(old)), range(len(new)))]
    allowance = _LINES_COMPARED + 4 * (len(old) + len(new))
    while gaps and len(settled) < len(opened):
        old_range, new_range = gaps.pop()
        allowance -= len(old_range) + len(new_range)
        if allowance < 0:
            _settle_in_step(
                old[old_range.start : old_range.stop], new[new_range.start : new_range.stop], settled, taken
            )
            continue
        candidates = _candidates(
            ((old[i].text, *[name if name in taken else None for name in old[i].names]) for i in old_range),
            ((new[i].text, *map(settled.get, new[i].names)) for i in new_range),
            (old_range, new_range),
        )
        chain = [candidates[position] for position in longest_rising([pair[1] for pair in candidates])]
        if group := _best_group(chain, old, new, settled):
            settled.update(group.demands)
            taken.update(group.targets)
            gaps += reversed(_gaps_between(group.pairs, old_range, new_range))
    displaced = [name for name in opened if name not in settled and name in taken]
    settled.update({name: name for name in opened if name not in settled and name not in taken})
    taken.update(settled.values())
    next_free: dict[tuple[str, int], int] = {}
    for name in displaced:
        settled[name] = _next_name(name, lambda candidate: candidate in taken or is_fixed(candidate), next_free)
        taken.add(settled[name])
    return settled


def _settle_in_step(old: Sequence[Shape], new: Sequence[Shape], settled: dict[str, str], taken: set[str]) -> None:
    position = 0
    for line in new:
        nearby = range(position, min(position + _LOOKAHEAD, len(old)))
        twin = next((i for i in nearby if old[i].text == line.text), None)
        # A twin further on may be a later line's, with this line inserted; a name that both have decides.
        if twin is None or (twin > position and set(map(settled.get, line.names)).isdisjoint(old[twin].names)):
            continue
        position = twin + 1
        for name, old_name in zip(line.names, old[twin].names, strict=False):
            if name not in settled and old_name not in taken:
                settled[name] = old_name
                taken.add(old_name)


def _next_name(name: str, is_taken: Callable[[str], bool], next_free: dict[tuple[str, int], int]) -> str:
    base = name.rstrip("0123456789")
    number = int(name[len(base) :] or 1)
    passed = []
    while is_taken(f"{base}{number}"):
        passed.append(number)
        number = next_free.get((base, number), number + 1)
    # Remembering the jump keeps a long run of taken numbers from being walked for every name.
    next_free.update({(base, earlier): number for earlier in passed})
    return f"{base}{number}"


def _candidates(old_keys: Iterable[object], new_keys: Iterable[object], gap: _Gap) -> list[_Pair]:
    sides: dict[object, tuple[list[int], list[int]]] = {}
    for position, key in zip(gap[0], old_keys, strict=True):
        sides.setdefault(key, ([], []))[0].append(position)
    for position, key in zip(gap[1], new_keys, strict=True):
        if key in sides:
            sides[key][1].append(position)
    pairs: list[_Pair] = []
    for olds, news in sorted(sides.values(), key=lambda lines: len(lines[0]) * len(lines[1])):
        if len(pairs) + len(olds) * len(news) > 2 * (len(gap[0]) + len(gap[1])):
            break
        pairs += [(first, second) for first in olds for second in news]
    return sorted(pairs, key=lambda pair: (pair[0], -pair[1]))


def _best_group(
    chain: Sequence[_Pair], old: Sequence[Shape], new: Sequence[Shape], settled: dict[str, str]
) -> _Group | None:
    groups: list[_Group] = []
    for pair in chain:
        wanted = {(n, o) for o, n in zip(old[pair[0]].names, new[pair[1]].names, strict=False) if n not in settled}
        demands = dict(wanted)
        if len(set(demands.values())) < len(wanted):
            continue
        group = max((g for g in groups if g.fits(demands)), key=lambda g: len(g.pairs), default=None)
        if group is None:
            groups.append(group := _Group())
        group.pairs.append(pair)
        group.demands.update(demands)
        group.targets.update(demands.values())
    return max(groups, key=lambda group: len(group.pairs), default=None)


def _gaps_between(pairs: Sequence[_Pair], old_range: range, new_range: range) -> list[_Gap]:
    starts = [(old_range.start - 1, new_range.start - 1), *pairs]
    ends = [*pairs, (old_range.stop, new_range.stop)]
    return [
        (range(start[0] + 1, end[0]), range(start[1] + 1, end[1]))
        for start, end in zip(starts, ends, strict=True)
        if end[0] - start[0] > 1 and end[1] - start[1] > 1
    ]


def pattern_for_name(name: str) -> str:
    """One for names like this, which cannot reach into what stands beside it."""
    return "[0-9a-z_]+" if re.fullmatch("[0-9a-z_]+", name) else "[0-9a-zA-Z_$.-]+"


def with_old_names(checks: Sequence[str], old: Sequence[str], is_forbidden: Callable[[str], bool]) -> list[str]:
    """For checks whose variables have such patterns."""
    new_shapes = [shape_of(check.strip(), _NAME_VARIABLE) for check in checks]
    old_shapes = [shape_of(check, _NAME_VARIABLE) for check in old]
    names = same_but_for_names(old_shapes, new_shapes, is_forbidden)
    if not names:
        names = final_names(old_shapes, new_shapes, is_forbidden)

    def renamed(variable: re.Match[str]) -> str:
        return variable[0].replace(variable[1], names[variable[1]], 1)

    return [_NAME_VARIABLE.sub(renamed, check) for check in checks]
