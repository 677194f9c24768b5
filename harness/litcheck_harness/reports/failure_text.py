"""A failed test as lines of text: in full, briefly, or in one line."""

from collections.abc import Iterator, Sequence

from litcheck_harness.reports.diagnostic import Diagnostic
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


def command_lines(failure: FailureReport) -> Iterator[Line]:
    for purpose, command in failure.commands:
        yield [("faint", f"{purpose + ':':11}"), ("command", command)]


def gist(diagnostics: Sequence[Diagnostic]) -> str:
    """One line for a failed test."""
    first = diagnostics[0]
    said = "; ".join(first.cause.parts) if first.cause else ""
    text = said if first.message in said else ": ".join(filter(None, [headline(first), said]))
    return cut(text, _LONGEST_GIST) + (f" (and {len(diagnostics) - 1:,} more)" if diagnostics[1:] else "")
