"""What the readers of assembly and machine IR ask of a target, and what the targets share."""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import combinations
from typing import NamedTuple

from litcheck_harness.noise.program import FLAGS, Instruction, Ordering, Statement, barrier, unknown
from litcheck_harness.noise.signatures import Signature


class Register(NamedTuple):
    kind: str
    """Registers of one kind can take each other's place. One with a special role is a kind of its own."""
    cells: tuple[str, ...]
    is_partial: bool = False
    """Whether a write leaves some of its cells' bits as they were."""
    controls: bool = False
    """Whether instructions depend on it without naming it, as they do on the stack pointer."""


class Operands:
    """The registers in an instruction's text. All are read, until the target says otherwise."""

    def __init__(self, text: str, found: Iterable[tuple[re.Match[str], Register]]) -> None:
        self.text = text
        self.registers: list[Register] = []
        self.starts: list[int] = []
        self.shape = ""
        end = 0
        for match, register in found:
            self.registers.append(register)
            self.starts.append(match.start())
            self.shape += f"{text[end : match.start()]}<{register.kind}>"
            end = match.end()
        self.shape += text[end:]
        self._read = dict(enumerate(self.registers))
        self._written: list[Register] = []

    def within(self, start: int, stop: int) -> list[int]:
        """The positions of the registers in that part of the text."""
        return [position for position, offset in enumerate(self.starts) if start <= offset < stop]

    def overwrite(self, *positions: int) -> None:
        self.update(*positions)
        for position in positions:
            if not self.registers[position].is_partial:
                self._read.pop(position, None)

    def update(self, *positions: int) -> None:
        """They are written, and read too."""
        for position in positions:
            self._written.append(self.registers[position])

    def ignore(self, *positions: int) -> None:
        """The result does not depend on them, as in `xor %eax, %eax`."""
        self.shape += " of itself"
        for position in positions:
            self._read.pop(position, None)

    def keep_apart(self) -> None:
        """It may write before it has read, so registers must overlap just as they did."""
        for first, second in combinations(range(len(self.registers)), 2):
            if not set(self.registers[first].cells).isdisjoint(self.registers[second].cells):
                self.shape += f" {first}={second}"

    def instruction(
        self, ordering: Ordering = Ordering.FREE, reads: Sequence[str] = (), writes: Sequence[str] = ()
    ) -> Instruction:
        """`reads` and `writes` are the cells that the text does not name."""
        all_reads, all_writes = list(reads), list(writes)
        for register in self._read.values():
            all_reads += register.cells
        for register in self._written:
            all_writes += register.cells
            if register.controls:
                ordering = Ordering.BARRIER
        return Instruction(self.text, self.shape, tuple(all_reads), tuple(all_writes), ordering)


class InstructionSet(ABC):
    """One target, for one function. Without a signature, the caller may see every register."""

    INDIRECT = "*"
    """The target of a jump through a register."""
    DEAD_AT_CALLS = frozenset([FLAGS])
    """The callee's convention is not in the checks, so any other register may be an argument."""

    comment: re.Pattern[str]
    free_opcodes: re.Pattern[str]
    """Those of machine IR that compute their results from their operands, and do nothing else."""

    def __init__(self, signature: Signature | None) -> None:
        self.signature = signature

    @abstractmethod
    def instruction(self, text: str) -> Instruction:
        """Raises NoProofError for one that is not known."""

    @abstractmethod
    def machine_register(self, name: str) -> Register | None:
        """By its name in machine IR."""

    @abstractmethod
    def caller_saved(self) -> frozenset[str]:
        """The cells that the function need not preserve, with those of its result."""

    @abstractmethod
    def results(self, signature: Signature) -> frozenset[str]:
        """The cells that may hold the result."""

    def remark(self, comment: str) -> Instruction:
        """For a comment on a line of its own."""
        return barrier(comment)

    def comment_shape(self, comment: str) -> str:
        return comment

    def finished(self, statements: list[Statement]) -> list[Statement]:
        """Adds what only the whole function shows."""
        return statements

    def call(self, text: str) -> Instruction:
        return replace(barrier(text), writes=(FLAGS,), scratch=self.DEAD_AT_CALLS)

    def jump(self, text: str, target: str) -> Instruction:
        return replace(barrier(text), targets=(target,), falls_through=False)

    def branch(self, operands: Operands, target: str, reads: Sequence[str] = ()) -> Instruction:
        return replace(operands.instruction(Ordering.BARRIER, reads), targets=(target,))

    def leave(self, text: str) -> Instruction:
        """A return."""
        scratch = frozenset([FLAGS])
        if self.signature:
            scratch |= self.caller_saved() - self.results(self.signature)
        return replace(barrier(text), falls_through=False, scratch=scratch)


def destination(operands: Operands) -> int:
    """The position of a register that is the first operand. A target that looks alike has none there."""
    start = operands.text.find(" ") + 1
    if not operands.starts or operands.starts[0] != start:
        raise unknown(operands.text)
    return 0


def numbered(prefix: str, numbers: Iterable[int]) -> frozenset[str]:
    return frozenset(f"{prefix}{number}" for number in numbers)
