"""Names the instructions that were removed and added, as rewrites where they belong together.

    - lui a0, %hi(.LCPI0_0)
    - flh fa5, %lo(.LCPI0_0)(a0)
    + li a0, 25
      vfabs.v v9, v8
    + fmv.h.x fa5, a0
      vmflt.vf v0, v9, fa5

`lui` feeds `flh`, `li` feeds `fmv.h.x`, and `vmflt.vf` read the one and reads the other. So the four are one rewrite,
`flh, lui -> fmv.h.x, li`, wherever the scheduler has put them.
"""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence

from litcheck_harness.causes.difference import Difference
from litcheck_harness.causes.flow import Flow, ReachingDefinition
from litcheck_harness.causes.listing import CodeLine
from litcheck_harness.causes.pairing import Pairing

BLOCKS_REMOVED, _BLOCKS_ADDED = Difference("removed: whole basic blocks"), Difference("added: whole basic blocks")
OTHER_METADATA = Difference("other metadata nodes, or other numbers for them")
DELAY_HINTS = Difference("other s_delay_alu hints")
"""They follow from the schedule, and only its speed depends on them."""
_MOST_GONE, _MOST_COME = 3, 4
"""Opcodes. A larger rewrite is unlikely to occur twice, and is told opcode by opcode."""
_LONGEST_QUOTED = 40
_FAMILY = re.compile(r"call @llvm\.\w+\.|[a-z]+\.(?=\w{2})|[A-Za-z]+_[A-Za-z]+_")
_FLOAT_WIDTH = re.compile(r"(?<=^f[ls])[hwdq]$|(?<=^fmv\.)[hwsdq]\b")

_Node = tuple[bool, int]
"""Whether the line is a new one, and its position."""


def rewrite_differences(pairing: Pairing, superseded: Collection[int]) -> Iterator[Difference]:
    """The removal of the `superseded` lines has a name already."""
    gone, come = (set(side) for side in pairing.unpaired())
    for named, lines, unpaired in ((BLOCKS_REMOVED, pairing.old.lines, gone), (_BLOCKS_ADDED, pairing.new.lines, come)):
        if whole_blocks := _whole_blocks(lines, unpaired):
            unpaired -= whole_blocks
            yield named
    gone = {at for at in gone if pairing.old.lines[at].role == "instruction"}
    come = {at for at in come if pairing.new.lines[at].role == "instruction"}
    for verb, lines, unpaired in (("removed", pairing.old.lines, gone), ("added", pairing.new.lines, come)):
        for at in [at for at in unpaired if lines[at].operation == "s_delay_alu" or lines[at].topic]:
            unpaired.remove(at)
            yield _alone(verb, lines[at])
    if not gone and not come:
        return
    feeders = _feeders(pairing.old, pairing.new, pairing.forward), _feeders(pairing.new, pairing.old, pairing.backward)
    for nodes in _connected(pairing, gone, come):
        old = _operations(pairing.old, [at for is_new, at in nodes if not is_new])
        new = _operations(pairing.new, [at for is_new, at in nodes if is_new])
        if old and new and len(old) <= _MOST_GONE and len(new) <= _MOST_COME:
            yield replacement(old, new, "from other inputs" if _has_other_inputs(pairing, nodes) else "")
            continue
        for is_new, at in nodes:
            if at not in feeders[is_new] and (is_new or at not in superseded):
                yield _alone("added", pairing.new.lines[at]) if is_new else _alone("removed", pairing.old.lines[at])


def _operations(flow: Flow, positions: Sequence[int]) -> set[str]:
    """A line that only gives a constant, such as `G_CONSTANT`, is an operand of the others in all but form."""
    read = {producer for at in positions for producer in flow.producers(at)}
    operations = set()
    for at in positions:
        line = flow.lines[at]
        is_operand = at in read and line.is_virtual and not (line.read or line.is_load or line.is_store)
        if not is_operand:
            operations.add(line.operation)
    return operations


def _has_other_inputs(pairing: Pairing, nodes: Sequence[_Node]) -> bool:
    """Whether the new lines read one value in place of another. A rewrite seldom does, and a miscompile may."""
    before: set[ReachingDefinition] = set()
    after: set[ReachingDefinition] = set()
    for is_new, at in nodes:
        if is_new:
            after.update(each for each in pairing.new.origins[at] if each.line is None or each.line in pairing.backward)
        else:
            before.update(filter(None, map(pairing.in_new, pairing.old.origins[at])))
    return bool(before - after and after - before)


