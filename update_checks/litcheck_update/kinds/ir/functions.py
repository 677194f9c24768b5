"""Finds the functions in printed IR."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from litcheck_harness.reading.language import Extent, line_after
from litcheck_update.kinds.llvm.names import unquote

_DEFINE = re.compile(r'^(?P<indent>[ \t]*)define [^@\n]*@(?P<name>"[^"\n]*"|[\w.$-]+) *\((?P<rest>.*)', re.MULTILINE)
_CLOSING = re.compile(r"\n(?:[ \t]*define |(?P<brace>[ \t]*\}|[^;{}\n]*+\}[ \t]*$))", re.MULTILINE)
_HEADER = re.compile(r'^define ([^@\n]*)@("[^"\n]*"|[\w.$-]+)(\(.*\{)\n', re.MULTILINE)
_ATTRIBUTES = re.compile(r"\s*;\s*Function Attrs: (.+)")
_MENTION = re.compile(r'(?P<header>^define [^@\n]*)?@(?P<name>"[^"\n]*"|[\w.$-]+)\(', re.MULTILINE)
_LOOSE_START = re.compile(r"^[ \t]*define\s+([^@]*)@([\w.$-]+)\s*(?=\()", re.MULTILINE)
_LOOSE_SIGNATURE_END = re.compile(r"[\w.-]\)[^{]*\{\n")
_NO_ARGUMENTS = re.compile(r"\(\)[^{]*\{\n")
_PLAIN_ATTRIBUTES = re.compile(r"[\w\s():,]+")


class Definition(NamedTuple):
    attributes: str
    result: str
    """All between `define` and the `@`."""
    name: str
    """As printed, with any quotes."""
    signature: str
    body: str
    span: tuple[int, int] = (0, 0)


def extents(text: str) -> Iterator[Extent]:
    """In a test too, where a function may be laid out in any way."""
    for define in _DEFINE.finditer(text):
        start, body = define.start(), line_after(text, define.end())
        if define["rest"].partition(";")[0].rstrip().endswith("}"):
            yield Extent(unquote(define["name"]), start, body, body, body)
            continue
        closing = _CLOSING.search(text, body - 1)
        body_end = closing.start() + 1 if closing else len(text)
        end = line_after(text, body_end) if closing and closing["brace"] else body_end
        start = text.rfind("\n", 0, start - 1) + 1 if attributes_above(text, start) else start
        # Machine IR starts with the module that it came from, indented. That is not the code under test.
        yield Extent(unquote(define["name"]), start, body, body if define["indent"] else body_end, end)


def definitions(output: str) -> Iterator[Definition]:
    for extent in extents(output):
        if header := _HEADER.search(output, extent.start, extent.body_start):
            body = output[extent.body_start : extent.body_end]
            attributes, span = attributes_above(output, header.start()), (extent.start, extent.body_end)
            yield Definition(attributes, header[1], header[2], header[3], body, span)


def definitions_by_patterns(output: str) -> Iterator[Definition]:
    """LLVM's script misses a quoted name, and reads on into the next function when a header is unusual."""
    if output.endswith("}"):
        output += "\n"
    position = 0
    while start := _LOOSE_START.search(output, position):
        signature = _NO_ARGUMENTS.match(output, start.end()) or _LOOSE_SIGNATURE_END.search(output, start.end())
        if not signature:
            return
        end = output.find("\n}\n", signature.end() - 1)
        if end < 0:
            return
        attributes = attributes_above(output, start.start())
        yield Definition(
            attributes if _PLAIN_ATTRIBUTES.fullmatch(attributes) else "",
            result=start[1],
            name=start[2],
            signature=output[start.end() : signature.end() - 1],
            body=output[signature.end() : end + 1],
            span=(signature.end(), end + 1),
        )
        position = end + 2


def called_before_defined(output: str) -> set[str]:
    """A label of just `@name(` may match such a call."""
    first: dict[str, bool] = {}
    for mention in _MENTION.finditer(output):
        first.setdefault(mention["name"], not mention["header"])
    return {name for name, called in first.items() if called}


def attributes_above(output: str, header: int) -> str:
    line_start = output.rfind("\n", 0, max(header - 1, 0)) + 1
    found = _ATTRIBUTES.match(output, line_start, header)
    return found[1].rstrip() if found else ""
