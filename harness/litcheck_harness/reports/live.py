"""Shows each result as it comes, and keeps what the closing reports need."""

import argparse
import math
import sys
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple, cast

from litcheck_harness.printable import one_line
from litcheck_harness.reports.annotations import Annotation
from litcheck_harness.reports.by_cause import cause_lines, group_failures
from litcheck_harness.reports.by_target import table_lines
from litcheck_harness.reports.emitters import as_annotation
from litcheck_harness.reports.explanation import FAILURES_IN_FULL, FAILURES_OF_A_CHECK, FailureReport
from litcheck_harness.reports.failure import Advisor
from litcheck_harness.reports.failure_text import brief_lines, command_lines, failure_lines
from litcheck_harness.reports.layout import Line, counted
from litcheck_harness.reports.screen import open_screen
from litcheck_harness.runner.lit_output import ResultLines
from litcheck_harness.runner.outcome import Outcome
from litcheck_harness.suite.test import SuiteTest

_FEW_FAILURES = 5
"""So many are read one by one, and need no table of causes."""


class Finished(NamedTuple):
    test: SuiteTest
    outcome: Outcome
    failure: FailureReport | None


def _number_in_full(flags: argparse.Namespace) -> float:
    if flags.explain is not None:
        return cast(float, flags.explain)
    return FAILURES_IN_FULL if flags.test_output == "off" else math.inf


class LiveReport:
    def __init__(self, tests: Sequence[SuiteTest], flags: argparse.Namespace, advisor: Advisor) -> None:
        self.finished: list[Finished] = []
        self._advisor = advisor
        self._quiet = bool(flags.terse_summary)
        self._flags = flags
        self._in_full = _number_in_full(flags)
        self.explains_all = self._in_full == math.inf
        self.explains = self.explains_all or flags.explain is not None or not self._quiet
        self._result_lines = ResultLines(tests, flags)
        self.screen = open_screen(len(tests), flags.useProgressBar, flags.minOutputInterval)

    def print_header(self, discovered: int, workers: int) -> None:
        sys.stdout.write(self._result_lines.header(discovered, workers))

    def add(self, test: SuiteTest, outcome: Outcome) -> None:
        failure = self._advisor.failure(test, outcome) if outcome.is_failure else None
        self.finished.append(Finished(test, outcome, failure))
        text = self._result_lines.next(test)
        if text or outcome.warnings:
            self.screen.hide_progress()
            if text:
                self.screen.print_result(text, outcome.is_failure)
            for warning in outcome.warnings:
                print(one_line(f"{test.path}: warning: {warning}"))
            if text and failure and self.explains:
                if self._flags.html and not self.explains_all and failure.diagnostics[FAILURES_OF_A_CHECK:]:
                    # The rest were explained for the page alone.
                    failure = failure._replace(diagnostics=failure.diagnostics[:FAILURES_OF_A_CHECK], is_cut=True)
                lines = failure_lines(failure) if self.screen.failed < self._in_full else brief_lines(failure)
                self.screen.print_lines(lines, indent="  ")
            sys.stdout.flush()
        self.screen.advance(test.name, outcome.is_failure)

    def print_tables(self) -> None:
        if not self._quiet:
            self.screen.print_lines(table_lines([item.outcome for item in self.finished]))
            self.screen.print_lines(self._by_cause())

    def _by_cause(self) -> Iterator[Line]:
        failures = {item.test: item.failure for item in self.finished if item.failure}
        if len(failures) <= _FEW_FAILURES:
            return
        yield from cause_lines(group_failures(failures))
        yield []
        if self._in_full < len(failures):
            shown = f"Failures shown in full: {self._in_full:,} of {len(failures):,}."
            yield [("faint", f"{shown} --explain=N or --explain=all shows more.")]
        if cut := sum(failure.is_cut for failure in failures.values()):
            yield [("faint", f"In {counted(cut, 'test')}, only the first failures have their causes counted.")]
        if any(failure.accept or failure.review for failure in failures.values()):
            yield [("faint", "to review and accept by cause: "), ("command", self._advisor.review_command(self._flags))]

    def updates_note(self) -> str:
        """What --update-tests did."""
        updated = sum(item.outcome.was_updated for item in self.finished)
        left = sum(item.outcome.is_failure and not item.outcome.was_updated for item in self.finished)
        note = f"--update-tests mended {counted(updated, 'test')}"
        if left:
            note += f", and left {counted(left, 'failure')}"
        return note

    def results_of(self, lit_tests: Sequence[Any]) -> list[Finished]:
        """lit's list has more than was shown here: the tests never started, and each case of a GoogleTest shard."""
        known = {item.test.lit: item for item in self.finished}
        results = []
        for test in lit_tests:
            item = known.get(test) or Finished(SuiteTest(test), Outcome(test.result), None)
            if item.outcome.code != "EXCLUDED":
                results.append(item)
        return results

    def annotations(self) -> Iterator[Annotation]:
        """GitHub shows only a step's first few, so each failed test gets one before any gets a second."""
        by_rank: defaultdict[int, list[Annotation]] = defaultdict(list)
        for test, outcome, failure in sorted(self.finished, key=lambda item: item.test.name):
            if failure is None:
                continue
            for rank, diagnostic in enumerate(failure.diagnostics):
                by_rank[rank].append(as_annotation(diagnostic, f"{outcome.code}: {test.name}", command_lines(failure)))
        for annotations in by_rank.values():
            yield from annotations
