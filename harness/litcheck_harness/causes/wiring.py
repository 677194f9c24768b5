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
from litcheck_harness.causes.listing import CodeLine, cells, is_block, is_slot, part
from litcheck_harness.causes.pairing import Pairing
from litcheck_harness.causes.rewrites import OTHER_METADATA
from litcheck_harness.causes.words import PHI_EDGE, PHI_ORDER

_OTHER_NUMBERS = {
    "attributes": Difference("other attribute groups, or other numbers for them"),
    "metadata": OTHER_METADATA,
}
_CARRIES_VALUES = re.compile(r"f?a[0-7]|x[0-7]|v\d+|mm[0-7]|[acd]|[sd]i|r[89]")
"""The registers of arguments and results, as `cells` spells them."""
_CONSTANT_BRANCH = re.compile(r"br i1 (true|false),")
_LONGEST_CHAIN = 200

_Edge = tuple[Hashable, ...]
"""Of a phi: its text, the origin of any value, and that of the block."""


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
        found.differences.update(_of_unnamed_registers(pairing, old, new))
        if len(before) != len(after):
            found.differences.update(_of_remaining_operands(pairing, old, new))
            continue
        wrong = _wrong_operands(pairing, old, new)
        if wrong and _has_the_same_edges(pairing, old, new):
            found.differences.add(PHI_ORDER)
            continue
        is_permuted = wrong and Counter(pairing.in_new(origin) for origin in before) == Counter(after)
        if is_permuted or _are_rewrites_crossed(pairing, old, new):
            found.differences.add(Difference(f"operands of {operation} swapped"))
            continue
        for at in wrong:
            source, target = before[at].line, after[at].line
            if _is_label(pairing.new, new, after[at]):
                found.differences.add(_of_block(operation))
            elif source is not None and source not in pairing.forward:
                gone = pairing.old.lines[source].operation
                other = "another input" if target is None else f"an existing {pairing.new.lines[target].operation}"
                found.differences.add(Difference(f"{gone} is removed, and its users read {other}"))
                found.superseded.add(source)
            else:
                found.differences.add(Difference(f"{operation} reads another value than before"))
    return found


def _of_unnamed_registers(pairing: Pairing, old: int, new: int) -> Iterator[Difference]:
    """Those that a call or a return passes on, and those of a tuple after its first."""
    before, after = pairing.old.lines[old], pairing.new.lines[new]
    if before.leaves and after.leaves:
        for cell in filter(_CARRIES_VALUES.fullmatch, pairing.old.left_for(old)):
            source, target = pairing.old.origin_of(cell, old), pairing.new.origin_of(cell, new)
            # A line that is gone has a name of its own, and may have been a store that only looked like a write.
            is_known = source.line in pairing.forward or pairing.old.lines[source.line or 0].is_copy
            if is_known and not _is_same_value(pairing, source, target):
                place = after.operation if after.code else "the end of a shader"
                yield Difference(f"at {place}, a register for a result or an argument holds another value")
    elif "[" in after.text and before.nameless == after.nameless and not after.is_virtual:
        for old_name, new_name in zip(before.read, after.read, strict=False):
            pairs = list(zip(cells(before.names[old_name]), cells(after.names[new_name]), strict=False))
            for was, now in pairs[1:]:
                source, target = pairing.old.origin_of(was, old), pairing.new.origin_of(now, new)
                is_near = source.line is not None and not pairing.old.are_apart(source.line, old)
                if is_near and source.line in pairing.forward and not _is_same_value(pairing, source, target):
                    yield Difference(f"{after.operation} reads another value than before")


def _are_rewrites_crossed(pairing: Pairing, old: int, new: int) -> bool:
    """Whether two operands, whose lines were both rewritten, are now computed from each other's inputs."""
    before, after = pairing.old.origins[old], pairing.new.origins[new]
    rewritten = [at for at, origin in enumerate(before) if pairing.in_new(origin) is None]
    if len(rewritten) != 2:
        return False
    was, now = [], []
    for at in rewritten:
        was.append(set(filter(None, map(pairing.in_new, _inputs(pairing.old, before[at], pairing.forward)))))
        inputs = _inputs(pairing.new, after[at], pairing.backward)
        now.append({origin for origin in inputs if origin.line is None or origin.line in pairing.backward})
    return was != now and was == now[::-1]


