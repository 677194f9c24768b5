"""Applies the filters to the body of a machine function, once its registers have their names."""

import re
from collections.abc import Iterator, Sequence

from litcheck_update.generators.text import filter_verdicts
from litcheck_update.kinds.mir.placement import BLOCK_LINE
from litcheck_update.testfile.options import UpdateOptions

GAP = "\0"
"""A line that stands for those that were dropped."""

_VARIABLE = re.compile(r"\[\[(\w+)(?::%\[0-9\]\+)?\]\]")


def filtered(lines: Sequence[str], options: UpdateOptions) -> Iterator[str]:
    """The labels of blocks stay. A register whose definition is dropped is defined where it first shows."""
    defined: set[str] = set()

    def variable(found: re.Match[str]) -> str:
        is_first = found[1] not in defined
        defined.add(found[1])
        return f"[[{found[1]}:%[0-9]+]]" if is_first else found[0]

    in_gap = False
    for line, is_kept in zip(lines, filter_verdicts(lines, options), strict=False):
        # An empty line can be checked only after the line before it.
        if BLOCK_LINE.fullmatch(line) or (is_kept and (line.strip() or not in_gap)):
            yield from [GAP] * in_gap
            yield _VARIABLE.sub(variable, line)
            in_gap = False
        else:
            in_gap = True
