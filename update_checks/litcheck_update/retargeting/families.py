"""What the prefixes of AMDGPU tests say about processors: `GFX89`, `GFX10PLUS`, `GFX90A`, `SICI`, `PREGFX12`."""

import re
from collections.abc import Collection, Iterator
from typing import NamedTuple

from litcheck_harness.targets.processors import canonical, generation

_ISLANDS = {"SI": 6, "CI": 7, "VI": 8}
_GENERATION = r"[6-9]|1[0-9]"
_FAMILY = re.compile(
    r"(?:(?P<before>PRE)|(?P<other>NOT?))?(?:(?<=[A-Z])[-_](?=GFX))??"
    r"(?:GFX(?P<digits>1[0-2](?=(?:32|64)(?!\d))|\d+(?:[AC](?=PLUS|[^A-Z]|$))?(?:_\d+)*)"
    r"|(?<![A-Z])(?P<islands>(?:SI|CI|VI)+)(?=PLUS|[^A-Z]|$))(?P<plus>[-_]?PLUS)?",
    re.IGNORECASE,
)
_OWN_NAMES = ("gfx908", "gfx90a", "gfx94", "gfx95", "gfx125")
"""They differ so much from their generation that tests do not call them after it."""

Rank = tuple[int, str]
"""A generation, and the digits after it. Fewer digits stand for more processors."""


class Family(NamedTuple):
    """The part of a prefix that names processors."""

    start: int
    end: int
    members: tuple[Rank, ...]
    relation: str
    """`before`, `other`, `plus`, or nothing for just the members."""

    def has(self, cpu: str) -> bool:
        own = rank(cpu)
        is_member = any(own[0] == major and own[1].startswith(rest) for major, rest in self.members)
        first = min(self.members)
        return {"before": own < first, "other": not is_member, "plus": own >= first}.get(self.relation, is_member)

    @property
    def is_one_processor(self) -> bool:
        return len(self.members[0][1]) == 2


def rank(cpu: str) -> Rank:
    """Without a processor, amdgcn compiles for the first generation."""
    major = generation(cpu)
    return (major, canonical(cpu).removeprefix(f"gfx{major}")) if major else (6, "")


def family_in(prefix: str, cpu: str) -> Family | None:
    """`cpu` is that of a line with the prefix. It tells gfx1011 from GFX10 and GFX11, and gfx1032 from wave32."""
    found = _FAMILY.search(prefix)
    if not found:
        return None
    relation = next((name for name in ("before", "other", "plus") if found[name]), "")
    start = found.start() + (prefix[found.start()] in "-_")
    if found["islands"]:
        members = [(_ISLANDS[name], "") for name in re.findall("..", found["islands"].upper())]
    elif generation(cpu) and (at := prefix.lower().find(canonical(cpu))) >= 0:
        return Family(start, max(found.end(), at + len(canonical(cpu))), (rank(cpu),), relation)
    else:
        members = list(_members(found["digits"].lower()))
    return Family(start, found.end(), tuple(members), relation) if members else None


def _members(digits: str) -> Iterator[Rank]:
    for part in re.sub(r"^(1\d)_([0-5])$", r"\1\2", digits).split("_"):
        majors = re.findall(_GENERATION, part)
        if "".join(majors) == part and majors == sorted(set(majors), key=int):
            yield from ((int(major), "") for major in majors)
        elif majors and part.startswith(majors[0]):
            yield int(majors[0]), part.removeprefix(majors[0])


def names_for_one(cpu: str, others: Collection[str]) -> list[str]:
    """The generation's name will do for the first processor of it in a test."""
    major = rank(cpu)[0]
    is_first = all(rank(other)[0] != major for other in others) and not canonical(cpu).startswith(_OWN_NAMES)
    return [*([f"GFX{major}"] if is_first else []), cpu.upper()]


def names_for_several(cpus: Collection[str], others: Collection[str], *, islands: bool) -> Iterator[str]:
    """Names that hold for these processors and for none of the others. With `islands`, the test says VI for GFX8."""
    majors = sorted({rank(cpu)[0] for cpu in cpus})
    numbers = list(map(str, majors))
    names = []
    if islands and majors[-1] <= max(_ISLANDS.values()):
        names.append("".join(name for name, major in _ISLANDS.items() if major in majors))
    if len(majors) > 1 and majors[-1] >= 11:
        names.append(f"GFX{majors[0]}PLUS")
    # GFX1011 would read as a processor.
    names.append("GFX" + ("_" if majors[0] >= 10 else "").join(numbers))
    ordered = [canonical(cpu).upper() for cpu in sorted(cpus, key=rank) if generation(cpu)]
    if len(ordered) == len(cpus):
        if len(set(ordered)) > 1:
            stems = {name[:-1] for name in ordered}
            names += [*(stems if len(stems) == 1 and majors[0] >= 10 else ()), f"{ordered[0]}PLUS"]
        names.append("GFX" + "_".join(dict.fromkeys(name.removeprefix("GFX") for name in ordered)))
    for name in names:
        family = family_in(name, "")
        if family and all(map(family.has, cpus)) and not any(map(family.has, others)):
            yield name
