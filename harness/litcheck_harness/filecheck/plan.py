"""Prepares a pattern for the flat engine. This runs for every check line, so it is written for speed."""

from collections.abc import Sequence
from typing import TypeAlias

from litcheck_harness.filecheck.blocks import Block
from litcheck_harness.filecheck.numeric.format import Format
from litcheck_harness.filecheck.regex.flat import FROM_LINE_START, TO_LINE_END
from litcheck_harness.filecheck.regex.nodes import UNBOUNDED, Run

Capture: TypeAlias = tuple[bytes, Format | None, int, int, int, int]
"""A name and a format; a literal, and how far before its end the value starts; one, and how far into it it ends."""
Plan: TypeAlias = tuple[bytes, tuple[Run, ...], int, tuple[Capture, ...]]
"""A `%` template for the literals, with a newline in place of each run; the runs; the anchors; the captures."""

_BLANKS = Run(b" ", 0, UNBOUNDED)
_MOST_BLOCKS = 1000  # Planning takes quadratic time.


def make_plan(pieces: Sequence[bytes], blocks: Sequence[Block], edges: bytes | None) -> Plan | None:
    """None if the pattern needs a general engine."""
    if len(blocks) > _MOST_BLOCKS:
        return None
    template = pieces[0].replace(b"%", b"%%")
    runs: tuple[Run, ...] = (_BLANKS,) if edges else ()
    captures: tuple[Capture, ...] = ()
    anchors = index = 0
    for block in blocks:
        index += 2
        if (shape := block.shape) is None:
            return None
        inner, inner_runs, inner_anchors, before, after = shape
        if inner_anchors:
            is_first, is_last = not template, index == len(pieces) - 1 and not pieces[index]
            if edges or inner_anchors & ~(is_first * FROM_LINE_START | is_last * TO_LINE_END):
                return None
            anchors |= inner_anchors
        if inner_runs:
            if block.defines:
                captures += ((block.defines, block.format, len(runs), before, len(runs) + len(inner_runs), after),)
            runs += inner_runs
        else:
            for capture in captures:
                if capture[0] == block.uses:
                    return None  # A back-reference.
        template += inner + pieces[index].replace(b"%", b"%%")
    if edges is None:
        return template, runs, anchors, captures
    if edges:
        return b"\n%s\n" % template, (*runs, _BLANKS), FROM_LINE_START | TO_LINE_END, captures
    return template, runs, FROM_LINE_START | TO_LINE_END, captures
