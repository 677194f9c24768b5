"""Compares the dataflow of two functions that have the same control flow.

Both run side by side on symbolic values. Each instruction of the new block needs a counterpart in the old one: the same
shape, the same values read, and the same place among barriers and memory accesses. Their results are then one value.

    old                  new                  value
    add  a2, a0, a1      li   t0, 7           1 is add(a0, a1): the old a2 and the new t1
    li   a3, 7           add  t1, a0, a1      2 is li 7: the old a3 and the new t0
    sub  a0, a2, a3      sub  a0, t1, t0      3 is sub(1, 2), and is in a0 on both sides, as `ret` demands

At the start of a block, two cells are equal if they are on every edge into it. A loop is first assumed to keep all that
holds on entering it, and is compared again with less until the assumption is true. By induction over the path taken,
the two functions then do the same.
"""

import heapq
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Sequence
from itertools import count
from typing import NamedTuple

from litcheck_harness.noise.program import MARK, VIRTUAL, BasicBlock, Instruction, NoProofError, Ordering, Phi

_MOST_STEPS = 5_000_000
"""Cells carried along edges: some seconds. The largest functions of LLVM's tests need a small part of it."""
_UNMARKED = MARK

_Values = dict[str, int]


class _State(NamedTuple):
    """The value of each cell. Nothing is known of one that is left out."""

    old: _Values
    new: _Values


def compare(old: Sequence[BasicBlock], new: Sequence[BasicBlock]) -> None:
    """Raises NoProofError unless they compute the same."""
    if [block.successors for block in old] != [block.successors for block in new]:
        raise NoProofError("the control flow differs")
    _Comparison(old, new).run()


class _Comparison:
    def __init__(self, old: Sequence[BasicBlock], new: Sequence[BasicBlock]) -> None:
        self._old, self._new = old, new
        self._fresh = count()
        cells: set[str] = set()
        for block in (*old, *new):
            for instruction in block.instructions:
                cells.update(instruction.reads, instruction.writes)
        self._registers = sorted(cell for cell in cells if not cell.startswith((VIRTUAL, MARK)))
        self._marks = [_UNMARKED, *(cell for cell in cells if cell.startswith(MARK))]

    def run(self) -> None:
        on_entry = dict.fromkeys(self._marks, next(self._fresh))
        for register in self._registers:
            on_entry[register] = next(self._fresh)
        entries = {0: _State(on_entry, on_entry)}
        waiting = [0]
        steps = 0
        while waiting:
            index = heapq.heappop(waiting)
            state = self._through_block(index, entries[index])
            for successor in self._old[index].successors:
                steps += len(state.old)
                if steps > _MOST_STEPS:
                    raise NoProofError("the function is too large for the proof")
                if successor == len(self._old):
                    self._require_same_registers(state.old, state.new, frozenset(), "the end")
                    continue
                arriving = self._along_edge(index, successor, state)
                before = entries.get(successor)
                after = self._common(before or arriving, arriving)
                if before is None or _size(before) != _size(after):
                    entries[successor] = after
                    if successor not in waiting:
                        heapq.heappush(waiting, successor)
        for index in range(len(self._old)):
            if index not in entries:
                self._require_no_code(index)

    def _through_block(self, index: int, entry: _State) -> _State:
        old, new = dict(entry.old), dict(entry.new)
        unpaired: dict[Hashable, list[tuple[Instruction, list[int]]]] = defaultdict(list)
        registers_on_leaving = []
        for instruction, place in _with_places(self._old[index].instructions):
            results = [next(self._fresh) for _ in instruction.writes]
            unpaired[place, instruction.shape, _read(instruction, old)].append((instruction, results))
            if instruction.scratch is not None:
                registers_on_leaving.append({register: old.get(register, -1) for register in self._registers})
            _write(instruction, results, old)

        leaving = iter(registers_on_leaving)
        for instruction, place in _with_places(self._new[index].instructions):
            candidates = unpaired[place, instruction.shape, _read(instruction, new)]
            if not candidates:
                raise NoProofError(f"no counterpart of `{instruction.text}`")
            counterpart, results = candidates.pop(_likeliest(instruction, candidates))
            if _outline(counterpart) != _outline(instruction):
                raise NoProofError(f"no counterpart of `{instruction.text}`")
            if instruction.scratch is not None:
                self._require_same_registers(next(leaving), new, instruction.scratch, f"`{instruction.text}`")
            _write(instruction, results, new)

        for candidates in unpaired.values():
            if candidates:
                raise NoProofError(f"no counterpart of `{candidates[0][0].text}`")
        return _State(old, new)

    def _along_edge(self, source: int, target: int, state: _State) -> _State:
        """Phis take their values all at once."""
        if not self._old[target].phis and not self._new[target].phis:
            return state
        numbers: dict[Hashable, int] = defaultdict(lambda: next(self._fresh))
        results = []
        for blocks, values in ((self._old, state.old), (self._new, state.new)):
            label = blocks[source].label
            results.append({phi.result: numbers[_incoming(phi, label, values)] for phi in blocks[target].phis})
        old, new = results
        if Counter(old.values()) != Counter(new.values()):
            raise NoProofError(f"the phis of {self._new[target].label} differ")
        return _State(state.old | old, state.new | new)

    def _common(self, first: _State, second: _State) -> _State:
        """What holds in both. A value that only one side has is of no use, and is dropped."""
        pairs = []
        for one, other in ((first.old, second.old), (first.new, second.new)):
            pairs.append({cell: (value, other[cell]) for cell, value in one.items() if cell in other})
        numbers = {pair: next(self._fresh) for pair in set(pairs[0].values()).intersection(pairs[1].values())}
        old, new = ({cell: numbers[pair] for cell, pair in side.items() if pair in numbers} for side in pairs)
        return _State(old, new)

    def _require_same_registers(self, old: _Values, new: _Values, scratch: frozenset[str], where: str) -> None:
        for register in self._registers:
            if register not in scratch and (register not in new or old.get(register) != new[register]):
                raise NoProofError(f"{register} may hold something else at {where}")

    def _require_no_code(self, index: int) -> None:
        """Control may get to such a block in a way that the text does not show, as it gets to a landing pad."""
        old, new = self._old[index], self._new[index]
        is_code = any(
            each.reads or each.writes or each.targets or each.scratch is not None for each in old.instructions
        )
        falls_into_code = old.successors not in ([], [len(self._old)])
        if is_code or falls_into_code or old.phis or new.phis or old.instructions != new.instructions:
            raise NoProofError("no branch leads to one of the blocks")