def _feeders(flow: Flow, other: Flow, partners: Mapping[int, int]) -> set[int]:
    """The lines whose results only serve lines without a partner, or operands that the partner lacks.

    They come and go with their readers, as the `icmp` of an added `llvm.assume` does, and need no group of their own.
    """
    read, needed = set(), set()
    for at in range(len(flow.lines)):
        producers = flow.producers(at)
        read.update(producers)
        if at in partners and len(other.origins[partners[at]]) >= len(flow.origins[at]):
            needed.update(producers)
    feeders = set()
    for at in read - needed:
        # Of a cycle, which has no last reader, the line that reads ahead is named.
        reads_ahead = any(each >= at and flow.lines[each].role != "label" for each in flow.producers(at))
        if flow.lines[at].is_virtual and not flow.lines[at].is_ordered and not reads_ahead:
            feeders.add(at)
    return feeders


def _whole_blocks(lines: Sequence[CodeLine], unpaired: Collection[int]) -> set[int]:
    """The lines of those of several instructions of which nothing has a partner."""
    starts = [at for at, line in enumerate(lines) if line.role == "label"]
    found: set[int] = set()
    for start, end in zip(starts, [*starts[1:], len(lines)], strict=False):
        body = [at for at in range(start, end) if lines[at].role == "instruction"]
        if start in unpaired and len(body) > 1 and all(at in unpaired for at in body):
            found.update(body)
    return found


def _connected(pairing: Pairing, gone: set[int], come: set[int]) -> list[list[_Node]]:
    leaders: dict[_Node, _Node] = {(False, at): (False, at) for at in gone} | {(True, at): (True, at) for at in come}

    def leader(node: _Node) -> _Node:
        while leaders[node] != node:
            leaders[node] = leaders[leaders[node]]
            node = leaders[node]
        return node

    def join(first: _Node, second: _Node) -> None:
        if first in leaders and second in leaders:
            leaders[leader(first)] = leader(second)

    if not gone or not come:
        return [list(leaders)]
    for is_new, at in list(leaders):
        for producer in (pairing.new if is_new else pairing.old).producers(at):
            join((is_new, at), (is_new, producer))
    for old, new in pairing.forward.items():
        for before, after in zip(pairing.old.origins[old], pairing.new.origins[new], strict=False):
            if before.line is not None and after.line is not None:
                join((False, before.line), (True, after.line))
    # What is still all removed or all added belongs with the other side of its place, as a store and its stand-ins do.
    two_sided = {leader((False, at)) for at in gone} & {leader((True, at)) for at in come}
    for old_lines, new_lines in pairing.gaps():
        nodes = [*((False, at) for at in old_lines), *((True, at) for at in new_lines)]
        alone = [node for node in nodes if node in leaders and leader(node) not in two_sided]
        if len({is_new for is_new, _ in alone}) == 2:
            for node in alone:
                join(node, alone[0])
    members: dict[_Node, list[_Node]] = defaultdict(list)
    for node in leaders:
        members[leader(node)].append(node)
    return list(members.values())


def _alone(verb: str, line: CodeLine) -> Difference:
    """One without values, such as a wait, is quoted whole."""
    if line.operation == "s_delay_alu":
        return DELAY_HINTS
    if line.operation == "metadata":
        return OTHER_METADATA
    if line.topic:
        return Difference(f'{verb}: a line of "{line.topic}"', other_results(line))
    if line.is_copy:
        return Difference(f"{verb}: copies between registers")
    if line.operation == "attributes":
        return Difference(f"{verb}: an attribute group")
    general = f"{verb}: {line.operation}"
    if not line.names and line.text.startswith(line.code) and len(line.code) <= _LONGEST_QUOTED:
        return Difference(f"{verb}: {line.code}", general)
    return Difference(general)


def other_results(line: CodeLine) -> str:
    return f'other results in the lines of "{line.topic}"'


def replacement(gone: Collection[str], come: Collection[str], remark: str = "") -> Difference:
    if set(gone) == set(come):
        return Difference(f"{', '.join(sorted(gone))}: removed, and added with other operands")
    if len(gone) > 1:
        gone, come = ({_FLOAT_WIDTH.sub("*", operation) for operation in side} for side in (gone, come))
    families = set()
    for operation in gone:
        family = _FAMILY.match(operation)
        families.add(f"{family[0]}*" if family else operation)
    remark = remark and f" ({remark})"
    general = f"{', '.join(sorted(families))} replaced by other instructions{remark}"
    return Difference(f"{', '.join(sorted(gone))} -> {', '.join(sorted(come))}{remark}", general)
