"""Finds what to blame in each RUN line that failed."""

from collections.abc import Sequence

from litcheck_harness.execution.transcript import LineRecord, Transcript
from litcheck_harness.reading.language import Language
from litcheck_harness.reports.diagnostic import Diagnostic, quoted
from litcheck_harness.reports.explain.checks import explain_call
from litcheck_harness.reports.explain.failed_command import explain_command
from litcheck_harness.reports.explain.naming import merged, with_targets
from litcheck_harness.reports.explanation import Explanation
from litcheck_harness.suite.test import SuiteTest


def explain_transcript(
    test: SuiteTest, transcript: Transcript, languages: Sequence[Language], most: int | None
) -> Explanation:
    """`most` is the number of failures to explain for each RUN line."""
    diagnostics = []
    can_be_accepted, is_cut = True, False
    for record in transcript.lines:
        if record.failed:
            part = _explain_line(test, transcript, record, languages, most)
            diagnostics += [with_targets(diagnostic, record, transcript) for diagnostic in part.diagnostics]
            can_be_accepted &= part.can_be_accepted
            is_cut |= part.is_cut
    return Explanation(merged(diagnostics), can_be_accepted, is_cut)


def _explain_line(
    test: SuiteTest, transcript: Transcript, record: LineRecord, languages: Sequence[Language], most: int | None
) -> Explanation:
    line = record.line.line
    if record.error:
        return Explanation((Diagnostic(test.path, line, record.error, quoted(record.line.text, 1)),))
    last = next(command for command in reversed(record.commands) if command.status)
    call = next((call for call in reversed(record.checks) if call.argv == last.argv), None)
    if call is None:
        return Explanation((explain_command(test, transcript, record, last, b""),))
    for producer in call.producers:
        if producer.status:  # When a tool fails, what FileCheck makes of its output is beside the point.
            return Explanation((explain_command(test, transcript, record, producer, call.input),))
    explanation = None if call.negated else explain_call(test.path, call, languages, most)
    if explanation is None:
        return Explanation((explain_command(test, transcript, record, last, b""),))
    placed = []
    for diagnostic in explanation.diagnostics:
        # `--implicit-check-not` has no line of its own.
        placed.append(diagnostic if diagnostic.line else diagnostic._replace(path=test.path, line=line))
    return explanation._replace(diagnostics=tuple(placed))