def _with_places(instructions: Sequence[Instruction]) -> Iterator[tuple[Instruction, tuple[int, int]]]:
    """A place counts the barriers above an instruction, and the memory accesses if it must keep to them."""
    barriers = accesses = 0
    for instruction in instructions:
        if instruction.ordering is Ordering.FREE:
            yield instruction, (barriers, -1)
        else:
            yield instruction, (barriers, accesses)
            accesses += 1
            barriers += instruction.ordering is Ordering.BARRIER


def _outline(instruction: Instruction) -> Hashable:
    return instruction.ordering, instruction.scratch, len(instruction.writes)


def _likeliest(instruction: Instruction, candidates: Sequence[tuple[Instruction, list[int]]]) -> int:
    """Any would be sound. Among the first few, one with the same destination is the best guess."""
    for position, (candidate, _) in enumerate(candidates[:64]):
        if candidate.writes == instruction.writes:
            return position
    return 0


def _read(instruction: Instruction, values: _Values) -> tuple[int, ...]:
    try:
        return tuple([values[cell] for cell in instruction.reads])
    except KeyError:
        raise NoProofError(f"`{instruction.text}` may read something else") from None


def _write(instruction: Instruction, results: Sequence[int], values: _Values) -> None:
    for mark in instruction.clears:
        values[mark] = values[_UNMARKED]
    values.update(zip(instruction.writes, results, strict=True))


def _incoming(phi: Phi, label: str, values: _Values) -> Hashable:
    if label not in phi.incoming:
        raise NoProofError(f"the checks do not say which edge is which in `{phi.text}`")
    shape, reads = phi.incoming[label]
    return shape, len(phi.incoming), _read(Instruction(phi.text, shape, reads), values)


def _size(state: _State) -> tuple[int, int, int]:
    """A state only ever loses cells or splits values, so it has changed exactly if this has."""
    return len(state.old), len(state.new), len(set(state.old.values()))
