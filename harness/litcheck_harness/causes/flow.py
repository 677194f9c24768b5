"""Guesses where each operand of a function comes from. For a register, that is the nearest write above it."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Hashable, Sequence
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

from litcheck_harness.causes.listing import CodeLine, cells, is_block


class ReachingDefinition(NamedTuple):
    line: int | None
    """None for what the function is given, and for what its checks do not show."""
    which: int | str
    """Which of that line's results. Without a line, the name."""


class Flow:
    def __init__(self, lines: Sequence[CodeLine]) -> None:
        self.lines = lines

    @cached_property
    def origins(self) -> list[list[ReachingDefinition]]:
        """For each line, those of the names that it reads."""
        latest: dict[str, ReachingDefinition] = {}
        # A branch or a phi may name what comes later.
        for at, line in enumerate(self.lines):
            for which, position in enumerate(line.written):
                if line.role == "label" or line.is_virtual:
                    latest.setdefault(cells(line.names[position])[0], ReachingDefinition(at, which))
        found = []
        for at, line in enumerate(self.lines):
            read = [cells(line.names[position])[0] for position in line.read]
            found.append([latest.get(cell) or ReachingDefinition(None, cell) for cell in read])
            for which, position in enumerate(line.written):
                latest.update(dict.fromkeys(cells(line.names[position]), ReachingDefinition(at, which)))
        return found

    def producers(self, at: int) -> list[int]:
        return [origin.line for origin in self.origins[at] if origin.line is not None]

    def origin_of(self, cell: str, at: int) -> ReachingDefinition:
        """Of a register that the line need not name."""
        writes = self._writes.get(cell, [])
        position = bisect_left(writes, at, key=lambda write: write.line or 0)
        return writes[position - 1] if position else ReachingDefinition(None, cell)

    @cached_property
    def _writes(self) -> dict[str, list[ReachingDefinition]]:
        found = defaultdict(list)
        for at, line in enumerate(self.lines):
            for which, position in enumerate(line.written):
                for cell in cells(line.names[position]):
                    found[cell].append(ReachingDefinition(at, which))
        return found

    def left_for(self, at: int) -> set[str]:
        """The registers that are written on the way to a call or a return, and that nothing reads before it."""
        found: set[str] = set()
        used: set[str] = set()
        for above in reversed(range(at)):
            line = self.lines[above]
            if line.role == "label" or line.leaves or any(map(is_block, line.names)):
                break
            if line.written and not line.text.endswith("Reload") and not line.operation.startswith("pop"):
                found.update(set(cells(line.names[line.written[0]])) - used)
            used.update(cell for name in line.names for cell in cells(name))
        return found

    def comes_from_afar(self, at: int, operand: int) -> bool:
        """Whether there is a label between the line and the origin of that operand."""
        return self.are_apart(self.origins[at][operand].line or 0, at)

    def are_apart(self, first: int, second: int) -> bool:
        return self._blocks[first] != self._blocks[second]

    @cached_property
    def _blocks(self) -> list[int]:
        """A label that is only a comment starts no new block: no branch leads to it."""
        return list(accumulate(int(line.role == "label" and "%bb." not in line.text) for line in self.lines))

    def value_numbers(self, numbers: dict[Hashable, int]) -> list[int]:
        """Lines get the same number if they do the same to the same values. `numbers` is shared by two functions."""
        values: list[int] = []
        for at, line in enumerate(self.lines):
            inputs: list[Hashable] = []
            for origin in self.origins[at]:
                if origin.line is None:
                    inputs.append(origin.which)
                elif origin.line < at and self.lines[origin.line].role != "label":
                    inputs.append((values[origin.line], origin.which))
            # A label has no inputs, and often a name that means something.
            is_named = line.role == "label" and not any(character.isdigit() for character in "".join(line.names))
            values.append(numbers.setdefault((line.text if is_named else line.nameless, *inputs), len(numbers)))
        return values
