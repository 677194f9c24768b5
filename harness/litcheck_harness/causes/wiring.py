"""What differs among the lines that a function has kept: the values that they read, and their names.

These are the differences that a diff without names would not show, and most miscompiles are among them. So each is
named apart, and does not vanish into a common change of the same function.
"""

import re
from collections import Counter
from collections.abc import Collection, Hashable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from litcheck_harness.causes.difference import Difference
from litcheck_harness.causes.flow import Flow, ReachingDefinition
from litcheck_harness.causes.listing import CodeLine, is_block, is_slot
from litcheck_harness.causes.pairing import Pairing
from litcheck_harness.causes.rewrites import OTHER_METADATA
from litcheck_harness.causes.words import PHI_EDGE, PHI_ORDER

_SHARED = re.compile(r"[#!]\d+$|\[\[(?:ATTR|META|DBG|LOOP|PROF|TBAA|RNG|ACC_GRP|GLOB|DIASSIGNID)\d+")
_CONSTANT_BRANCH = re.compile(r"br i1 (true|false),")
_LONGEST_CHAIN = 200


class Rewiring(NamedTuple):
    differences: set[Difference]
    superseded: set[int]
    """The removed lines that these differences tell of."""


def rewiring(pairing: Pairing) -> Rewiring:
    """None of these has a wider name: among many others, the one wrong operand would go unseen."""
    found = Rewiring(set(), set())
    for old, new in pairing.forward.items():
        before, after = pairing.old.origins[old], pairing.new.origins[new]
        operation = pairing.new.lines[new].operation.replace("call @", "@")
        if len(before) != len(after):
            found.differences.update(_of_remaining_operands(pairing, old, new))
            continue
        wrong = _wrong_operands(pairing, old, new)
        if wrong and _has_the_same_edges(pairing, old, new):
            found.differences.add(PHI_ORDER)
            continue
        if wrong and Counter(pairing.in_new(origin) for origin in before) == Counter(after):
            found.differences.add(Difference(f"operands of {operation} swapped"))
            continue
        for at in wrong:
            source, target = before[at].line, after[at].line
            if _is_label(pairing.new, new, after[at]):
                found.differences.add(_of_block(operation))
            elif source is not None and source not in pairing.forward:
                gone = pairing.old.lines[source].operation
                other = "another input" if target is None else f"an existing {pairing.new.lines[target].operation}"
                found.differences.add(Difference(f"{gone} is replaced by {other}"))
                found.superseded.add(source)
            else:
                found.differences.add(Difference(f"{operation} reads another value than before"))
    return found


def _of_remaining_operands(pairing: Pairing, old: int, new: int) -> Iterator[Difference]:
    """The line gained or lost operands, and has a difference for that. The others should be as they were."""
    before, after = pairing.old.origins[old], pairing.new.origins[new]
    line = pairing.old.lines[old]
    if (constant := _CONSTANT_BRANCH.match(line.code)) and len(before) > 1 and after:
        untaken = before[1] if constant[1] == "true" else before[0]
        if before[0] != before[1] and pairing.in_new(untaken) == after[0]:
            yield Difference("a br on a constant now goes to the block that it never took")
    if not line.is_virtual or line.operation in ("br", "phi") or len(before) * len(after) > _LONGEST_CHAIN:
        return
    is_lost = any(not any(_is_same_value(pairing, was, now) for now in after) for was in before)
    is_gained = any(not any(_is_same_value(pairing, was, now) for was in before) for now in after)
    if is_lost and is_gained and before and after:
        yield Difference(f"{line.operation.replace('call @', '@')} reads another value than before")


def _wrong_operands(pairing: Pairing, old: int, new: int) -> list[int]:
    before, after = pairing.old.origins[old], pairing.new.origins[new]
    if len(before) != len(after):
        return []
    wrong = [at for at in range(len(after)) if not _is_same_value(pairing, before[at], after[at])]
    return [at for at in wrong if not _is_beyond_guessing(pairing, old, new, at)]


def _has_the_same_edges(pairing: Pairing, old: int, new: int) -> bool:
    """Whether it is a phi that takes the same value from each block as before."""
    before, after = pairing.old.lines[old], pairing.new.lines[new]
    if before.operation != "phi":
        return False
    old_edges = _edges(before, [pairing.in_new(origin) for origin in pairing.old.origins[old]])
    return old_edges == _edges(after, pairing.new.origins[new])


