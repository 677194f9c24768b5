"""The registers, scratch, LDS and occupancy of AMDGPU functions, as llc prints them and as checks state them."""

import re
from collections.abc import Iterable, Iterator, Sequence

from litcheck_harness.reading.checks import CheckLine
from litcheck_harness.shell.checkers import input_file

RESOURCES_ENDING = ".resources"
"""Of the file through which the output reaches the resource checks."""
LABEL_START = "{{^}}"
_FIELDS = "TotalNumSgprs|NumSgprs|NumVgprs|NumAgprs|ScratchSize|LDSByteSize|Occupancy"
_LABEL_OR_FIELD = re.compile(rf'^(?P<symbol>"[^"\n]*"|[^\s:"]+):\s+; @|^; (?P<field>{_FIELDS}): (?P<value>.+)', re.M)
_FIELD_CHECK = re.compile(rf"; (?P<field>{_FIELDS}): (?P<value>(?:(?!\{{\{{|\[\[).)+?)(?:\{{\{{\$\}}\}}| bytes)")

Usage = dict[str, dict[str, str]]
"""For each function's symbol, in the output's order, the value of each field. That may be an expression."""


def checks_resources(checker: Sequence[str]) -> bool:
    """Whether this FileCheck command is one that --resource-checks wrote."""
    return (input_file(checker) or "").endswith(RESOURCES_ENDING)


def usage_in(output: str) -> Usage:
    usage: Usage = {}
    symbol = ""
    for found in _LABEL_OR_FIELD.finditer(output):
        symbol = found["symbol"] or symbol
        if found["field"] and symbol:
            usage.setdefault(symbol, {}).setdefault(found["field"], found["value"].strip())
    return usage


def field_check(field: str, value: str) -> str:
    """It matches to the end of the number, or 1 would pass for 10."""
    number, unit, _ = value.partition(" bytes")
    return f"; {field}: {number}{unit or '{{$}}'}"


def stated_field(check: CheckLine) -> tuple[str, str] | None:
    """The field and its value, if the check has the form that is generated."""
    found = None if check.suffix else _FIELD_CHECK.fullmatch(check.text)
    return (found["field"], found["value"]) if found else None


def is_generated(check: CheckLine) -> bool:
    return bool(stated_field(check)) or (check.suffix == "LABEL" and check.text.startswith(LABEL_START))


def setbacks(old: Iterable[CheckLine], new: Iterable[CheckLine]) -> Iterator[str]:
    """What costs a kernel most, between the old and the new checks of one function for one target."""
    before, after = (dict(filter(None, map(stated_field, checks))) for checks in (old, new))
    for field, label, worse in (("Occupancy", "occupancy", -1), ("ScratchSize", "scratch", 1)):
        was, now = before.get(field), after.get(field)
        if was and now and was != now and was.isdigit():
            # An expression means that the value now depends on a function that the module does not have.
            if not now.isdigit():
                yield f"{label} {was} -> unknown"
            elif (int(now) - int(was)) * worse > 0:
                yield f"{label} {was} -> {now}" + (" bytes" if field == "ScratchSize" else "")