def _of_remaining_operands(pairing: Pairing, old: int, new: int) -> Iterator[Difference]:
    """The line gained or lost operands, and has a difference for that. The others should be as they were."""
    before, after = pairing.old.origins[old], pairing.new.origins[new]
    line = pairing.old.lines[old]
    if (constant := _CONSTANT_BRANCH.match(line.code)) and len(before) > 1 and after:
        untaken = before[1] if constant[1] == "true" else before[0]
        if before[0] != before[1] and pairing.in_new(untaken) == after[0]:
            yield Difference("a br on a constant now goes to the block that it never took")
    if line.operation == "phi" and _takes_value_of_other_edge(pairing, old, new):
        yield _of_block("phi")
    if line.operation in ("br", "phi") or len(before) * len(after) > _LONGEST_CHAIN:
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
    if pairing.old.lines[old].operation != "phi":
        return False
    before, after = _edges_of_pair(pairing, old, new)
    return Counter(before) == Counter(after)


def _takes_value_of_other_edge(pairing: Pairing, old: int, new: int) -> bool:
    """Whether a block that the phi has kept now gives it what another block did."""
    before, after = ({edge[-1]: edge[:-1] for edge in edges} for edges in _edges_of_pair(pairing, old, new))
    values = set(before.values())
    return any(block in before and value != before[block] and value in values for block, value in after.items())


def _edges_of_pair(pairing: Pairing, old: int, new: int) -> tuple[list[_Edge], list[_Edge]]:
    before = _edges(pairing.old.lines[old], [pairing.in_new(origin) for origin in pairing.old.origins[old]])
    return before, _edges(pairing.new.lines[new], pairing.new.origins[new])


def _edges(phi: CodeLine, origins: Sequence[ReachingDefinition | None]) -> list[_Edge]:
    unread = iter(origins)
    return [(edge, *islice(unread, edge.count("%_"))) for edge in PHI_EDGE.findall(phi.code)]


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
    if after.shared_kind(after.read[operand]):
        return True
    if after.is_virtual or is_block(name) or name != before.names[before.read[operand]]:
        return False
    source = pairing.old.origins[old][operand].line
    if source in pairing.forward:
        writer = pairing.old.lines[source]
        if len(writer.written) == 1 and not _writes_the_same(writer, pairing.new.lines[pairing.forward[source]]):
            return False  # It now writes another register, and its reader has not followed.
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
        if before.nameless == after.nameless and list(map(part, before.names)) != list(map(part, after.names)):
            found.add(Difference(f"{before.operation} uses another part of a register"))
        if _writes_the_same(before, after) and _wrong_operands(pairing, old, new):
            continue  # That says more than that the registers are others.
        for line, position in _unlike(before, after):
            name = line.names[position]
            if kind := line.shared_kind(position):
                found.add(_OTHER_NUMBERS[kind])
            elif is_slot(name):
                found.add(Difference("other stack slots"))
            elif before.is_virtual and not name.startswith("$"):
                continue
            elif before.role != "label" and not is_block(name):
                found.add(Difference("other registers"))
    return found


def _writes_the_same(before: CodeLine, after: CodeLine) -> bool:
    return [before.names[at] for at in before.written] == [after.names[at] for at in after.written]


def _unlike(before: CodeLine, after: CodeLine) -> Iterator[tuple[CodeLine, int]]:
    """The position of each name that the other line does not have there."""
    for line, other in ((before, after), (after, before)):
        in_step = len(line.names) == len(other.names)
        for at, name in enumerate(line.names):
            if name not in (other.names[at : at + 1] if in_step else other.names):
                yield line, at
