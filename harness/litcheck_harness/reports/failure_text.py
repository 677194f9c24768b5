"""A failed test as lines of text: in full, briefly, or in one line."""

from collections.abc import Iterator, Sequence

from litcheck_harness.reports.diagnostic import Diagnostic, Row
from litcheck_harness.reports.emitters import headline, text_lines
from litcheck_harness.reports.explanation import FailureReport
from litcheck_harness.reports.layout import Line, cut

CUT_NOTE = "... and more failures, which the command to reproduce them shows"
_LONGEST_GIST = 160


def failure_lines(failure: FailureReport) -> Iterator[Line]:
    yield from text_lines(failure.diagnostics)
    if failure.is_cut:
        yield [("faint", CUT_NOTE)]
    yield from command_lines(failure)


def brief_lines(failure: FailureReport) -> Iterator[Line]:
    """At most four lines: the first diagnostic, what it expected and got, and how many more there are."""
    first, *others = failure.diagnostics
    yield from text_lines([first._replace(rows=_telling_rows(first.rows))])
    if others:
        count = f"at least {len(others):,}" if failure.is_cut else f"{len(others):,}"
        yield [("faint", f"... and {count} more")]


def _telling_rows(rows: Sequence[Row]) -> tuple[Row, ...]:
    """The first expected and the first actual line of a diff, or the line of a tool's message that has its error."""
    telling = []
    for kind in ("expected", "actual"):
        telling += [row for row in rows if row.kind == kind][:1]
    if not telling:
        said = [row for row in rows if row.kind == "context"]
        errors = [row for row in said if "error" in row.text.lower()]
        telling = (errors or said)[:1]
    return tuple(row._replace(number=None) for row in telling)


def command_lines(failure: FailureReport) -> Iterator[Line]:
    for purpose, command in failure.commands:
        yield [("faint", f"{purpose + ':':11}"), ("command", command)]


def gist(diagnostics: Sequence[Diagnostic]) -> str:
    """One line for a failed test."""
    first = diagnostics[0]
    said = "; ".join(difference.name for difference in first.differences)
    text = headline(first)
    if first.message in said:
        text = said
    elif said:
        text += f": {said}"
    text = cut(text, _LONGEST_GIST)
    if len(diagnostics) > 1:
        text += f" (and {len(diagnostics) - 1:,} more)"
    return text
