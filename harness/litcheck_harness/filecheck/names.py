"""Variable names, and which of them a check file has introduced so far."""

import re

from litcheck_harness.filecheck.number_format import UNSIGNED, Format
from litcheck_harness.filecheck.source import BadValue

LINE = b"@LINE"
_NAME = re.compile(rb"[$@]?[A-Za-z_]\w*")


class Names:
    def __init__(self) -> None:
        self.strings: set[bytes] = set()
        self.numbers: dict[bytes, tuple[Format, int]] = {LINE: (UNSIGNED, 0)}
        """Each one's format, and the line that introduced it by a definition, or 0."""


def name_at(text: bytes, start: int, end: int) -> bytes | None:
    found = _NAME.match(text, start, end)
    return found[0] if found else None


def required_name(text: bytes, start: int, end: int) -> bytes:
    if name := name_at(text, start, end):
        return name
    if start == end:
        raise BadValue("empty variable name", start)
    if text[start:end] in (b"$", b"@"):
        raise BadValue(f"empty {'global' if text[start:end] == b'$' else 'pseudo'} variable name", end)
    raise BadValue("invalid variable name", start)
