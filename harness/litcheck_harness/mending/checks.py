"""The checks that one FileCheck command reads, each with its place in the line that the author wrote."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

from litcheck_harness.filecheck import Directive, DirectiveKind, Options
from litcheck_harness.filecheck.blocks import Block
from litcheck_harness.filecheck.numeric.expression import Variable
from litcheck_harness.filecheck.pattern import Pattern
from litcheck_harness.mending.words import BARE_WORD, TOKEN, is_word

_FOLLOWERS = (DirectiveKind.NEXT, DirectiveKind.SAME, DirectiveKind.EMPTY)
_SEVERITY = re.compile(rb"(?i)\b(?:error|warning|remark|note): +(?:\S+:\d+:\d+: +)?")
_BLOCK_LABEL = re.compile(rb"(?:[#;@/]+ ?)?(?:[\w.$%^-]|\{\{.*?\}\}|\[\[.*?\]\])+(?:\(.*\))?:(?:\{\{.*\}\}| [#;@/].*)?")
_OPERATION_IN_A_DIALECT = re.compile(rb"[a-z_]{3,}")
_BLANKS_OR_BYTE = re.compile(rb"[ \t]+|.", re.DOTALL)


class Atom(NamedTuple):
    """A word, a blank or a mark of a pattern's literal text, or a whole `{{regex}}` or `[[variable]]`."""

    text: bytes
    block: Block | None
    is_word: bool


class LineParts(NamedTuple):
    """A check's line in its parts: `  ; `, `CHECK`, `-NEXT:`, `  `, `ret void`, and any blanks after that."""

    leader: bytes
    prefix: bytes
    suffix: bytes
    padding: bytes
    pattern: bytes
    rest: bytes

    @property
    def follows_code(self) -> bool:
        return BARE_WORD.search(self.leader) is not None


@dataclass(frozen=True, eq=False)
class HandCheck:
    directive: Directive
    pattern: Pattern
    written: bytes
    """Its whole line, with the author's blanks. The directive has them as FileCheck sees them."""
    keeps_blanks: bool = False

    @property
    def line(self) -> int:
        return self.directive.line

    @property
    def kind(self) -> DirectiveKind:
        return self.directive.kind

    @property
    def is_follower(self) -> bool:
        """Whether it must match right after the check before it."""
        return self.kind in _FOLLOWERS

    @cached_property
    def atoms(self) -> tuple[Atom, ...]:
        if self.kind is DirectiveKind.EMPTY:
            return ()
        atoms = []
        for index, piece in enumerate(self.pattern.pieces):
            if index % 2:
                atoms.append(Atom(piece, self.pattern.blocks[index // 2], False))
            else:
                atoms += [Atom(token, None, is_word(token)) for token in TOKEN.findall(piece)]
        return tuple(atoms)

    @cached_property
    def words(self) -> tuple[bytes, ...]:
        """Of its literal text, without their sigils."""
        return tuple(BARE_WORD.findall(b" ".join(self.pattern.pieces[::2])))

    @cached_property
    def message_start(self) -> int | None:
        """If it expects a diagnostic, the index of the first atom of the message."""
        severity = _SEVERITY.search(self.directive.text)
        if not severity:
            return None
        ends = list(accumulate(len(atom.text) for atom in self.atoms))
        return bisect_right(ends, severity.end())

    @cached_property
    def operation(self) -> Sequence[int]:
        """The atoms that name it: `shl` in `%r.i = shl i32`, and both `arith` and `addi` in `arith.addi %a`."""
        texts = [atom.text for atom in self.atoms]
        names = [index for index, atom in enumerate(self.atoms) if atom.is_word and atom.text[:1].isalpha()]
        assigned = [index for index in names if texts[max(index - 3, 0) : index] == [b" ", b"=", b" "]]
        if not names:
            return ()
        first = (assigned or names)[0]
        # What follows the dot in `fadd.s` or `ld.u32` is a type.
        if first + 2 in names and texts[first + 1] == b"." and _OPERATION_IN_A_DIALECT.fullmatch(texts[first + 2]):
            return first, first + 2
        return (first,)

    @property
    def starts_a_block(self) -> bool:
        """`loop:`, `.LBB0_2:` or `^bb1(%x: i32):`"""
        return _BLOCK_LABEL.fullmatch(self.directive.text) is not None

    @property
    def defines(self) -> list[bytes]:
        return [block.defines for block in self.pattern.blocks if block.defines]

    def uses(self) -> Iterator[bytes]:
        for block in self.pattern.blocks:
            if block.expression:
                yield from (term.name for term in block.expression if isinstance(term, Variable))
            elif block.uses:
                yield block.uses

    @cached_property
    def layout(self) -> LineParts:
        directive = self.directive
        line_start = directive.source.text.rfind(b"\n", 0, directive.start) + 1
        colon = directive.source.text.index(b":", directive.start)
        start, after_colon = self._columns[directive.start - line_start], self._columns[colon - line_start] + 1
        after_prefix = start + len(directive.prefix)
        pattern_start, pattern_end = self._pattern_columns[0], self._pattern_columns[-1]
        if not directive.text:
            pattern_start = pattern_end = after_colon
        cuts = (0, start, after_prefix, after_colon, pattern_start, pattern_end, len(self.written))
        return LineParts(*(self.written[cuts[index] : cuts[index + 1]] for index in range(6)))

    def as_written(self, start: int, end: int) -> bytes:
        """A part of the pattern, with the author's blanks."""
        return self.written[self._pattern_columns[start] : self._pattern_columns[end]]

    @cached_property
    def _columns(self) -> Sequence[int]:
        """For each column of the line as FileCheck sees it, and for its end, the column as written."""
        if self.keeps_blanks:
            return range(len(self.written) + 1)
        return [*(found.start() for found in _BLANKS_OR_BYTE.finditer(self.written)), len(self.written)]

    @cached_property
    def _pattern_columns(self) -> Sequence[int]:
        directive = self.directive
        start = directive.offset - directive.source.text.rfind(b"\n", 0, directive.start) - 1
        return self._columns[start : start + len(directive.text) + 1]


class Values(NamedTuple):
    """Of variables. These are never changed: a match makes new ones."""

    strings: Mapping[bytes, bytes]
    numbers: Mapping[bytes, int]


class HandChecks(NamedTuple):
    options: Options
    matching: list[HandCheck]
    """In order, and without the `-NOT`s."""
    forbidding: list[HandCheck]
    """The `-NOT`s. Those of `--implicit-check-not` have line 0."""
    values: Values
    """From `-D`."""
    next_may_stay: bool = False
    """Whether a `-NEXT` may also match in the rest of the line before it."""
