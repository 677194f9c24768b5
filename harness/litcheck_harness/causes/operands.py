"""Tells a renamed value from another value, so that `sub %a, %b` turned into `sub %b, %a` is no noise.

Each value is numbered by what computes it. A register holds many values, so assembly has no such test.
"""

import re
from collections.abc import Collection, Hashable, Sequence
from typing import NamedTuple

from litcheck_harness.reading.language import VARIABLE

_VALUE = re.compile(rf"({VARIABLE}|(?<![\w.])%[\w.]+)")
_DEFINITION = re.compile(rf"%?(?:{VARIABLE}|%[\w.]+)\S* = ")
_SHARED_DEFINITION = re.compile(rf"(?:attributes #)?({VARIABLE}) = ((?:distinct )?[!{{].*)")
_NUMBERED = re.compile(r"(?:TMP|BB|VAL_|DBG|META|ATTR|GLOB|LOOP|TBAA|PROF|RNG|ACC_GRP|%)\d+")
_UNKNOWN = -1


class _Use(NamedTuple):
    shape: str
    operands: tuple[int, ...]


def rewired(old: Sequence[str], new: Sequence[str]) -> set[str]:
    """The lines, without their names, in which one unchanged value has taken the place of another."""
    if not any(_DEFINITION.match(line) or _is_heading(line) for line in old):
        return set()
    sides = [[_VALUE.split(line) for line in lines] for lines in (old, new)]
    old_names, new_names = ({_name(word) for parts in side for word in parts[1::2]} for side in sides)
    lasting = {name for name in old_names & new_names if not _NUMBERED.fullmatch(name)}
    numbers: dict[Hashable, int] = {}
    (old_uses, old_values), (new_uses, new_values) = (_numbered(side, lasting, numbers) for side in sides)
    unchanged = old_values & new_values
    gone, come = (
        {use.shape for use in uses if unchanged.issuperset(use.operands)}
        for uses in (old_uses - new_uses, new_uses - old_uses)
    )
    return gone & come


def redefined(old: Sequence[str], new: Sequence[str]) -> bool:
    """Whether metadata or attributes, which functions refer to by name, have kept that name and say something else."""
    before, after = (
        {found[1]: _VALUE.sub("", found[2]) for found in map(_SHARED_DEFINITION.match, side) if found}
        for side in (old, new)
    )
    return any(after.get(name, text) != text for name, text in before.items())


def _is_heading(line: str) -> bool:
    return line.endswith("{") and "@" in line and "(" in line


def _name(word: str) -> str:
    return word[2:-2].partition(":")[0] if word.startswith("[[") else word


def _numbered(
    lines: Sequence[list[str]], lasting: Collection[str], numbers: dict[Hashable, int]
) -> tuple[set[_Use], set[int]]:
    """Each line is split into text and values by turns. Gives its uses, and the numbers of all its values."""

    def number(key: Hashable) -> int:
        return numbers.setdefault(key, len(numbers))

    values: dict[str, int] = {}
    uses: set[_Use] = set()
    for parts in lines:
        names = [_name(word) for word in parts[1::2]]
        shape = "%_".join(parts[::2])
        defines = bool(names) and _DEFINITION.match(shape) is not None
        if not values and not defines and _is_heading(shape):
            values = {name: number(position) for position, name in enumerate(names)}
            continue
        for name in names[defines:]:
            # What no line above defines, such as a block or the input of a phi, is known only by its name.
            values.setdefault(name, number(name) if name in lasting else _UNKNOWN)
        use = _Use(shape, tuple(values[name] for name in names[defines:]))
        uses.add(use)
        if defines:
            values[names[0]] = number(use)
    return uses, set(values.values())
