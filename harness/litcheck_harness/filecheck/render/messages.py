"""The errors, remarks and notes that FileCheck prints for each event."""

from collections.abc import Iterator

from litcheck_harness.filecheck.directives import DirectiveKind
from litcheck_harness.filecheck.matcher import line_breaks
from litcheck_harness.filecheck.render.snippet import render_complaints, snippet
from litcheck_harness.filecheck.result import FAILURES, Event, MatchType, Result
from litcheck_harness.filecheck.source import as_text

_FOUND = (MatchType.MATCHED, MatchType.LABEL_FOUND, MatchType.DISCARDED, MatchType.EXCLUDED)
_ESCAPES = {ord("\\"): "\\\\", ord("\t"): "\\t", ord("\n"): "\\n", ord('"'): '\\"'}
Note = tuple[str, int, int]
"""A text, and the range of the input that it is about."""


def is_shown(event: Event, verbosity: int) -> bool:
    if event.outcome in FAILURES:
        return True
    is_detail = event.outcome in (MatchType.ABSENT, MatchType.DISCARDED) or event.directive.kind is DirectiveKind.EOF
    return verbosity > is_detail


def render_event(result: Result, event: Event, intended: int | None, color: bool = False) -> bytes:
    """`intended` is the event's `Result.intended_match`."""
    if event.faults:
        head = render_complaints(event.faults, color)
    else:
        severity, offset = "error" if event.outcome in FAILURES else "remark", event.directive.offset
        head = snippet(severity, headline(result, event), event.directive.source, offset, offset, color)
    notes = [*_notes(result, event)]
    if intended is not None:
        notes.append(("possible intended match here", intended, intended))
    return head + b"".join(snippet("note", text, result.input, start, end, color) for text, start, end in notes)


def headline(result: Result, event: Event) -> str:
    directive = event.directive
    if event.faults:
        return event.faults[0].message
    if event.outcome is MatchType.WRONG_LINE:
        name = f"{directive.prefix}-{directive.kind.name}"
        if directive.kind is DirectiveKind.SAME:
            return f"{name}: is not on the same line as the previous match"
        if line_breaks(result.input.text, *event.other):
            return f"{name}: is not on the line after the previous match"
        return f"{name}: is on the same line as previous match"
    expectation = "excluded" if directive.kind is DirectiveKind.NOT else "expected"
    ordinal = f" ({event.ordinal} out of {directive.times})" if directive.times > 1 else ""
    found = "found" if event.outcome in _FOUND else "not found"
    return f"{directive.name}: {expectation} string {found} in input{ordinal}"


def _notes(result: Result, event: Event) -> Iterator[Note]:
    if event.outcome is MatchType.WRONG_LINE:
        previous, start = event.other
        yield "'next' match was here", start, start
        yield "previous match ended here", previous, previous
        if event.directive.kind is not DirectiveKind.SAME and (
            breaks := line_breaks(result.input.text, previous, start)
        ):
            yield "non-matching line after previous match is here", breaks[0], breaks[0]
        return
    if event.outcome in _FOUND:
        yield "found here", event.start, event.end
    elif not event.faults:
        yield "scanning from here", event.start, event.start
    yield from variable_notes(event)
    if event.outcome is MatchType.DISCARDED:
        yield "match discarded, overlaps earlier DAG match here", *event.other


def variable_notes(event: Event) -> Iterator[Note]:
    for text, value in event.values:
        is_plain = all(32 <= code < 127 and code != ord('"') for code in value)
        shown = f'"{as_text(value)}"' if is_plain else f'"{_escaped(value)}" (escaped value)'
        yield f'with "{_escaped(text)}" equal to {shown}', event.start, event.start
    for name, start, end in event.captures:
        yield f'captured var "{name.decode()}"', start, end


def _escaped(text: bytes) -> str:
    return "".join(_ESCAPES.get(code) or (chr(code) if 32 <= code < 127 else f"\\{code:03o}") for code in text)
