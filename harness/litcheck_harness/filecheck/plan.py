"""Prepares a pattern for the quick engines. This runs for every check line, so it is written for speed."""

from collections.abc import Sequence
from typing import TypeAlias

from litcheck_harness.filecheck.blocks import Block
from litcheck_harness.filecheck.number_format import Format
from litcheck_harness.filecheck.regex.branched import Echo, Gap
from litcheck_harness.filecheck.regex.flat import BRANCHED, FROM_LINE_START, TO_LINE_END
from litcheck_harness.filecheck.regex.nodes import UNBOUNDED, ByteRun

Capture: TypeAlias = tuple[bytes, Format | None, int, int, int, int]
"""A name and a format; a literal, and how far before its end the value starts; one, and how far into it it ends."""
Plan: TypeAlias = tuple[bytes, tuple[Gap, ...], int, tuple[Capture, ...]]
"""A `%` template for the literals, with a newline in place of each gap; the gaps; the traits; the captures."""

_BLANKS = ByteRun(b" ", 0, UNBOUNDED)
_MOST_BLOCKS = 1000  # Planning takes quadratic time.


def make_plan(pieces: Sequence[bytes], blocks: Sequence[Block], edges: bytes | None) -> Plan | None:
    """None if the pattern needs the general engine."""
    if len(blocks) > _MOST_BLOCKS:
        return None
    template = pieces[0].replace(b"%", b"%%")
    gaps: tuple[Gap, ...] = (_BLANKS,) if edges else ()
    captures: tuple[Capture, ...] = ()
    traits = index = 0
    for block in blocks:
        index += 2
        if (shape := block.shape) is None:
            return None
        inner, inner_gaps, inner_traits, before, after = shape
        if inner_traits:
            is_first, is_last = not template, index == len(pieces) - 1 and not pieces[index]
            if inner_traits & ~(BRANCHED | (not edges) * (is_first * FROM_LINE_START | is_last * TO_LINE_END)):
                return None
            traits |= inner_traits
        if inner_gaps:
            if block.defines:
                captures += ((block.defines, block.format, len(gaps), before, len(gaps) + len(inner_gaps), after),)
            gaps += inner_gaps
        else:
            for capture in captures:
                if capture[0] == block.uses:
                    if (echo := _echo(block, blocks, captures)) is None:
                        return None
                    inner, gaps, traits = b"\n", (*gaps, echo), traits | BRANCHED
                    break
        template += inner + pieces[index].replace(b"%", b"%%")
    if edges is None:
        return template, gaps, traits, captures
    if edges:
        return b"\n%s\n" % template, (*gaps, _BLANKS), traits | FROM_LINE_START | TO_LINE_END, captures
    return template, gaps, traits | FROM_LINE_START | TO_LINE_END, captures


def _echo(use: Block, blocks: Sequence[Block], captures: Sequence[Capture]) -> Echo | None:
    """For a back-reference. LLVM's has rules of its own for numbers, and for anchors in what it refers to."""
    for block in blocks:
        if block.defines == use.uses and (use.format or block.format or b"$" in block.regex or block.regex[:1] == b"^"):
            return None
    return next(Echo(*capture[2:]) for capture in reversed(captures) if capture[0] == use.uses)
