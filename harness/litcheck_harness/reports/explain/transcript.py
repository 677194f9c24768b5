"""Finds what to blame in each RUN line that failed."""

import os
import re
import shlex
from collections.abc import Sequence

from litcheck_harness.causes.difference import Difference
from litcheck_harness.causes.messages import from_first_error, gist_of
from litcheck_harness.execution.transcript import LineRecord, Transcript
from litcheck_harness.reading.language import Language
from litcheck_harness.reports.diagnostic import Diagnostic, Row, quoted
from litcheck_harness.reports.explain.checks import explain_call
from litcheck_harness.reports.explain.naming import merged, with_targets
from litcheck_harness.reports.explanation import Explanation
from litcheck_harness.shell.records import CommandRecord
from litcheck_harness.system.signals import describe_signal

_LINES_OF_STDERR = 20
# A Python tool says what went wrong last, where a quotation of the first lines would lose it.
_OUTER_FRAMES = re.compile(r"^Traceback \(most recent call last\):\n(?:  .*\n)*(?=  File )", re.MULTILINE)


def explain_transcript(
    path: str, transcript: Transcript, languages: Sequence[Language], most: int | None
) -> Explanation:
    """`most` is the number of failures to explain for each RUN line."""
    diagnostics = []
    can_be_accepted, is_cut = True, False
    for record in transcript.lines:
        if record.failed:
            part = _explain_line(path, record, languages, most)
            diagnostics += [with_targets(diagnostic, record, transcript) for diagnostic in part.diagnostics]
            can_be_accepted &= part.can_be_accepted
            is_cut |= part.is_cut
    return Explanation(merged(diagnostics), can_be_accepted, is_cut)


def _explain_line(path: str, record: LineRecord, languages: Sequence[Language], most: int | None) -> Explanation:
    line = record.line.line
    if record.error:
        return Explanation((Diagnostic(path, line, record.error, quoted(record.line.text, 1)),))
    last = next(command for command in reversed(record.commands) if command.status)
    call = next((call for call in reversed(record.checks) if call.argv == last.argv), None)
    # When a tool fails, what FileCheck makes of its output is beside the point.
    broken = next((command for command in call.producers if command.status), None) if call else None
    if call and not broken and not call.negated and (explanation := explain_call(path, call, languages, most)):
        # `--implicit-check-not` has no line of its own.
        placed = (each if each.line else each._replace(path=path, line=line) for each in explanation.diagnostics)
        return explanation._replace(diagnostics=tuple(placed))
    return Explanation((_failed_command(path, line, broken or last, call.input if call and broken else b""),))


def _failed_command(path: str, line: int, command: CommandRecord, piped: bytes) -> Diagnostic:
    """After `2>&1`, what the command had to say is in what was `piped` to FileCheck."""
    program = os.path.basename((command.argv or command.words)[0])
    wrappers = (
        command.words[: command.words.index(command.argv[0])] if set(command.argv[:1]) & set(command.words) else ()
    )
    status = command.status or 0
    if any(os.path.basename(word) in ("not", "!") for word in wrappers):
        how = "did not crash as expected" if "--crash" in wrappers else "did not end as `not` expects"
    elif status < 0:
        how = f"was killed by signal {-status} ({describe_signal(-status)})"
    else:
        how = f"exited with status {status}"
    said = _OUTER_FRAMES.sub("", (command.stderr or command.stdout or piped).decode(errors="replace"))
    said = from_first_error(said) if said.count("\n") > _LINES_OF_STDERR else said
    rows = (Row("note", f"$ {shlex.join(command.argv)}"), *quoted(said, _LINES_OF_STDERR))
    cause = Difference(gist_of(said, os.path.basename(path)) or f"{program} {how}")
    return Diagnostic(path, line, f"{program} {how}", rows, differences=(cause,))
