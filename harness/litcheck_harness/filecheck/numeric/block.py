"""Reads the inside of a numeric block: `%FORMAT, NAME: == EXPRESSION`, each part optional."""

import re
from typing import NamedTuple

from litcheck_harness.filecheck.limits import MAX_PRECISION, OWN_LIMIT
from litcheck_harness.filecheck.names import Names, required_name
from litcheck_harness.filecheck.number_format import Format
from litcheck_harness.filecheck.numeric.expression import Expression
from litcheck_harness.filecheck.numeric.parser import ExpressionParser
from litcheck_harness.filecheck.source import BadValue

_BAD_FORMAT = "invalid matching format specification in expression"


class NumericBlock(NamedTuple):
    format: Format
    defines: bytes | None
    expression: Expression
    """Empty if any number will do."""


def parse_numeric_block(
    text: bytes, start: int, end: int, names: Names, line: int, legacy: bool = False
) -> NumericBlock:
    """The caller adds the variable that the block defines to `names`."""
    format, precision = None, 0
    comma = text.find(b",", start, end)
    if comma >= 0 and b"(" not in text[start:comma]:
        format, precision = _format(text, *_trimmed(text, start, comma))
        start = comma + 1
    colon = text.find(b":", start, end)
    at = _trimmed(text, max(start, colon + 1), end)[0]
    constrained = text.startswith(b"==", at, end)
    at, stop = _trimmed(text, at + 2 * constrained, end)
    expression: Expression = ()
    if at < stop:
        parser = ExpressionParser(text, at, stop, names, line)
        expression, implicit = parser.parse(legacy, constrained)
        if parser.conflicts and not format:
            conflict = BadValue(*parser.conflicts[0])
            conflict.faults = parser.conflicts
            raise conflict
        format = format or implicit
    elif constrained:
        raise BadValue("empty numeric expression should not have a constraint", at)
    format = format or Format("u", precision)
    defines = _defined_name(text, _trimmed(text, start, colon)[0], colon, format, names) if colon >= 0 else None
    return NumericBlock(format, defines, expression)


def _trimmed(text: bytes, start: int, end: int) -> tuple[int, int]:
    start = end - len(text[start:end].lstrip(b" \t"))
    return start, start + len(text[start:end].rstrip(b" \t"))


def _format(text: bytes, start: int, end: int) -> tuple[Format | None, int]:
    found = re.compile(rb"%(#?)(?:\.(\d*))?(.?)[ \t]*", re.DOTALL).match(text, start, end)
    if not found:
        raise BadValue(_BAD_FORMAT, start)
    alternate, digits, conversion = found.groups()
    precision = int((digits or b"").lstrip(b"0")[:11] or b"0")
    if digits == b"" or precision >= 1 << 32:
        raise BadValue("invalid precision in format specifier", found.start(2))
    if precision > MAX_PRECISION:
        raise BadValue(f"invalid precision in format specifier {OWN_LIMIT}", found.start(2))
    if conversion not in b"udxX":
        raise BadValue("invalid format specifier in expression", found.start(3))
    if alternate and conversion not in (b"x", b"X"):
        raise BadValue("alternate form only supported for hex values", found.start(1))
    if found.end() < end:
        raise BadValue(_BAD_FORMAT, found.end())
    return Format(conversion.decode(), precision, bool(alternate)) if conversion else None, precision


def _defined_name(text: bytes, start: int, end: int, format: Format, names: Names) -> bytes:
    name = required_name(text, start, end)
    after = start + len(name)
    if name.startswith(b"@"):
        raise BadValue("definition of pseudo numeric variable unsupported", start)
    if name in names.strings:
        raise BadValue(f"string variable with name '{name.decode()}' already exists", start)
    if (rest := _trimmed(text, after, end)[0]) < end:
        raise BadValue("unexpected characters after numeric variable name", rest)
    if name in names.numbers and names.numbers[name][0] != format:
        raise BadValue("format different from previous variable definition", end)
    return name
