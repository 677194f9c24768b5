"""Splits a pattern into literal text and blocks (`{{regex}}`, `[[variable]]`), and reads one block."""

import re
from functools import lru_cache
from typing import NamedTuple, TypeAlias

from litcheck_harness.filecheck.names import Names, required_name
from litcheck_harness.filecheck.number_format import Format
from litcheck_harness.filecheck.numeric.expression import Expression
from litcheck_harness.filecheck.regex.flat import BRANCHED, FROM_LINE_START, TO_LINE_END
from litcheck_harness.filecheck.regex.fork import Fork, fork_of
from litcheck_harness.filecheck.regex.nodes import (
    LINE_END,
    LINE_START,
    Alternation,
    BadRegex,
    ByteRun,
    Mark,
    Nodes,
    RegexAnchor,
)
from litcheck_harness.filecheck.regex.parser import parse_regex
from litcheck_harness.filecheck.source import Malformed

# A bare `[[` is a block that has no end, or has brackets inside brackets.
_BLOCK = re.compile(rb"(\[\[(?!\[)(?:(?:[^][\\]++|\\.|\[[^][\\]*+\])*+\]\])?|\{\{(?:.*?\}\}|.*))", re.DOTALL)
_USUAL_VARIABLE = re.compile(rb"\[\[(?![0-9])(\w+)(?::[^][\\]*)?\]\]")
_WORDS = re.compile(rb"[-\w %@,#]+(?:\|[-\w %@,#]+)+")
_BRACKET = re.compile(rb"[][]|\\.", re.DOTALL)


Shape: TypeAlias = tuple[bytes, tuple[ByteRun | Fork, ...], int, int, int]
"""A block's part of a `Plan`: template, gaps and traits; then the size of its text before the gaps, and after."""
_NOTHING = ByteRun(b"", 0, 0)


class Block(NamedTuple):
    regex: bytes = b""
    groups: int = 0
    shape: Shape | None = None
    defines: bytes | None = None
    uses: bytes | None = None
    """A string variable's name, or the text of a numeric block that has an expression."""
    format: Format | None = None
    """Only a numeric block has one."""
    expression: Expression = ()


def split_blocks(pattern: bytes) -> list[bytes]:
    """Literal text at the even indices, blocks at the odd ones. A block that has no end takes the rest."""
    pieces = _BLOCK.split(pattern)
    if b"[[" not in pieces:
        return pieces
    pieces, at = [], 0
    while found := _BLOCK.search(pattern, at):
        end = _variable_end(pattern, found.end()) if found[0] == b"[[" else found.end()
        end = end if end > 0 else len(pattern)
        pieces += [pattern[at : found.start()], pattern[found.start() : end]]
        at = end
    return [*pieces, pattern[at:]]


def _variable_end(text: bytes, at: int) -> int:
    """Just past the closing `]]`; 0 if there is none; minus the offset of a `]` that closes nothing."""
    depth = 0
    for found in _BRACKET.finditer(text, at):
        if found[0] == b"]" and depth == 0:
            return found.end() + 1 if text.startswith(b"]", found.end()) else -found.start()
        depth += (found[0] == b"[") - (found[0] == b"]")
    return 0


def parse_block(text: bytes, names: Names, line: int, ignore_case: bool) -> Block:
    """Raises Malformed. Adds the variable that the block defines to `names`."""
    if usual := _USUAL_VARIABLE.fullmatch(text):
        return _string_block(text, usual[1], names, ignore_case)
    if text.startswith(b"{{"):
        if not text.endswith(b"}}"):
            raise Malformed("found start of regex string with no end '}}'", 0)
        return _regex_block(text[2:-2], 2, ignore_case)
    end = _variable_end(text, 2)
    if end < 0:
        raise StrayBracket('missing closing "]" for regex variable', -end)
    if end == 0:
        raise Malformed("Invalid substitution block, no ]] found", 0)
    if text.startswith(b"[[#"):
        return _numeric_block(text, 3, names, line, ignore_case)
    head, colon, _ = text[2:-2].partition(b":")
    if (blank := head.replace(b"\t", b" ").find(b" ")) >= 0:
        raise Malformed("unexpected whitespace", 2 + blank)
    name = required_name(text, 2, end - 2)
    if name.startswith(b"@") and not colon:
        return _numeric_block(text, 2, names, line, ignore_case)
    if name != head or name.startswith(b"@"):
        raise Malformed(f"invalid name in string variable {'definition' if colon else 'use'}", 2)
    return _string_block(text, name, names, ignore_case)


