"""Finds the output that new checks stand for, so that a diff shows `%sum` where they have `[[SUM]]`."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from litcheck_harness.filecheck import CheckFile, Options, Trace, match, parse_checks
from litcheck_harness.filecheck.source import as_bytes, as_text
from litcheck_harness.reading.checks import CheckLine
from litcheck_update.testfile.code import LINE_END, LINE_START

GONE = "'"
"""Marks a variable of the old checks whose name now stands for another value."""

_VARIABLE = re.compile(r"\[\[(\$?\w+)(:|\]\])")
_ANY_NAME = "[^ ,()]+"


@dataclass
class Spelling:
    """Of one function."""

    lines: dict[int, str] = field(default_factory=dict)
    """The line of output for each check. A `-SAME` check is not counted, since it continues a line."""
    values: dict[str, str] = field(default_factory=dict)

    def of_old(self, text: str) -> str:
        spelt = _VARIABLE.sub(lambda variable: self.values.get(variable[1], variable[0]), text)
        return spelt.replace(f"{GONE}]]", "]]").removeprefix(LINE_START).removesuffix(LINE_END)

    def of_new(self, position: int, text: str) -> str:
        return self.lines[position] if position in self.lines else self.of_old(text)


def spellings(functions: Sequence[Sequence[CheckLine]], output: bytes) -> list[Spelling]:
    """All in one match, since the output may be long."""
    found = [Spelling() for _ in functions]
    lines: list[str] = []
    places: list[tuple[Spelling, int]] = []
    for checks, spelling in zip(functions, found, strict=True):
        defined: set[str] = set()
        position = -1
        for check in checks:
            position += check.suffix != "SAME"
            suffix = f"-{check.suffix}" if check.suffix else ""
            lines.append(f"CHECK{suffix}: {_self_contained(check.text, defined)}")
            places.append((spelling, position))
    parsed = parse_checks(as_bytes("\n".join(lines) + "\n"), Options())
    if not isinstance(parsed, CheckFile):
        return found
    result = match(parsed, output, Trace.MATCHES)
    text = result.input.text
    for event in result.matches:
        if event.directive.line > len(places):
            continue
        spelling, position = places[event.directive.line - 1]
        if event.end > event.start:
            start = text.rfind(b"\n", 0, event.end - 1) + 1
            spelling.lines[position] = as_text(text[start : text.find(b"\n", start) % (len(text) + 1)]).strip()
        for name, start, end in event.captures:
            spelling.values.setdefault(as_text(name), as_text(text[start:end]).removesuffix(":"))
    return found


def _self_contained(text: str, defined: set[str]) -> str:
    """A variable that another function defines, such as `[[ATTR0]]`, is defined at its first use here."""

    def define(variable: re.Match[str]) -> str:
        is_foreign = variable[2] == "]]" and variable[1] not in defined
        defined.add(variable[1])
        return f"[[{variable[1]}:{_ANY_NAME}]]" if is_foreign else variable[0]

    return _VARIABLE.sub(define, text)
