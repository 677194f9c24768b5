"""Gives each function's checks their part of the output.

FileCheck gives up at the first label that it cannot find. Every function is wanted here, so the search goes on.
"""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from litcheck_harness.filecheck import CheckFile, Directive, DirectiveKind, Source
from litcheck_harness.filecheck.check_file import Step
from litcheck_harness.filecheck.pattern_reader import NEVER
from litcheck_harness.filecheck.searcher import Searcher
from litcheck_harness.filecheck.source import as_text
from litcheck_harness.reading.functions import Outline
from litcheck_harness.reading.language import WHOLE_OUTPUT
from litcheck_harness.reports.explain.subjects import Subjects

OUTSIDE_FUNCTIONS = "the text outside functions"


class CheckedPart(NamedTuple):
    name: str
    label: Directive
    """Or its first check, if it has no label."""
    steps: list[Step]
    lines: range | None
    """Of the output, from 0. None if it is not there."""
    code_end: int | None = None
    """The line after its last instruction, if it is a function."""
    has_loose_body: bool = False
    comes_before: str | None = None
    """The function that the checks expect first, if the output has them the other way round."""


def split_functions(checks: CheckFile, output: Source, about: Subjects) -> Iterator[CheckedPart]:
    steps, total = checks.steps, output.line(len(output.text))
    outline, language, by_line = about
    subjects = [by_line.get(step[0].line) for step in steps]
    labels = [index for index, step in enumerate(steps) if step[0].kind is DirectiveKind.LABEL]
    # A line of a function's heading may be printed, and checked, before its label.
    firsts = [
        n - (n > 0 and subjects[n - 1] == subjects[n] and steps[n - 1][0].kind is DirectiveKind.PLAIN) for n in labels
    ]
    places = list(_places(checks, [(steps[index], subjects[index]) for index in labels], output, outline))
    starts = [*sorted(place for place in places if place is not None), total]
    if leading := _steps_between(steps, 0, firsts[0] if firsts else len(steps)):
        yield CheckedPart(OUTSIDE_FUNCTIONS if labels else WHOLE_OUTPUT, leading[0][0], leading, range(starts[0]))
    previous: CheckedPart | None = None
    for index, (first, stop), place in zip(labels, pairwise([*firsts, len(steps)]), places, strict=True):
        label, subject = steps[index][0], subjects[index]
        middle = next((n for n in range(index, stop) if subjects[n] not in (subject, None)), stop)
        name = language.sigil + subject if subject else as_text(label.text)
        part = CheckedPart(name, label, _steps_between(steps, first, middle), None)
        rest = range(starts[-2] if len(starts) > 1 else 0, total)
        if place is not None:
            rest = range(place, starts[min(bisect_right(starts, place), len(starts) - 1)])
            swapped = previous.name if previous and previous.lines and place < previous.lines.start else None
            previous = part = part._replace(lines=rest, comes_before=swapped)
            if function := outline.at(place):
                part = part._replace(code_end=function.body.stop, has_loose_body=function.language.has_loose_bodies)
                rest = range(min(function.body.stop, rest.stop), rest.stop)
        yield part
        if middle < stop:
            yield CheckedPart(OUTSIDE_FUNCTIONS, steps[middle][0], _steps_between(steps, middle, stop), rest)


def _places(
    checks: CheckFile, labels: Sequence[tuple[Step, str | None]], output: Source, outline: Outline
) -> Iterator[int | None]:
    """The line at which each label's function starts."""
    text = output.text
    searcher = Searcher(text, checks.options.ignore_case, checks.strings, checks.numbers)
    taken: set[int] = set()
    at = 0
    for (directive, pattern, _), name in labels:
        # A label may also spell a type or a linkage, which may be what changed.
        places = [function.lines.start for function in outline.by_name.get(name or "", ())]
        if span := searcher.find(directive, pattern, at, len(text)) or searcher.find(directive, pattern, 0, at):
            at, line = span[1], output.line(span[0]) - 1
            function = outline.at(line)
            places.insert(0, function.lines.start if function and line < function.body.start else line)
        place = next((place for place in places if place not in taken), None)
        taken.update([] if place is None else [place])
        yield place


def _steps_between(steps: Sequence[Step], first: int, stop: int) -> list[Step]:
    """The `-NOT` and `-DAG` checks that stand before a label are about the function before it."""
    own = list(steps[first:stop])
    if own and own[0][0].kind is DirectiveKind.LABEL:
        own[0] = (*own[0][:2], ())
    if stop < len(steps) and steps[stop][0].kind is DirectiveKind.LABEL and steps[stop][2]:
        own.append((steps[stop][0]._replace(kind=DirectiveKind.EOF), NEVER, steps[stop][2]))
    return own
