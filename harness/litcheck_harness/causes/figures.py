"""Lines that state a figure: the resources that a function takes, and the cost of an instruction."""

import re
from typing import NamedTuple

from litcheck_harness.causes.difference import Difference

COST = re.compile(r"^Cost Model: (.*?) for(?: instruction)?: ")
_FIGURE = re.compile(
    r"(?:[;#/]+ (?P<comment>[\w:]+): |\.amdhsa_(?P<directive>\w+) |\.(?P<metadata>\w+): |\.set \S+\.(?P<symbol>\w+), )"
    r"(?P<value>\d+|\w+\(.*\)|\S+\.\w+.*?)(?:\{\{\$\}\}| bytes\S*(?: .*)?)?"
)


class _Resource(NamedTuple):
    keys: re.Pattern[str]
    name: str
    worse: str
    better: str
    less_is_worse: bool = False


_RESOURCES = (
    _Resource(re.compile(r"(?i)spill_count"), "spills", "more spills", "fewer spills"),
    _Resource(re.compile(r"(?i)(?:num|free)_?vgpr|vgpr_count"), "VGPRs", "more VGPRs", "fewer VGPRs"),
    _Resource(re.compile(r"(?i)(?:num|free|numbered)_?sgpr|^sgpr_count"), "SGPRs", "more SGPRs", "fewer SGPRs"),
    _Resource(re.compile(r"(?i)num_?agpr|agpr_count"), "AGPRs", "more AGPRs", "fewer AGPRs"),
    _Resource(re.compile(r"ScratchSize|private_seg(?:ment_fixed)?_size"), "scratch", "more scratch", "less scratch"),
    _Resource(re.compile(r"LDSByteSize|group_segment_fixed_size"), "LDS", "more LDS", "less LDS"),
    _Resource(re.compile(r"Occupancy"), "occupancy", "less occupancy", "more occupancy", less_is_worse=True),
)


class Figure(NamedTuple):
    key: str
    value: str
    """A number, or an expression if it depends on a function that the module does not have."""


def figure_in(line: str) -> Figure | None:
    found = _FIGURE.fullmatch(line)
    if not found:
        return None
    return Figure(found["comment"] or found["directive"] or found["metadata"] or found["symbol"], found["value"])


def figure_difference(old: Figure, new: Figure) -> Difference:
    resource = next((each for each in _RESOURCES if each.keys.search(old.key)), None)
    if not resource or not old.value.isdigit() or old.value == new.value:
        return Difference(f"another {old.key}")
    if not new.value.isdigit():
        return Difference(f"{resource.name} {old.value} -> unknown", resource.worse, is_regression=True)
    if (_order(new.value) < _order(old.value)) == resource.less_is_worse:
        return Difference(f"{resource.name} {old.value} -> {new.value}", resource.worse, is_regression=True)
    return Difference(resource.better)


def _order(digits: str) -> tuple[int, str]:
    """`int` refuses a very long number."""
    return len(digits), digits


def spill_differences(old: list[str], new: list[str]) -> list[Difference]:
    """By the comments with which llc marks spills on every target."""
    before, after = (sum(line.endswith(" Spill") for line in lines) for lines in (old, new))
    return [Difference(f"spills {before} -> {after}", "more spills", is_regression=True)] if after > before else []
