"""A pattern as literal text and blocks, and the two forms in which it is matched."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from litcheck_harness.filecheck.blocks import Block
from litcheck_harness.filecheck.number_format import Format
from litcheck_harness.filecheck.plan import make_plan
from litcheck_harness.filecheck.regex.parser import escape


class Translation(NamedTuple):
    """A pattern as the one regex that LLVM makes of it."""

    parts: list[bytes | Block]
    """Regex text, and the blocks whose values go between."""
    captures: dict[bytes, tuple[Format | None, int]]
    """Each variable's format and group."""
    references: list[tuple[int, int]]
    """Where each block that became a back-reference starts, and its group."""


class Pattern:
    """Directives with the same text share a pattern, so its offsets count from the start of that text."""

    __slots__ = ("blocks", "edges", "fixed", "pieces", "plan")

    def __init__(self, pieces: Sequence[bytes], blocks: Sequence[Block], edges: bytes | None = None) -> None:
        self.pieces, self.blocks = pieces, blocks
        """`pieces` has literal text at the even indices, and the text of each block between."""
        self.edges = edges
        """If the pattern must match whole lines, a regex for what may stand at either end."""
        self.fixed = pieces[0] if not blocks and edges is None else b""
        self.plan = None if self.fixed else make_plan(pieces, blocks, edges)

    @property
    def uses(self) -> bool:
        """Whether it takes the value of an earlier variable, or of an expression."""
        return any(block.uses for block in self.blocks) and any(self.substitutions())

    @property
    def computes(self) -> bool:
        return any(block.expression for block in self.blocks)

    def placed_blocks(self) -> Iterator[tuple[Block, int, int]]:
        """Each block, where its text starts, and where it ends."""
        end = 0
        for index, block in enumerate(self.blocks):
            start = end + len(self.pieces[2 * index])
            end = start + len(self.pieces[2 * index + 1])
            yield block, start, end

    def substitutions(self) -> Iterator[tuple[Block, int, int]]:
        """Those of `placed_blocks` whose value is known before the match: not back-references."""
        defined = set()
        for block, start, end in self.placed_blocks():
            if block.uses and (block.expression or block.uses not in defined):
                yield block, start, end
            if block.defines and not block.format:
                defined.add(block.defines)

    def translate(self) -> Translation:
        parts: list[bytes | Block] = [b"" if self.edges is None else b"^" + self.edges, escape(self.pieces[0])]
        captures: dict[bytes, tuple[Format | None, int]] = {}
        references = []
        last_bar = b"".join(self.pieces).rfind(b"|")
        groups = 0
        for index, (block, start, _) in enumerate(self.placed_blocks()):
            # LLVM encloses a regex if a `|` comes anywhere later in the pattern.
            enclosed = bool(block.defines) or (start < last_bar and self.pieces[2 * index + 1].startswith(b"{{"))
            groups += enclosed
            if block.defines:
                captures[block.defines] = block.format, groups
            groups += block.groups
            inside: bytes | Block = block if block.uses else block.regex
            if block.uses in captures and not block.expression and not captures[block.uses][0]:
                group = captures[block.uses][1]
                references.append((start, group))
                inside = b"\\%d" % group
            parts += [b"(", inside, b")"] if enclosed else [inside]
            parts.append(escape(self.pieces[2 * index + 2]))
        parts.append(b"" if self.edges is None else self.edges + b"$")
        return Translation(parts, captures, references)
