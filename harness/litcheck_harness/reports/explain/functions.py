"""Gives each function's checks their part of the output.

FileCheck gives up at the first label that it cannot find. Every function is wanted here, so the search goes on.
"""

import re
from bisect import bisect_right
from collections.abc import Container, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from litcheck_harness.filecheck import CheckFile, Directive, DirectiveKind
from litcheck_harness.filecheck.check_file import Step
from litcheck_harness.filecheck.pattern_reader import NEVER
from litcheck_harness.filecheck.searcher import Searcher
from litcheck_harness.filecheck.source import as_text

OUTSIDE_FUNCTIONS = "the text outside functions"
_ATTRIBUTES = b"Function Attrs:"
_SYMBOL = rb'@(?:"[^"]*"|[-\w.$]+)'
_NAME_IN_LABEL = re.compile(rb"(%s)\(|(%s)|name: (\S+)|'([^']+)'|^(\S+)[:(]" % (_SYMBOL, _SYMBOL))


class Function(NamedTuple):
    name: str
    label: Directive
    """Or its first check, if it has no label."""
    steps: list[Step]
    span: tuple[int, int] | None
    """Its whole lines in the output. None if it is not there."""
    comes_before: str | None = None
    """The function that the checks expect first, if the output has them the other way round."""


def split_functions(checks: CheckFile, text: bytes) -> Iterator[Function]:
    steps = checks.steps
    labels = [index for index, step in enumerate(steps) if step[0].kind is DirectiveKind.LABEL]
    # A function's attributes are printed, and checked, on the line before its label.
    firsts = [index - (index > 0 and _ATTRIBUTES in steps[index - 1][0].text) for index in labels]
    places = [_with_attributes(text, place) for place in _find_labels(checks, [steps[index] for index in labels], text)]
    starts = [*sorted(place for place in places if place is not None), len(text)]
    if leading := _steps_between(steps, 0, firsts[0] if firsts else len(steps)):
        yield Function(OUTSIDE_FUNCTIONS if labels else "the output", leading[0][0], leading, (0, starts[0]))
    previous: Function | None = None
    for index, (first, stop), place in zip(labels, pairwise([*firsts, len(steps)]), places, strict=True):
        label = steps[index][0]
        span = None if place is None else (place, starts[min(bisect_right(starts, place), len(starts) - 1)])
        swapped = previous.name if previous and previous.span and span and span < previous.span else None
        middle = _start_of_globals(checks, index, stop)
        function = Function(_name(label.text), label, _steps_between(steps, first, middle), span, swapped)
        yield function
        previous = function if span else previous
        if middle < stop:
            start, end = span or (starts[-2] if len(starts) > 1 else 0, len(text))
            yield Function(
                OUTSIDE_FUNCTIONS,
                steps[middle][0],
                _steps_between(steps, middle, stop),
                (max(text.find(b"\n}\n", start, end) + 1, start), end),
            )


def _find_labels(checks: CheckFile, labels: Sequence[Step], text: bytes) -> Iterator[int | None]:
    searcher = Searcher(text, checks.options.ignore_case, checks.strings, checks.numbers)
    taken: set[int] = set()
    at = 0
    for directive, pattern, _ in labels:
        span = searcher.find(directive, pattern, at, len(text)) or searcher.find(directive, pattern, 0, at)
        place = text.rfind(b"\n", 0, span[0]) + 1 if span else None
        if place is None or place in taken:
            place = _definition(_name(directive.text), text, taken)
        if place is not None:
            taken.add(place)
            at = text.find(b"\n", place) + 1 or len(text)
        yield place


def _with_attributes(text: bytes, place: int | None) -> int | None:
    if not place:
        return place
    before = text.rfind(b"\n", 0, place - 1) + 1
    return before if _ATTRIBUTES in text[before:place] else place


def _definition(name: str, text: bytes, taken: Container[int]) -> int | None:
    """A label of IR also spells the return type and the linkage, which may be what changed."""
    found = re.search(rb"^define [^\n@]*%s\(" % re.escape(name.encode(errors="surrogateescape")), text, re.MULTILINE)
    return found.start() if found and found.start() not in taken else None


def _name(label: bytes) -> str:
    found = _NAME_IN_LABEL.search(label)
    return as_text(found[found.lastindex or 0] if found else label)


def _steps_between(steps: Sequence[Step], first: int, stop: int) -> list[Step]:
    """The `-NOT` and `-DAG` checks that stand before a label are about the function before it."""
    own = list(steps[first:stop])
    if own and own[0][0].kind is DirectiveKind.LABEL:
        own[0] = (*own[0][:2], ())
    if stop < len(steps) and steps[stop][0].kind is DirectiveKind.LABEL and steps[stop][2]:
        own.append((steps[stop][0]._replace(kind=DirectiveKind.EOF), NEVER, steps[stop][2]))
    return own


def _start_of_globals(checks: CheckFile, first: int, stop: int) -> int:
    """The checks of attributes and metadata follow the last function's, after a line with only `;.`."""
    starts = [step[0].start for step in checks.steps[first:stop]]
    separator = re.compile(rb"^(?:;|//|#)\.$", re.MULTILINE).search(checks.source.text, starts[0], starts[-1])
    return first + bisect_right(starts, separator.start()) if separator else stop
