"""Splits a pattern into literal text and blocks (`{{regex}}`, `[[variable]]`), and reads one block."""

import re
from typing import NamedTuple

from harness.filecheck.names import Names, required_name
from harness.filecheck.numeric.expression import Expression
from harness.filecheck.numeric.format import Format
from harness.filecheck.regex.nodes import LINE_END, LINE_START, Anchor, BadRegex, Mark, Run
from harness.filecheck.regex.parser import parse_regex
from harness.filecheck.source import Malformed

# A bare `{{` or `[[` is a block that has no end, or has brackets inside brackets.
_BLOCK = re.compile(rb"(\[\[(?!\[)(?:(?:[^][\\]++|\\.|\[[^][\\]*+\])*+\]\])?|\{\{(?:.*?\}\})?)", re.DOTALL)
_BRACKET = re.compile(rb"[][]|\\.", re.DOTALL)


class Shape(NamedTuple):
    """A regex for the flat engine. The literals are `%` templates."""

    literals: tuple[bytes, ...]
    runs: tuple[Run, ...]
    from_line_start: bool
    to_line_end: bool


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
    if text == b"{{":
        raise Malformed("found start of regex string with no end '}}'", 0)
    if text.startswith(b"{{"):
        return _regex_block(text[2:-2], 2, ignore_case)
    end = _variable_end(text, 2)
    if end < 0:
        raise StrayBracket('missing closing "]" for regex variable', -end)
    if end == 0:
        raise Malformed("Invalid substitution block, no ]] found", 0)
    end -= 2
    if text.startswith(b"[[#"):
        return _numeric_block(text, 3, names, line, ignore_case)
    head, colon, regex = text[2:end].partition(b":")
    if (blank := head.replace(b"\t", b" ").find(b" ")) >= 0:
        raise Malformed("unexpected whitespace", 2 + blank)
    name = required_name(text, 2, end)
    if not colon:
        if name.startswith(b"@"):
            return _numeric_block(text, 2, names, line, ignore_case)
        if name != head:
            raise Malformed("invalid name in string variable use", 2)
        return Block(uses=name)
    if name != head or name.startswith(b"@"):
        raise Malformed("invalid name in string variable definition", 2)
    if name in names.numbers:
        raise Malformed(f"numeric variable with name '{name.decode()}' already exists", 2)
    names.strings.add(name)
    return _regex_block(regex, end - len(regex), ignore_case, name) if regex else Block(defines=name)


def _numeric_block(text: bytes, start: int, names: Names, line: int, ignore_case: bool) -> Block:
    from harness.filecheck.numeric.block import parse_numeric_block  # Most check files have no numbers.

    format, defines, expression = parse_numeric_block(text, start, len(text) - 2, names, line, legacy=start == 2)
    if defines:
        names.numbers.setdefault(defines, (format, line))
    if expression:
        return Block(defines=defines, uses=text[start:-2], format=format, expression=expression)
    return _regex_block(format.regex(), start, ignore_case, defines)._replace(format=format)


def _regex_block(regex: bytes, offset: int, ignore_case: bool, defines: bytes | None = None) -> Block:
    try:
        nodes, groups, *_ = parse_regex(regex, ignore_case)
    except BadRegex as reason:
        raise BadBlockRegex(f"invalid regex: {reason}", offset) from None
    from_line_start, to_line_end = nodes[0] == Anchor(LINE_START), nodes[-1] == Anchor(LINE_END)
    literals, runs = [b""], []
    for node in nodes[from_line_start : len(nodes) - to_line_end]:
        if isinstance(node, bytes):
            literals[-1] += node.replace(b"%", b"%%")
        elif isinstance(node, Run):
            runs.append(node)
            literals.append(b"")
        elif not isinstance(node, Mark):
            return Block(regex, groups, None, defines)
    # The text after the block may complete a `{` at its end.
    if regex.rstrip(b"0123456789").endswith(b"{"):
        return Block(regex, groups, None, defines)
    return Block(regex, groups, Shape(tuple(literals), tuple(runs), from_line_start, to_line_end), defines)


class StrayBracket(Malformed):
    """The one fault in a pattern for which LLVM exits as if the input had not matched."""

    status = 1


class BadBlockRegex(Malformed):
    """A block that is well formed but for its regex."""
