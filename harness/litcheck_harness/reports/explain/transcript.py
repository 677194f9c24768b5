"""Finds what to blame in each RUN line that failed."""

from litcheck_harness.execution.transcript import LineRecord, Transcript
from litcheck_harness.reports.diagnostic import Diagnostic, Row, quoted
from litcheck_harness.reports.explain.checks import CheckExplainer
from litcheck_harness.reports.explain.failed_command import explain_command
from litcheck_harness.reports.explain.naming import merged, with_targets
from litcheck_harness.reports.explain.warnings import tool_warnings
from litcheck_harness.reports.explanation import Explanation
from litcheck_harness.suite.test import SuiteTest


def explain_transcript(test: SuiteTest, transcript: Transcript, checks: CheckExplainer) -> Explanation:
    diagnostics = []
    parts = []
    for record in transcript.lines:
        if record.failed:
            part = _explain_line(test, transcript, record, checks)
            diagnostics += [with_targets(diagnostic, record, transcript) for diagnostic in part.diagnostics]
            parts.append(part)
    is_for_review = all(part.next_step for part in parts)
    return Explanation(merged(diagnostics), "review" if is_for_review else None, any(part.is_cut for part in parts))


def _explain_line(test: SuiteTest, transcript: Transcript, record: LineRecord, checks: CheckExplainer) -> Explanation:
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
    explanation = None if call.negated else checks.explain(call)
    if explanation is None:
        return Explanation((explain_command(test, transcript, record, last, b""),))
    placed = []
    for diagnostic in explanation.diagnostics:
        # `--implicit-check-not` has no line of its own.
        placed.append(diagnostic if diagnostic.line else diagnostic._replace(path=test.path, line=line))
    # An earlier RUN line may have made FileCheck's input.
    said = tool_warnings([record] if call.producers else transcript.lines[: transcript.lines.index(record) + 1])
    if placed and said:
        notes = [Row("note", f"a tool said: {warning}") for warning in said]
        placed[0] = placed[0]._replace(rows=(*placed[0].rows, *notes))
    return explanation._replace(diagnostics=tuple(placed))
