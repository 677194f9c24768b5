"""The names of functions in IR, in machine IR and in labels, and which of them each check is about."""

import re
from collections.abc import Collection, Iterator, Sequence

from litcheck_harness.reading.checks import CheckLine, CheckReader
from litcheck_update.generators.text import as_text
from litcheck_update.testfile.saved import decode, encode

GLOBALS, ATTRIBUTES, METADATA = "the global variables", "the attribute groups", "the metadata"
SECTIONS = (GLOBALS, ATTRIBUTES, METADATA)

DEFINE = re.compile(r'\s*define\s[^@]*@("[^"]*"|[\w.$-]+)\s*\(')
MIR_NAME = re.compile(r"""name: *('(?:[^']|'')*'|"[^"]*"|\S+(?: +[^\s#]\S*)*)""")
_SECTION_CHECKS = {
    GLOBALS: re.compile(r"@\S+ = "),
    ATTRIBUTES: re.compile(r"attributes #"),
    METADATA: re.compile(r"(?:!\d+|\[\[\S+) = (?:distinct )?!"),
}
_NAME_IN_LABEL = re.compile(r"""@("[^"]*"|[\w.$-]+)|('[^']+')|name: *("[^"]*"|[^\s'](?:.*\S)?)|("[^"]*"|[\w.$#@-]+)""")
_FUNCTION_LABEL = re.compile(r"(?:define .*)?@[^\s(]+(?:\(.*)?|name: .+|'.+'|(?!L[A-Z]{2}|Lfunc)[A-Za-z_][\w.$]*:")
_DECORATION = re.compile(r"\A(?:\.?L(?:\.\.|[_#@])?|l_|[_.#@$])|@@?\d+\Z|(?<=@)\$\$h")
"""What a target adds to a name: for private linkage, for the object format, for a calling convention, for Arm64EC."""


def unquote(name: str) -> str:
    """A name of IR or of YAML, as its symbol spells it."""
    if name.startswith("'"):
        return name[1:-1].replace("''", "'")
    if not name.startswith('"'):
        return name
    escape = rb"\\(?:x?([0-9A-Fa-f]{2})|\\)"
    return decode(re.sub(escape, lambda found: bytes([int(found[1] or b"5c", 16)]), encode(name[1:-1])))


def spellings(symbol: str) -> tuple[str, ...]:
    """The names that may have given this label, before a target decorated them."""
    symbol = unquote(symbol)
    plain = _DECORATION.sub("", symbol)
    # PTX has no dots, and `.L_x` is as much the private `_x` of ELF as the private `x` of 32-bit Windows.
    others = symbol.replace("_$_", "."), symbol.removeprefix(".L")
    return symbol, plain, f"\x01{symbol}", *others


def defined_name(line: str) -> str | None:
    found = ("define" in line and DEFINE.match(line)) or MIR_NAME.match(line)
    return unquote(found[1]) if found else None


def names_in(label: str) -> list[str]:
    """What it may call its function, the likeliest first."""
    found = sorted(_NAME_IN_LABEL.finditer(as_text(label)), key=lambda match: match.lastindex or 0)
    return [name for match in found for name in spellings(match[match.lastindex or 0])]


def named_in(label: str, names: Collection[str]) -> str | None:
    return next((name for name in names_in(label) if name in names), None)


def is_function_label(label: str) -> bool:
    return _FUNCTION_LABEL.fullmatch(label.strip()) is not None


def section_checked_by(pattern: str) -> str | None:
    return next((section for section, shape in _SECTION_CHECKS.items() if shape.match(pattern)), None)


def checks_by_function(
    lines: Sequence[str], reader: CheckReader, printed: Collection[str]
) -> Iterator[tuple[int, CheckLine, str | None]]:
    """A check is about the function of the label above it, or else about the one in which it stands."""

    def function_of(label: CheckLine) -> str | None:
        return named_in(label.text, printed) or inside or next(iter(names_in(label.text)), None)

    inside: str | None = None
    labelled: dict[str, str | None] = {}
    for at, line in enumerate(lines):
        if check := reader.read(line):
            following = reader.read(lines[at + 1]) if "Function Attrs:" in line and at + 1 < len(lines) else None
            if check.suffix == "LABEL" or (following and following.suffix == "LABEL"):
                labelled[check.prefix] = function_of(following or check)
            elif inside is None and not (check.suffix and check.prefix in labelled) and section_checked_by(check.text):
                labelled.pop(check.prefix, None)
                yield at, check, section_checked_by(check.text)
                continue
            yield at, check, labelled.get(check.prefix, inside)
        elif name := defined_name(line):
            inside, labelled = name, {}
        elif line.lstrip().startswith(("}", "...")):
            inside, labelled = None, {}
