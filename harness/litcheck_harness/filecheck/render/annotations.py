"""Events as the labelled marks that stand under the lines of an input dump."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from litcheck_harness.filecheck.check_file import CheckFile
from litcheck_harness.filecheck.directives import Directive, DirectiveKind
from litcheck_harness.filecheck.regex.nodes import NOWHERE
from litcheck_harness.filecheck.render.messages import variable_notes
from litcheck_harness.filecheck.render.snippet import CYAN, GREEN, MAGENTA, RED
from litcheck_harness.filecheck.result import Event, Outcome


class Style(NamedTuple):
    lead: str
    color: int
    note: str = ""

    @property
    def is_error(self) -> bool:
        return self.color in (RED, MAGENTA)


GOOD_MATCH = Style("^", GREEN)
_INTENDED = Style("?", MAGENTA, "possible intended match")
_STYLES = {
    Outcome.MATCHED: GOOD_MATCH,
    Outcome.LABEL_FOUND: GOOD_MATCH,
    Outcome.ABSENT: Style("X", GREEN),
    Outcome.DISCARDED: Style("!", CYAN, "discard: overlaps earlier match"),
    Outcome.NOT_FOUND: Style("X", RED, "error: no match found"),
    Outcome.WRONG_LINE: Style("!", RED, "error: match on wrong line"),
    Outcome.EXCLUDED: Style("!", RED, "error: no match expected"),
    Outcome.INVALID: Style("X", RED, "error: match failed for invalid pattern"),
}


class Annotation(NamedTuple):
    label: str
    style: Style
    start: int
    end: int
    note: str
    """Replaces the style's."""


def annotate(checks: CheckFile, shown: Sequence[tuple[Event, int | None]], verbosity: int) -> list[Annotation]:
    """`shown` has each event with its intended match."""
    implicit = {directive.source: f"imp{number}" for number, (directive, _) in enumerate(checks.implicit, 1)}
    marks: list[tuple[Directive, Style, int, int, str]] = []
    for event, intended in shown:
        directive, style = event.directive, _STYLES[event.outcome]
        notes = [("", event.start, event.end)]
        notes += [(fault.message, event.start, event.start) for fault in event.faults]
        if verbosity or event.outcome is not Outcome.WRONG_LINE:
            notes += [note for note in variable_notes(event) if note[1] != NOWHERE]
        while event.outcome is Outcome.WRONG_LINE and marks and marks[-1][0] is directive:
            marks.pop()  # The match was not good after all.
        marks += [(directive, style, start, end, note) for note, start, end in notes]
        if intended is not None:
            marks.append((directive, _INTENDED, intended, intended, ""))
    totals = Counter((mark[0].source, mark[0].offset) for mark in marks)
    seen: Counter[object] = Counter()
    annotations = []
    for directive, style, start, end, note in marks:
        kind = (
            "count"
            if directive.times > 1
            else "check"
            if directive.kind is DirectiveKind.PLAIN
            else directive.kind.name
        )
        place = implicit.get(directive.source) or checks.source.line(directive.offset)
        key = directive.source, directive.offset
        ordinal = f"'{seen[key]}" if totals[key] > 1 else ""
        seen[key] += 1
        annotations.append(Annotation(f"{kind.lower()}:{place}{ordinal}", style, start, end, note))
    return annotations
