"""Events as the labelled marks that stand under the lines of an input dump."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from litcheck_harness.filecheck.check_file import CheckFile
from litcheck_harness.filecheck.directives import Directive, DirectiveKind
from litcheck_harness.filecheck.regex.nodes import NOWHERE
from litcheck_harness.filecheck.render.messages import variable_notes
from litcheck_harness.filecheck.render.snippet import CYAN, GREEN, MAGENTA, RED
from litcheck_harness.filecheck.result import Event, MatchType


class MarkerStyle(NamedTuple):
    lead: str
    color: int
    note: str = ""

    @property
    def is_error(self) -> bool:
        return self.color in (RED, MAGENTA)


GOOD_MATCH = MarkerStyle("^", GREEN)
_INTENDED = MarkerStyle("?", MAGENTA, "possible intended match")
_STYLES = {
    MatchType.MATCHED: GOOD_MATCH,
    MatchType.LABEL_FOUND: GOOD_MATCH,
    MatchType.ABSENT: MarkerStyle("X", GREEN),
    MatchType.DISCARDED: MarkerStyle("!", CYAN, "discard: overlaps earlier match"),
    MatchType.NOT_FOUND: MarkerStyle("X", RED, "error: no match found"),
    MatchType.WRONG_LINE: MarkerStyle("!", RED, "error: match on wrong line"),
    MatchType.EXCLUDED: MarkerStyle("!", RED, "error: no match expected"),
    MatchType.INVALID: MarkerStyle("X", RED, "error: match failed for invalid pattern"),
}


class InputAnnotation(NamedTuple):
    label: str
    style: MarkerStyle
    start: int
    end: int
    note: str
    """Replaces the style's."""


def annotate(checks: CheckFile, shown: Sequence[tuple[Event, int | None]], verbosity: int) -> list[InputAnnotation]:
    """`shown` has each event with its intended match."""
    implicit = {directive.source: f"imp{number}" for number, (directive, _) in enumerate(checks.implicit, 1)}
    marks: list[tuple[Directive, MarkerStyle, int, int, str]] = []
    for event, intended in shown:
        directive, style = event.directive, _STYLES[event.outcome]
        notes = [("", event.start, event.end)]
        notes += [(fault.message, event.start, event.start) for fault in event.faults]
        if verbosity or event.outcome is not MatchType.WRONG_LINE:
            notes += [note for note in variable_notes(event) if note[1] != NOWHERE]
        while event.outcome is MatchType.WRONG_LINE and marks and marks[-1][0] is directive:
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
        annotations.append(InputAnnotation(f"{kind.lower()}:{place}{ordinal}", style, start, end, note))
    return annotations
