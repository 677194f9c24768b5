"""Names the differences between the old and the new lines of a function.

Lines are paired first. A pair may differ in its words (words.py), in what it reads (wiring.py) and in where it
stands (order.py). Lines without a partner are rewrites (rewrites.py).
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cache

from litcheck_harness.causes.difference import Difference
from litcheck_harness.causes.figures import spill_differences
from litcheck_harness.causes.flow import Flow
from litcheck_harness.causes.implicit import implicit_differences
from litcheck_harness.causes.listing import CodeLine, read_listings
from litcheck_harness.causes.order import order_differences
from litcheck_harness.causes.pairing import Pairing, by_text, by_value
from litcheck_harness.causes.rewrites import BLOCKS_REMOVED, rewrite_differences
from litcheck_harness.causes.wiring import name_differences, rewiring
from litcheck_harness.causes.words import (
    CONSTANTS_FOR_VALUES,
    OTHER_TYPES,
    UNCONDITIONAL,
    VALUES_FOR_CONSTANTS,
    line_differences,
)
from litcheck_harness.reading.language import Language

_FOLLOWS_FROM_FEWER_EDGES = {"phi loses operands", "removed: phi", "removed: br", "br loses !llvm.loop"}


def differences_between(old: Sequence[str], new: Sequence[str], language: Language) -> tuple[Difference, ...]:
    """At least one, unless the lines are the same. None of them is noise."""
    return differences_of(*read_listings(old, new, language))


def differences_of(old: Sequence[CodeLine], new: Sequence[CodeLine]) -> tuple[Difference, ...]:
    old_texts, new_texts = [line.text for line in old], [line.text for line in new]
    if old_texts == new_texts:
        return ()
    flows = Flow(old), Flow(new)
    found, is_rewired = _account(by_text(*flows))
    if is_rewired:
        # The names may have shifted, so that equal lines are not the same ones. The simpler account is taken.
        found = min(found, _account(by_value(*flows))[0], key=len)
    found.update(spill_differences(old_texts, new_texts))
    found.update(_block_headings(old, new))
    return tuple(sorted(found)) or (_what_else(old, new),)


def _account(pairing: Pairing) -> tuple[set[Difference], bool]:
    """The differences, and whether any is about names, order or what reads what."""
    of_lines = _edited_lines(pairing)
    wiring = {*order_differences(pairing), *name_differences(pairing), *implicit_differences(pairing)}
    superseded: set[int] = set()
    if wiring or not _is_in_place(pairing):
        operands, superseded = rewiring(pairing)
        wiring |= operands
    return wiring | _edits(pairing, of_lines, superseded), bool(wiring)


def _is_in_place(pairing: Pairing) -> bool:
    """Most changes leave each name where it was, and following their values would take most of the time."""
    old, new = pairing.old.lines, pairing.new.lines
    if not len(old) == len(new) == len(pairing.forward):
        return False
    return all(was is now or was.names == now.names for was, now in zip(old, new, strict=True))


def _edited_lines(pairing: Pairing) -> dict[int, set[Difference]]:
    """What differs in the words of each pair. A pair that turns out to be a part of a rewrite is parted."""
    found = {}
    of_lines = cache(line_differences)
    for old, new in list(pairing.forward.items()):
        before, after = pairing.old.lines[old], pairing.new.lines[new]
        if before.nameless == after.nameless:
            continue
        differences = of_lines(before, after)
        # `icmp eq i6 %t, 0` is not `icmp ugt i9 %a, 4` with three edits, if the `trunc` that gave `%t` is gone too.
        is_unlike = len(differences) > 1 and any(each.general.endswith(OTHER_TYPES) for each in differences)
        if is_unlike and set(pairing.old.producers(old)) - pairing.forward.keys():
            pairing.remove(old)
        else:
            found[old] = differences
    return found


def _edits(pairing: Pairing, of_lines: Mapping[int, set[Difference]], superseded: set[int]) -> set[Difference]:
    found = set(rewrite_differences(pairing, superseded))
    for old, differences in of_lines.items():
        found.update(_in_context(each, pairing, old, pairing.forward[old]) for each in differences)
    if UNCONDITIONAL in found or BLOCKS_REMOVED in found:
        found = {difference for difference in found if difference.name not in _FOLLOWS_FROM_FEWER_EDGES}
    for verb, side, unpaired in zip(("removed", "added"), (pairing.old, pairing.new), pairing.unpaired(), strict=True):
        if any(side.lines[at].role == "comment" for at in unpaired):
            found.add(Difference(f"{verb}: lines of comment"))
    return found


def _in_context(difference: Difference, pairing: Pairing, old: int, new: int) -> Difference:
    """Which instruction takes a folded value is beside the point."""
    if difference.general == CONSTANTS_FOR_VALUES and set(pairing.old.producers(old)) - pairing.forward.keys():
        return Difference("an instruction is folded to a constant")
    if difference.general == VALUES_FOR_CONSTANTS and set(pairing.new.producers(new)) - pairing.backward.keys():
        return Difference("a constant is now computed by an instruction")
    return difference


def _block_headings(old: Sequence[CodeLine], new: Sequence[CodeLine]) -> Iterator[Difference]:
    """In machine IR these follow from the blocks, and from the registers in use. Where those stay, they are news."""
    if _differ(old, new, "successors:") and not _differ(old, new, "bb."):
        yield Difference("a block has other successors, or other probabilities for them")
    if _differ(old, new, "liveins:") and _physical_registers(old) == _physical_registers(new):
        yield Difference("a block has other live-in registers")


def _differ(old: Sequence[CodeLine], new: Sequence[CodeLine], start: str) -> bool:
    before, after = ([line.text for line in lines if line.text.startswith(start)] for lines in (old, new))
    return before != after


def _physical_registers(lines: Sequence[CodeLine]) -> set[str]:
    return {name for line in lines if line.role == "instruction" for name in re.findall(r"\$\w+", line.text)}


def _what_else(old: Sequence[CodeLine], new: Sequence[CodeLine]) -> Difference:
    """These follow from any other difference, and so are named only where there is none."""
    if [line.nameless for line in old] == [line.nameless for line in new]:
        return Difference("values or labels have other names")
    return Difference("the same instructions, with other labels, .reg lines or comments on blocks")
