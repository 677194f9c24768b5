"""Finds the part of an analysis that is about each function, by its heading."""

import re
from collections.abc import Collection, Iterator
from typing import NamedTuple

from litcheck_harness.reading.language import Extent
from litcheck_update.kinds.llvm.names import defined_name, unquote

VPLAN = "VPlan for loop in"
HEADING = re.compile(
    r"^(?:Printing analysis .* for function|\w+: Checking a loop in|VPlan for loop in|\S.* for function:?) "
    r"(?P<label>'(?P<quoted>.*?)'(?=:|$| )|@?(?P<bare>\S+?):?$).*\n(?:[ \t]*\n)*",
    re.MULTILINE,
)
_MENTION = re.compile(
    r"^(?:Function:|(?=\S).*?\b(?:(?:for|in|on) [Ff]unction:?|for:(?= @))) ['\"]?@?(?P<name>[-\w$.]*[\w$]).*\n",
    re.MULTILINE,
)
_DIAGNOSTIC = re.compile(r"\d+\.\s|.*?\b(?:error|ERROR|warning|remark):")
_OTHER_OUTPUT = re.compile(r"^(?:; ModuleID|===|define .*|.*-- Begin function)", re.MULTILINE)
_SCRIPT_FORMATS = (
    (re.compile("Printing analysis "), re.compile(r"\s*'[\w\s-]+' for function '([\w.$-]+)':\s*\n"), ""),
    (re.compile("(?:LV|LDist|HashRecognize): Checking a loop in "), re.compile(r"\s*'([\w.$-]+)'.*\s*\n"), ""),
    (re.compile(f"{VPLAN} "), re.compile(r"[^']*'([\w.$-]+)'.*\n"), f"{VPLAN} "),
)
"""For each that LLVM's script knows: what starts a heading, the rest of it, and what starts its label."""


class Heading(NamedTuple):
    start: int
    end: int
    name: str
    label: str


class FunctionReport(NamedTuple):
    """The text below a heading."""

    name: str
    label: str
    start: int
    end: int


def reports(output: str) -> list[FunctionReport]:
    found = list(headings(output))
    ends = [heading.start for heading in found[1:]] + [len(output)]
    return [FunctionReport(each.name, each.label, each.end, end) for each, end in zip(found, ends, strict=False)]


def reports_by_patterns(output: str) -> list[FunctionReport] | None:
    """LLVM's script reads an output in the first of its formats that it finds there. None if there is none."""
    for marker, rest, label_start in _SCRIPT_FORMATS:
        markers = list(marker.finditer(output))
        if not markers:
            continue
        found = []
        ends = [later.start() for later in markers[1:]] + [len(output)]
        for start, end in zip(markers, ends, strict=True):
            if heading := rest.match(output, start.end(), end):
                found.append(FunctionReport(heading[1], f"{label_start}'{heading[1]}'", heading.end(), end))
        return found
    return None


def headings(text: str) -> Iterator[Heading]:
    for found in HEADING.finditer(text):
        label = found["label"] if found["quoted"] else f"for function{found[0].split(' for function')[-1]}"
        label = f"{VPLAN} {label}" if found[0].startswith(VPLAN) else label
        yield Heading(*found.span(), found["quoted"] or unquote(found["bare"] or ""), label.strip())


def extents(text: str, defined: Collection[str]) -> Iterator[Extent]:
    """Headings have no fixed form, so any line that mentions another of the test's functions counts as one."""
    mentions = (Heading(*found.span(), found["name"], "") for found in _MENTION.finditer(text))
    starts: list[Heading] = []
    for heading in sorted([*headings(text), *(mention for mention in mentions if mention.name in defined)]):
        goes_on = starts and (heading.name == starts[-1].name or heading.start < starts[-1].end)
        if not goes_on and not _DIAGNOSTIC.match(text, heading.start):
            starts.append(heading)
    for heading, limit in zip(starts, [*(later.start for later in starts[1:]), len(text)], strict=False):
        # Some analyses print the function with their notes in it.
        others = _OTHER_OUTPUT.finditer(text, heading.end, limit)
        end = next((other.start() for other in others if defined_name(other[0]) != heading.name), limit)
        if heading.name in defined:
            yield Extent(heading.name, heading.start, heading.end, end, end)