def _string_block(text: bytes, name: bytes, names: Names, ignore_case: bool) -> Block:
    if len(text) == len(name) + 4:
        return Block(b"", 0, (b"%%(%s)s" % name, (), 0, 0, 0), None, name)
    if name in names.numbers:
        raise Malformed(f"numeric variable with name '{name.decode()}' already exists", 2)
    names.strings.add(name)
    regex = text[len(name) + 3 : -2]
    return _regex_block(regex, len(name) + 3, ignore_case, name) if regex else Block(defines=name)


def _numeric_block(text: bytes, start: int, names: Names, line: int, ignore_case: bool) -> Block:
    from litcheck_harness.filecheck.numeric.block import parse_numeric_block  # Most check files have no numbers.

    format, defines, expression = parse_numeric_block(text, start, len(text) - 2, names, line, legacy=start == 2)
    if defines:
        names.numbers.setdefault(defines, (format, line))
    if expression:
        shape = None if defines else (b"%%(%s)s" % expression_key(text), (), 0, 0, 0)
        return Block(shape=shape, defines=defines, uses=text[start:-2], format=format, expression=expression)
    return _regex_block(format.regex(), start, ignore_case, defines)._replace(format=format)


def expression_key(text: bytes) -> bytes:
    """What a template calls a numeric block's value. No variable has such a name."""
    return b"#" + text.hex().encode()


def _regex_block(regex: bytes, offset: int, ignore_case: bool, defines: bytes | None = None) -> Block:
    try:
        groups, shape = _groups_and_shape(regex, ignore_case, defines is not None)
    except BadRegex as reason:
        raise BadBlockRegex(f"invalid regex: {reason}", offset) from None
    return Block(regex, groups, shape, defines)


@lru_cache(maxsize=1024)
def _groups_and_shape(regex: bytes, ignore_case: bool, is_captured: bool) -> tuple[int, Shape | None]:
    if _WORDS.fullmatch(regex):  # Parsing takes longer than LLVM needs for the whole line.
        words = (regex.lower() if ignore_case else regex).split(b"|")
        return 0, (b"\n", (Fork(words),), BRANCHED, 0, 0)
    parsed = parse_regex(regex, ignore_case)
    # The text after the block may complete a `{` at its end.
    is_complete = not regex.rstrip(b"0123456789").endswith(b"{")
    return parsed.groups, _shape(parsed.nodes, is_captured) if is_complete and not parsed.may_stack_anchors else None


def _shape(nodes: Nodes, is_captured: bool) -> Shape | None:
    from_line_start, to_line_end = nodes[0] == RegexAnchor(LINE_START), nodes[-1] == RegexAnchor(LINE_END)
    literals, traits = [b""], from_line_start * FROM_LINE_START | to_line_end * TO_LINE_END
    gaps: list[ByteRun | Fork] = []
    for node in nodes[from_line_start : len(nodes) - to_line_end]:
        if isinstance(node, bytes):
            literals[-1] += node
        elif isinstance(node, ByteRun):
            gaps.append(node)
            literals.append(b"")
        elif isinstance(node, Alternation) and (fork := fork_of(node)):
            gaps.append(fork)
            literals.append(b"")
            traits |= BRANCHED
        elif not isinstance(node, Mark):
            return None
    if is_captured and not gaps:
        literals, gaps = [*literals, b""], [_NOTHING]  # A capture is placed by the gaps within it.
    return b"\n".join(literals).replace(b"%", b"%%"), tuple(gaps), traits, len(literals[0]), len(literals[-1])


class StrayBracket(Malformed):
    """The one fault in a pattern for which LLVM exits as if the input had not matched."""

    status = 1


class BadBlockRegex(Malformed):
    """A block that is well formed but for its regex."""
