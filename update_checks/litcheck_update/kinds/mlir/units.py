"""Cuts MLIR, in a test or in a tool's output, at its functions and at the marks of --split-input-file."""

import re
from collections.abc import Iterable, Iterator

from litcheck_harness.reading.checks import CheckLine, CheckReader

SPLIT_MARK = "// -----"

_FUNCTION = re.compile(
    r'\s*(?:[\w.]*func (?:\w+ )*@(?P<custom>"[^"]*"|[\w$.-]+)|"[\w.]*func"\(\).*?\bsym_name"? = "(?P<generic>[^"]*)")'
)
_SYMBOL = re.compile(r'@("[^"]*"|[\w$.-]+)|\bsym_name"? = "([^"]*)"')


def function_in(line: str) -> str | None:
    found = _FUNCTION.match(line) if "func" in line else None
    return found and (found["custom"] or found["generic"]).strip('"')


def symbol_in(text: str) -> str | None:
    found = _SYMBOL.search(text)
    return found and (found[1] or found[2]).strip('"')


def unit_name(function: str | None, section: int) -> str:
    if function is None:
        return f"section {section + 1}"
    return f"{function} in section {section + 1}" if section else function


def units(lines: Iterable[str]) -> Iterator[tuple[str, list[str]]]:
    """Every line is in one: a function's unit runs to the next function, and a section's to its first."""
    section = 0
    name, held = unit_name(None, 0), list[str]()
    for line in lines:
        function = function_in(line)
        if function is not None or line.strip() == SPLIT_MARK:
            if held:
                yield name, held
            section += function is None
            name, held = unit_name(function, section), []
        if held or line.strip():
            held.append(line)
    if held:
        yield name, held


def read_checks(
    lines: Iterable[str], reader: CheckReader, *, splits: bool
) -> Iterator[tuple[str, CheckLine | None, str]]:
    """Each line, with the unit that it is about if it is a check."""
    section = 0
    functions: dict[str, str | None] = {}
    for line in lines:
        check = reader.read(line)
        if line.strip() == SPLIT_MARK and splits:
            section, functions = section + 1, {}
        elif check and function_in(check.text):
            functions[check.prefix] = function_in(check.text)
        elif check and check.suffix == "LABEL":
            functions[check.prefix] = symbol_in(check.text) if "module" not in check.text else None
        yield line, check, unit_name(functions.get(check.prefix), section) if check else ""