def _edges(phi: CodeLine, origins: Sequence[ReachingDefinition | None]) -> Counter[Hashable]:
    unread = iter(origins)
    return Counter((edge, *islice(unread, edge.count("%_"))) for edge in PHI_EDGE.findall(phi.code))


def _is_label(flow: Flow, reader: int, origin: ReachingDefinition) -> bool:
    if origin.line is None:
        return "label" in flow.lines[reader].code
    return flow.lines[origin.line].role == "label"


def _of_block(operation: str) -> Difference:
    if operation.lower() in ("phi", "g_phi"):
        return Difference(f"{operation} takes a value from another block")
    return Difference(f"{operation} goes to another block", "branches go to other blocks")


def _is_beyond_guessing(pairing: Pairing, old: int, new: int, operand: int) -> bool:
    """The numbers of metadata are told apart below. A register that comes from another block may come by any path."""
    before, after = pairing.old.lines[old], pairing.new.lines[new]
    name = after.names[after.read[operand]]
    if _SHARED.match(name):
        return True
    if after.is_virtual or is_block(name) or name != before.names[before.read[operand]]:
        return False
    return pairing.old.comes_from_afar(old, operand) and pairing.new.comes_from_afar(new, operand)


def _is_same_value(pairing: Pairing, before: ReachingDefinition, after: ReachingDefinition) -> bool:
    """As far as the lines that were added and removed do not explain it.

    If `b = mov a` is removed, it is no news that its readers now read `a`. That they read `c` would be.
    """
    kept = pairing.in_new(before)
    is_added = after.line is not None and after.line not in pairing.backward
    if kept == after or (kept is None and is_added):
        return True
    if kept is None:
        inputs = _inputs(pairing.old, before, pairing.forward)
        return _is_duplicate(pairing, before, after) or any(pairing.in_new(origin) == after for origin in inputs)
    if is_added:
        return kept in _inputs(pairing.new, after, pairing.backward)
    return False


def _is_duplicate(pairing: Pairing, before: ReachingDefinition, after: ReachingDefinition) -> bool:
    """Whether a line was removed because another one computes the same."""
    if before.line is None or after.line is None:
        return False
    if pairing.old.lines[before.line].nameless != pairing.new.lines[after.line].nameless:
        return False
    return [pairing.in_new(origin) for origin in pairing.old.origins[before.line]] == pairing.new.origins[after.line]


def _inputs(flow: Flow, origin: ReachingDefinition, kept: Collection[int]) -> set[ReachingDefinition]:
    """All that it is computed from, back to the lines that were kept."""
    found, pending = {origin}, [origin]
    while pending and len(found) < _LONGEST_CHAIN:
        line = pending.pop().line
        if line is not None and line not in kept:
            pending += [each for each in flow.origins[line] if each not in found]
            found.update(flow.origins[line])
    return found


def name_differences(pairing: Pairing) -> set[Difference]:
    """The names of values and labels are left out: those only say what reads what, which is compared above."""
    found = set()
    for old, new in pairing.forward.items():
        before, after = pairing.old.lines[old], pairing.new.lines[new]
        if before.text == after.text:
            continue
        if before.text.startswith(".") and before.nameless == after.nameless and before.role == "instruction":
            found.add(Difference(f"{before.operation}: other registers or offsets"))
        if len(before.names) != len(after.names) and before.nameless != after.nameless:
            continue
        if _writes_the_same(before, after) and _wrong_operands(pairing, old, new):
            continue  # That says more than that the registers are others.
        for name in {name for names in _unlike(before, after) for name in names}:
            if _SHARED.match(name):
                is_attribute = name.startswith(("#", "[[ATTR"))
                found.add(Difference("attribute groups are renumbered") if is_attribute else OTHER_METADATA)
            elif is_slot(name):
                found.add(Difference("other stack slots"))
            elif before.is_virtual and not name.startswith("$"):
                continue
            elif before.role != "label" and not is_block(name):
                found.add(Difference("other registers"))
    return found


def _writes_the_same(before: CodeLine, after: CodeLine) -> bool:
    return [before.names[at] for at in before.written] == [after.names[at] for at in after.written]


def _unlike(before: CodeLine, after: CodeLine) -> list[tuple[str, ...]]:
    if len(before.names) != len(after.names):
        return [tuple(set(before.names) ^ set(after.names))]
    return [pair for pair in zip(before.names, after.names, strict=True) if pair[0] != pair[1]]
