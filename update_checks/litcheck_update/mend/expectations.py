"""Mends the `expected-` comments of a test whose verifier fails."""

import os
import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from litcheck_harness.execution.transcript import Transcript
from litcheck_harness.mending.expected.mender import ExpectedMend, mend_expectations
from litcheck_harness.mending.expected.verifier import VerifierReport, verifier_reports
from litcheck_harness.mending.results import Obstacle
from litcheck_harness.reports.diagnostic import Diagnostic, Row, at_most
from litcheck_harness.suite.script import Script
from litcheck_update.testfile.parts import parts_of
from litcheck_update.testfile.saved import SavedTest

_SETS_UP_THE_SHELL = re.compile(r"(?:^|[;&|] *)(?:cd|export|unset|pushd|popd|umask|ulimit)\b")
_MAX_ROWS = 12


def all_reports(script: Script, first: Transcript, run: Callable[[Script], Transcript]) -> list[VerifierReport] | None:
    """Of the RUN lines after a failure too. None if anything but a verifier fails."""
    reports: list[VerifierReport] = []
    transcript, repeated = first, 0
    while True:
        for record in transcript.lines[repeated:]:
            found = verifier_reports(record)
            if found is None:
                return None
            reports += found
        if not transcript.not_reached:
            return reports
        rest = [line for line, _ in transcript.not_reached]
        set_up = [line for line in script.lines[: -len(rest)] if _SETS_UP_THE_SHELL.search(line.text)]
        transcript, repeated = run(replace(script, lines=(*set_up, *rest))), len(set_up)
        if len(transcript.lines) <= repeated:
            return None


def mended_expectations(saved: SavedTest, script: Script, reports: Sequence[VerifierReport]) -> ExpectedMend:
    return mend_expectations(saved.lines, reports, partial(_lines_before, saved, script))


def refusals(
    saved: SavedTest, script: Script, reports: Sequence[VerifierReport], obstacles: Sequence[Obstacle]
) -> list[Diagnostic]:
    """Each with its line of the test, and the diagnostics that no comment expects, the nearest first."""
    given = set()
    for report in reports:
        for each in report.unexpected:
            given.add(((_lines_before(saved, script, each.file) or 0) + (each.line or 0), each.severity, each.text))
    diagnostics = []
    for line, reason, _ in obstacles:
        rows = [Row("expected", saved.lines[line - 1].strip(), line)] if line else []
        for number, severity, text in sorted(given):
            if abs(number - (line or number)) <= 3:
                rows.append(Row("actual", f"{severity}: {text}", number))
        diagnostics.append(Diagnostic(saved.path, line, reason, at_most(rows, _MAX_ROWS)))
    return diagnostics


def _lines_before(saved: SavedTest, script: Script, file: str) -> int | None:
    if file == "<stdin>" or os.path.realpath(os.path.join(script.cwd, file)) == os.path.realpath(script.source):
        return 0
    splits = [line.text for line in script.lines if "split-file" in line.text]
    for name, part in parts_of(saved.lines).items():
        if splits and f"/{file}".endswith(f"/{name}"):
            return 0 if "-leading-lines" in splits[0] and "-no-leading-lines" not in splits[0] else part.start
    return None
