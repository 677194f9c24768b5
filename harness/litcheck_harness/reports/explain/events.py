"""Explains one failed check, with the output nearest to it."""

from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache

from litcheck_harness.causes.hand_written import failed_check
from litcheck_harness.filecheck import DirectiveKind, Event, MatchType, Result
from litcheck_harness.filecheck.source import as_text
from litcheck_harness.reports.diagnostic import Diagnostic, Row, Span, at_most
from litcheck_harness.reports.explain.likeness import differences, nearest

_CONTEXT = 2
_MAX_ROWS = 20
_MAX_LINES_COMPARED = 5000


def explain_failure(path: str, result: Result, event: Event, function: str | None, lines_before: int = 0) -> Diagnostic:
    """`lines_before` counts the lines of output before the part that was matched."""
    directive, source = event.directive, result.input
    check = _with_values(event)
    marks: tuple[Span, ...] = ()
    blamed: dict[int, tuple[Span, ...]]
    line = source.line(event.start)
    if event.outcome is MatchType.EXCLUDED:
        headline, caption = "excluded string found in input", "found in the output:"
        before = as_text(source.text[source.text.rfind(b"\n", 0, event.start) + 1 : event.start])
        blamed = {line: ((len(before), len(before) + len(as_text(source.text[event.start : event.end]))),)}
    elif event.outcome is MatchType.WRONG_LINE:
        previous = source.line(event.other[0])
        where = "the same line as" if directive.kind is DirectiveKind.SAME else "the line after"
        headline = f"is not on {where} the previous match"
        caption = (
            f"found on line {line + lines_before} of the output, and the previous match on {previous + lines_before}:"
        )
        blamed = dict.fromkeys(range(previous + 1, line) or [line], ())
    elif event.outcome is MatchType.INVALID:
        headline, caption, blamed = "; ".join(fault.message for fault in event.faults), "", {}
    else:
        count = f" ({event.ordinal} out of {directive.times})" if directive.times > 1 else ""
        headline = f"expected string not found in input{count}"
        line, caption, is_alike = _nearest_line(result, event, check)
        marks, found = differences(check, as_text(_lines(source.text)[line - 1]), within=True) if is_alike else ((), ())
        blamed = {line: found}
    rows = [Row("expected", check, directive.line, marks)]
    if blamed:
        rows += [Row("note", caption), *excerpt(_lines(source.text), blamed, lines_before)]
    what_happened = "a variable has no value" if event.faults else headline.partition(" (")[0]
    cause = failed_check(as_text(directive.text), what_happened)
    message = f"{directive.name}: {headline}"
    diagnostic = Diagnostic(path, directive.line, message, at_most(rows, _MAX_ROWS), differences=(cause,))
    return with_function(diagnostic, function)


def with_function(diagnostic: Diagnostic, function: str | None) -> Diagnostic:
    # A name with a blank is that of a part of the file, such as its globals.
    if not function or " " in function:
        return diagnostic
    return diagnostic._replace(message=f"{diagnostic.message}, in {function}", function=function)


def _with_values(event: Event) -> str:
    values = {b"[[%s%s]]" % (sign, name): value for name, value in event.values for sign in (b"", b"#")}
    pieces = [values.get(piece, piece) if index % 2 else piece for index, piece in enumerate(event.pattern.pieces)]
    return as_text(b"".join(pieces)) if event.directive.text else "(an empty line)"


def _nearest_line(result: Result, event: Event, check: str) -> tuple[int, str, bool]:
    """Its number, a caption, and whether it is worth comparing word by word."""
    source, kind = result.input, event.directive.kind
    first, last = source.line(event.start), len(_lines(source.text))
    if kind is DirectiveKind.SAME:
        return first, "the output where it should be:", True
    # The search starts where the previous match ended, which is usually the end of a line.
    if kind in (DirectiveKind.NEXT, DirectiveKind.EMPTY) or source.text.startswith(b"\n", event.start):
        first += 1
    if first > last:
        return last + 1, "the output ends before it:", False
    if kind in (DirectiveKind.NEXT, DirectiveKind.EMPTY):
        return first, "the output where it should be:", True
    lines = as_text(source.text[event.start : event.end]).split("\n", _MAX_LINES_COMPARED)[:_MAX_LINES_COMPARED]
    if (found := nearest(check, lines, range(len(lines)), within=True)) is not None:
        return source.line(event.start) + found, "the nearest output:", True
    if (offset := result.intended_match(event)) is not None:
        return min(source.line(offset), last), "the nearest output:", True
    return first, "the output where the search began:", False


def excerpt(lines: Sequence[bytes], blamed: Mapping[int, tuple[Span, ...]], lines_before: int) -> Iterator[Row]:
    for number in range(max(min(blamed) - _CONTEXT, 1), min(max(blamed) + _CONTEXT, len(lines)) + 1):
        text, marks = as_text(lines[number - 1]), blamed.get(number)
        yield Row("context" if marks is None else "actual", text, number + lines_before, marks or ())


@lru_cache(maxsize=1)
def _lines(text: bytes) -> list[bytes]:
    """Every block of a check file may fail against one input."""
    return text.removesuffix(b"\n").split(b"\n")
