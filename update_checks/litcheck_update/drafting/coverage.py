"""Which functions the checks of a test are about."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence

from litcheck_update.drafting.task import Run
from litcheck_update.drafting.text import as_text
from litcheck_update.testfile.check_lines import OwnChecks
from litcheck_update.testfile.saved import decode, encode

GLOBALS, ATTRIBUTES, METADATA = "the global variables", "the attribute groups", "the metadata"
SECTIONS = (GLOBALS, ATTRIBUTES, METADATA)

DEFINE = re.compile(r'\s*define\s[^@]*@("[^"]*"|[\w.$-]+)\s*\(')
MIR_NAME = re.compile(r"""name: *('(?:[^']|'')*'|"[^"]*"|\S+)""")
_SECTION_CHECKS = {
    GLOBALS: re.compile(r"@\S+ = "),
    ATTRIBUTES: re.compile(r"attributes #"),
    METADATA: re.compile(r"(?:!\d+|\[\[\S+) = (?:distinct )?!"),
}
_NAME_IN_LABEL = re.compile(r"""@("[^"]*"|[\w.$-]+)|('[^']+')|name: *("[^"]*"|[^\s']\S*)|("[^"]*"|[\w.$#@-]+)""")
_DECORATION = re.compile(r"\A(?:\.?L_?|l_|[_.#@$])|@\d+\Z")

Coverage = Mapping[str, Collection[str]]
"""From a prefix to the functions and sections that it checks."""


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
    return symbol, _DECORATION.sub("", symbol), f"\x01{symbol}"


def defined_name(line: str) -> str | None:
    found = ("define" in line and DEFINE.match(line)) or MIR_NAME.match(line)
    return unquote(found[1]) if found else None


def named_in(label: str, names: Collection[str]) -> str | None:
    found = sorted(_NAME_IN_LABEL.finditer(as_text(label)), key=lambda match: match.lastindex or 0)
    return next((name for match in found for name in spellings(match[match.lastindex or 0]) if name in names), None)


def section_checked_by(pattern: str) -> str | None:
    return next((section for section, shape in _SECTION_CHECKS.items() if shape.match(pattern)), None)


def coverage(lines: Sequence[str], own: OwnChecks, names: Collection[str]) -> Coverage:
    covered: defaultdict[str, set[str]] = defaultdict(set)
    for prefix, subject in _subjects(lines, own, names):
        covered[prefix].add(subject)
    return covered


def checks(covered: Coverage, run: Run, subject: str) -> bool:
    return any(subject in covered.get(prefix, ()) for prefix in run.prefixes)


def _subjects(lines: Sequence[str], own: OwnChecks, names: Collection[str]) -> Iterator[tuple[str, str]]:
    inside: str | None = None
    labelled: set[str] = set()
    for line in lines:
        if check := own.read(line):
            if check.suffix == "LABEL":
                labelled.add(check.prefix)
                if subject := named_in(check.text, names) or inside:
                    yield check.prefix, subject
            elif inside is None:
                if section := section_checked_by(check.text):
                    yield check.prefix, section
            elif check.prefix not in labelled and check.suffix != "NOT" and "Function Attrs:" not in line:
                yield check.prefix, inside
        elif name := defined_name(line):
            inside, labelled = name, set()
        elif line.lstrip().startswith(("}", "...")):
            inside = None
