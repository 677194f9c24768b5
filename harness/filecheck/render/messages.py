"""The errors, remarks and notes that FileCheck prints for each event."""

from collections.abc import Iterator

from harness.filecheck.directives import Kind
from harness.filecheck.matcher import line_breaks
from harness.filecheck.render.snippet import render_complaints, snippet
from harness.filecheck.result import FAILURES, Event, Outcome, Result
from harness.filecheck.source import as_text

FOUND = (Outcome.MATCHED, Outcome.LABEL_FOUND, Outcome.DISCARDED, Outcome.EXCLUDED)
_ESCAPES = {ord("\\"): "\\\\", ord("\t"): "\\t", ord("\n"): "\\n", ord('"'): '\\"'}
Note = tuple[str, int, int]
"""A text, and the range of the input that it is about."""


def is_shown(event: Event, verbosity: int) -> bool:
    if event.outcome in FAILURES:
        return True
    is_detail = event.outcome in (Outcome.ABSENT, Outcome.DISCARDED) or event.directive.kind is Kind.EOF
    return verbosity > is_detail


def render_event(result: Result, event: Event, intended: int | None, color: bool = False) -> bytes:
    """`intended` is the event's `Result.intended_match`."""
    directive = event.directive
    if event.outcome is Outcome.WRONG_LINE:
        headline, notes = _wrong_line(result, event)
    else:
        found = event.outcome in FOUND
        expectation = "excluded" if directive.kind is Kind.NOT else "expected"
        headline = f"{directive.name}: {expectation} string {'found' if found else 'not found'} in input"
        if directive.times > 1:
            headline += f" ({event.ordinal} out of {directive.times})"
        notes = [("found here", event.start, event.end) if found else ("scanning from here", event.start, event.start)]
        notes += variable_notes(event)
    if event.outcome is Outcome.DISCARDED:
        notes.append(("match discarded, overlaps earlier DAG match here", *event.other))
    if intended is not None:
        notes.append(("possible intended match here", intended, intended))
    if event.faults:
        head, notes = render_complaints(event.faults, color), notes[1:]
    else:
        severity = "error" if event.outcome in FAILURES else "remark"
        head = snippet(severity, headline, directive.source, directive.offset, directive.offset, color)
    return head + b"".join(snippet("note", text, result.input, start, end, color) for text, start, end in notes)


def _wrong_line(result: Result, event: Event) -> tuple[str, list[Note]]:
    previous, start = event.other
    notes = [("'next' match was here", start, start), ("previous match ended here", previous, previous)]
    name = f"{event.directive.prefix}-{event.directive.kind.name}"
    if event.directive.kind is Kind.SAME:
        return f"{name}: is not on the same line as the previous match", notes
    if not (breaks := line_breaks(result.input.text, previous, start)):
        return f"{name}: is on the same line as previous match", notes
    notes.append(("non-matching line after previous match is here", breaks[0], breaks[0]))
    return f"{name}: is not on the line after the previous match", notes


def variable_notes(event: Event) -> Iterator[Note]:
    for text, value in event.values:
        is_plain = all(32 <= code < 127 and code != ord('"') for code in value)
        shown = f'"{as_text(value)}"' if is_plain else f'"{_escaped(value)}" (escaped value)'
        yield f'with "{_escaped(text)}" equal to {shown}', event.start, event.start
    for name, start, end in event.captures:
        yield f'captured var "{name.decode()}"', start, end


def _escaped(text: bytes) -> str:
    return "".join(_ESCAPES.get(code) or (chr(code) if 32 <= code < 127 else f"\\{code:03o}") for code in text)
