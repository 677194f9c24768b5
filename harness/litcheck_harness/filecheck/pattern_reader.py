"""Reads the patterns of one check file, in order."""

from litcheck_harness.filecheck.blocks import BadBlockRegex, Block, parse_block, split_blocks
from litcheck_harness.filecheck.directives import Directive, DirectiveKind
from litcheck_harness.filecheck.limits import MAX_REFERENCE
from litcheck_harness.filecheck.names import Names
from litcheck_harness.filecheck.numeric.expression import Variable
from litcheck_harness.filecheck.options import Options
from litcheck_harness.filecheck.pattern import Pattern
from litcheck_harness.filecheck.regex.flat import BRANCHED
from litcheck_harness.filecheck.regex.nodes import BadRegex, RegexTooLarge
from litcheck_harness.filecheck.regex.parser import parse_regex
from litcheck_harness.filecheck.source import Malformed

NEVER = Pattern([b""], [])
"""The empty regex, which LLVM never finds."""
EMPTY_LINE = Pattern([b"", b"{{}}", b""], [Block(b"(\n$)", groups=1)])
_EMPTY, _NOT = DirectiveKind.EMPTY, DirectiveKind.NOT  # Looking up a member is slow enough to matter for every line.


class BadPattern(Exception):
    def __init__(self, fault: Malformed, remains: Pattern = NEVER) -> None:
        self.fault, self.remains = fault, remains
        """What stands before the fault. LLVM goes on with that if the pattern is an `--implicit-check-not`."""


class PatternReader:
    def __init__(self, options: Options, names: Names) -> None:
        self._names, self._ignore_case = names, options.ignore_case
        self._edges = None if not options.match_full_lines else b"" if options.strict_whitespace else b" *"
        # Generated checks repeat the same few blocks, and many whole lines.
        self._blocks: dict[bytes, Block] = {}
        self._patterns: dict[bytes, Pattern] = {}

    def read(self, directive: Directive) -> Pattern:
        """Raises BadPattern."""
        text, kind = directive.text, directive.kind
        if (kind is _EMPTY) == bool(text):
            what = "non-empty check string for empty check" if text else "empty check string"
            raise BadPattern(Malformed(f"found {what} with prefix '{directive.prefix}:'", 0))
        if not text:
            return EMPTY_LINE
        if directive.literal:
            return Pattern([text], [])
        edges = None if kind is _NOT else self._edges
        pattern = self._patterns.get(text)
        return pattern if pattern and pattern.edges is edges else self._parse(text, directive.line, edges)

    def _parse(self, text: bytes, line: int, edges: bytes | None) -> Pattern:
        pieces = split_blocks(text)
        try:
            blocks, reusable = [*map(self._blocks.__getitem__, pieces[1::2])], True
        except KeyError:
            blocks = self._parse_blocks(pieces, line)
            reusable = not any(block.format for block in blocks)
        pattern = Pattern(pieces, blocks, edges)
        if blocks and (not pattern.plan or pattern.plan[2] & BRANCHED):
            _check_references(pattern)
        if not pattern.plan:
            _check_size(pattern, self._ignore_case)
        if reusable:
            self._patterns[text] = pattern
        return pattern

    def _parse_blocks(self, pieces: list[bytes], line: int) -> list[Block]:
        blocks: list[Block] = []
        for piece in pieces[1::2]:
            try:
                block = self._blocks.get(piece) or parse_block(piece, self._names, line, self._ignore_case)
            except Malformed as fault:
                raise _bad_block(fault, pieces, blocks) from None
            if block.format:
                self._forget_clashes(block)
            else:
                self._blocks[piece] = block
            blocks.append(block)
        return blocks

    def _forget_clashes(self, block: Block) -> None:
        """Once a string variable's name is used as a number, defining that string again is a fault."""
        if any(term.name in self._names.strings for term in block.expression if isinstance(term, Variable)):
            self._blocks.clear()
            self._patterns.clear()


def _bad_block(fault: Malformed, pieces: list[bytes], blocks: list[Block]) -> BadPattern:
    good, bad = pieces[: 2 * len(blocks) + 1], pieces[2 * len(blocks) + 1 :]
    remains = Pattern(good, blocks)
    _check_references(remains)
    if isinstance(fault, BadBlockRegex) and (bad[0].startswith(b"[[") or b"|" in b"".join(bad)):
        # LLVM has opened a group for the block. Nothing matches that, but earlier variables must still be defined.
        remains = Pattern([*good, b"", b""], [*blocks, Block(b"(")])
    return BadPattern(fault.shifted(sum(map(len, good))), remains)


def _check_size(pattern: Pattern, ignore_case: bool) -> None:
    """Blocks that are each within the limits may pass them together. A variable's value adds only plain text."""
    if not pattern.blocks:
        return
    translation = pattern.translate()
    if not translation.references and not any(block.groups for block in pattern.blocks):
        return
    try:
        parse_regex(b"".join(part if isinstance(part, bytes) else b"x" for part in translation.parts), ignore_case)
    except RegexTooLarge as reason:
        raise BadPattern(Malformed(f"invalid regex: {reason}", 0)) from None
    except BadRegex:
        pass  # LLVM takes such a pattern, and finds it nowhere.


def _check_references(pattern: Pattern) -> None:
    if sum([1 + block.groups for block in pattern.blocks]) <= MAX_REFERENCE:
        return
    for start, group in pattern.translate().references:
        if group > MAX_REFERENCE:
            raise BadPattern(Malformed(f"Can't back-reference more than {MAX_REFERENCE} variables", start + 2))
