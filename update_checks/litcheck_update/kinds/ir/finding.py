"""Finds the functions in printed IR."""

import re
from collections.abc import Iterator
from typing import NamedTuple

_HEADER = re.compile(r'^define ([^@\n]*)@("[^"\n]*"|[\w.$-]+)(\(.*\{)\n', re.MULTILINE)
_LOOSE_START = re.compile(r"^[ \t]*define\s+([^@]*)@([\w.$-]+)\s*(?=\()", re.MULTILINE)
_LOOSE_SIGNATURE_END = re.compile(r"[\w.-]\)[^{]*\{\n")
_NO_ARGUMENTS = re.compile(r"\(\)[^{]*\{\n")
_ATTRIBUTES = re.compile(r"\s*;\s*Function Attrs: (.+)")
_PLAIN_ATTRIBUTES = re.compile(r"[\w\s():,]+")
_MENTION = re.compile(r'(?P<header>^define [^@\n]*)?@(?P<name>"[^"\n]*"|[\w.$-]+)\(', re.MULTILINE)


class Definition(NamedTuple):
    attributes: str
    result: str
    """All between `define` and the `@`."""
    name: str
    """As printed, with any quotes."""
    signature: str
    body: str


def names(output: str) -> list[str]:
    return [header[2] for header in _HEADER.finditer(output)]


def definitions(output: str) -> Iterator[Definition]:
    for header in _HEADER.finditer(output):
        end = output.find("\n}", header.end() - 1)
        if end >= 0:
            body = output[header.end() : end + 1]
            yield Definition(_attributes(output, header.start()), header[1], header[2], header[3], body)


def definitions_as_upstream(output: str) -> Iterator[Definition]:
    """LLVM's script misses a quoted name, and reads on into the next function when a header is unusual."""
    position = 0
    while start := _LOOSE_START.search(output, position):
        signature = _NO_ARGUMENTS.match(output, start.end()) or _LOOSE_SIGNATURE_END.search(output, start.end())
        end = (
            (output + "\n" if output.endswith("}") else output).find("\n}\n", signature.end() - 1) if signature else -1
        )
        if not signature or end < 0:
            return
        attributes = _attributes(output, start.start())
        yield Definition(
            attributes if _PLAIN_ATTRIBUTES.fullmatch(attributes) else "",
            start[1],
            start[2],
            output[start.end() : signature.end() - 1],
            output[signature.end() : end + 1],
        )
        position = end + 2


def called_before_defined(output: str) -> set[str]:
    """A label of just `@name(` may match such a call."""
    first: dict[str, bool] = {}
    for mention in _MENTION.finditer(output):
        first.setdefault(mention["name"], not mention["header"])
    return {name for name, called in first.items() if called}


def _attributes(output: str, header: int) -> str:
    line_start = output.rfind("\n", 0, max(header - 1, 0)) + 1
    found = _ATTRIBUTES.match(output, line_start, header)
    return found[1].rstrip() if found else ""
