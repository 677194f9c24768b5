"""A pattern as literal text and blocks, and the two forms in which it is matched."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from harness.filecheck.blocks import Block
from harness.filecheck.numeric.format import Format
from harness.filecheck.regex.nodes import UNBOUNDED, Run
from harness.filecheck.regex.parser import escape

_BLANKS = Run(b" ", 0, UNBOUNDED)
_NOTHING = Run(b"", 0, 0)


class Plan(NamedTuple):
    """A pattern for the flat engine. The literals are `%` templates, to be filled with the values of variables."""

    literals: list[bytes]
    runs: list[Run]
    from_line_start: bool
    to_line_end: bool
    captures: list[tuple[bytes, Format | None, int, int, int, int]]
    """A name and a format; a literal, and how far before its end the value starts; one, and how far into it it ends."""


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

    __slots__ = ("blocks", "computes", "edges", "fixed", "pieces", "plan", "uses")

    def __init__(self, pieces: Sequence[bytes], blocks: Sequence[Block], edges: bytes | None = None) -> None:
        self.pieces, self.blocks = pieces, blocks
        """`pieces` has literal text at the even indices, and the text of each block between."""
        self.edges = edges
        """If the pattern must match whole lines, a regex for what may stand at either end."""
        self.fixed = pieces[0] if not blocks and edges is None else b""
        self.uses = self.computes = False
        """Whether it takes the value of an earlier variable, and whether of a numeric expression."""
        self.plan = None if self.fixed else self._make_plan()

    def _make_plan(self) -> Plan | None:
        pieces = self.pieces
        literals: list[bytes] = []
        runs: list[Run] = []
        captures: list[tuple[bytes, Format | None, int, int, int, int]] = []
        literal = pieces[0].replace(b"%", b"%%")
        from_line_start = to_line_end = False
        is_flat = bool(pieces[0] or self.blocks)
        defined = []
        index = 0
        for _, _, shape, defines, uses, format, expression in self.blocks:
            index += 2
            if uses:
                if uses in defined and not expression:
                    is_flat = False
                else:
                    self.uses = True
                if expression:
                    self.computes = True
                    literal += b"%%(%d)s" % (index // 2 - 1)
                    is_flat &= not defines
                else:
                    literal += b"%%(%s)s" % uses
            elif shape:
                inner, inner_runs, starts_line, ends_line = shape
                if starts_line:
                    from_line_start = True
                    is_flat &= not (literal or runs or self.edges)
                if ends_line:
                    to_line_end = True
                    is_flat &= index == len(pieces) - 1 and not (pieces[index] or self.edges)
                if defines and not inner_runs:
                    inner, inner_runs = (inner[0], b""), (_NOTHING,)
                if defines:
                    before, after = len(inner[0] % ()), len(inner[-1] % ())
                    captures.append((defines, format, len(runs), before, len(runs) + len(inner_runs), after))
                literal += inner[0]
                if inner_runs:
                    literals.append(literal)
                    literals += inner[1:-1]
                    runs += inner_runs
                    literal = inner[-1]
            else:
                is_flat = False
            if defines and not format:
                defined.append(defines)
            literal += pieces[index].replace(b"%", b"%%")
        literals.append(literal)
        if self.edges:
            literals, runs = [b"", *literals, b""], [_BLANKS, *runs, _BLANKS]
            captures = [(name, form, i + 1, before, j + 1, after) for name, form, i, before, j, after in captures]
        whole = self.edges is not None
        return Plan(literals, runs, from_line_start or whole, to_line_end or whole, captures) if is_flat else None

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
