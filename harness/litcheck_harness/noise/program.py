"""A function as the proof sees it: blocks of instructions that read and write cells.

A cell is the smallest piece of state that can be written alone: a value of IR, a part of a register, or the flags.
Listing a read that does not happen only loses proofs. So does a write, if the cell is listed as read too.
Leaving out a read or a write is unsound.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from enum import Enum
from typing import NamedTuple

FLAGS = "flags"
VIRTUAL = "%"
"""Starts the name of a cell that has no value until the function gives it one, and that no caller sees."""
MARK = "~"
"""Starts the name of a cell that is no storage, but tells which memory access is still using a register."""


class NoProofError(Exception):
    """Its message says why. It does not leave this package."""


def unknown(what: str) -> NoProofError:
    return NoProofError(f"the proof does not know `{what}`")


class Ordering(Enum):
    FREE = "may move wherever its operands allow"
    MEMORY = "keeps its place among the memory accesses"
    BARRIER = "nothing moves past it"


@dataclass(frozen=True)
class Instruction:
    text: str
    shape: str
    """The text without what may be renamed. Equal shapes do the same to their `reads` and `writes`, by position."""
    reads: tuple[str, ...] = ()
    writes: tuple[str, ...] = ()
    ordering: Ordering = Ordering.FREE
    targets: tuple[str, ...] = ()
    falls_through: bool = True
    scratch: frozenset[str] | None = None
    """Set where control leaves the function. Each register but these must then hold the same on both sides."""
    clears: tuple[str, ...] = ()
    """Marks that it takes off."""
    pins: int = 0
    """How many instructions after it depend on their distance from it."""


class BlockLabel(NamedTuple):
    name: str


class Phi(NamedTuple):
    text: str
    result: str
    incoming: dict[str, tuple[str, tuple[str, ...]]]
    """By the label of a predecessor: a shape, and the cells that it reads."""


Statement = Instruction | BlockLabel | Phi


@dataclass
class BasicBlock:
    label: str
    """The last one above it."""
    phis: list[Phi] = field(default_factory=list)
    instructions: list[Instruction] = field(default_factory=list)
    successors: list[int] = field(default_factory=list)
    """One past the last block stands for running off the end of the function."""


def barrier(text: str) -> Instruction:
    """A line that must stay as it is and where it is."""
    return Instruction(text, text, ordering=Ordering.BARRIER)


def blocks_of(statements: Sequence[Statement]) -> list[BasicBlock]:
    """A block starts at each label and after each branch."""
    blocks = [BasicBlock("")]
    labelled: dict[str, int] = {}
    has_ended = False
    pinned = 0
    for statement in statements:
        if isinstance(statement, BlockLabel):
            if statement.name in labelled:
                raise NoProofError(f"two blocks are called {statement.name}")
            labelled[statement.name] = len(blocks)
            blocks.append(BasicBlock(statement.name))
            has_ended = False
        elif isinstance(statement, Phi):
            if blocks[-1].instructions:
                raise NoProofError(f"`{statement.text}` is not at the start of its block")
            blocks[-1].phis.append(statement)
        else:
            if has_ended:
                blocks.append(BasicBlock(blocks[-1].label))
            if pinned:
                statement = replace(statement, ordering=Ordering.BARRIER)
            pinned = max(pinned - 1, statement.pins)
            blocks[-1].instructions.append(statement)
            has_ended = bool(statement.targets) or not statement.falls_through
    _link(blocks, labelled)
    return blocks


def _link(blocks: Sequence[BasicBlock], labelled: dict[str, int]) -> None:
    for index, block in enumerate(blocks):
        last = block.instructions[-1] if block.instructions else barrier("")
        for target in last.targets:
            if target not in labelled:
                raise NoProofError(f"the checks do not say where `{last.text}` leads")
            block.successors.append(labelled[target])
        if last.falls_through:
            block.successors.append(index + 1)
