"""The parts that `split-file` makes of a test."""

import re
from collections.abc import Sequence

PART_SEPARATOR = re.compile(r"(?://|(?!//).)--- (\S.*)")


def parts_of(lines: Sequence[str]) -> dict[str, range]:
    """By its name, the lines of each, from 0."""
    starts = [(at, found[1].rstrip()) for at, line in enumerate(lines) if (found := PART_SEPARATOR.match(line))]
    ends = [*(at for at, _ in starts[1:]), len(lines)]
    return {name: range(at + 1, end) for (at, name), end in zip(starts, ends, strict=False)}


def only_part(lines: Sequence[str], name: str | None) -> Sequence[str]:
    """What a FileCheck reads that is given this part, or else the whole test. Each line keeps its number."""
    if name is None:
        return lines
    part = parts_of(lines).get(name, range(0))
    return [""] * part.start + list(lines[part.start : part.stop])
