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
