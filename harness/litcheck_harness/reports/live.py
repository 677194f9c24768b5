"""Shows each result as it comes, and keeps what the closing reports need."""

import argparse
import sys
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from litcheck_harness.printable import one_line
from litcheck_harness.reports.annotations import Annotation
from litcheck_harness.reports.by_target import count_by_target, table_lines
from litcheck_harness.reports.failure import Advisor
from litcheck_harness.reports.findings import FailureReport
from litcheck_harness.reports.layout import command_lines, failure_lines, headline, plain, row_lines
from litcheck_harness.reports.screen import open_screen
from litcheck_harness.runner.lit_output import ResultLines
from litcheck_harness.runner.outcome import Outcome
from litcheck_harness.suite.test import SuiteTest

_ROWS_IN_ANNOTATION = 40


class Finished(NamedTuple):
    test: SuiteTest
    outcome: Outcome
    failure: FailureReport | None


class LiveReport:
    def __init__(self, tests: Sequence[SuiteTest], flags: argparse.Namespace, advisor: Advisor) -> None:
        self.finished: list[Finished] = []
        self._advisor = advisor
        self._quiet = bool(flags.terse_summary)
        self._explains = flags.test_output != "off" or not self._quiet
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
            if text and failure and self._explains:
                self.screen.print_lines(failure_lines(failure), indent="  ")
            sys.stdout.flush()
        self.screen.advance(test.name, outcome.is_failure)

    def print_table(self) -> None:
        if not self._quiet:
            self.screen.print_lines(table_lines(count_by_target([item.outcome for item in self.finished])))

    def results_of(self, lit_tests: Sequence[Any]) -> list[Finished]:
        """lit's list has more than was shown here: the tests never started, and each case of a GoogleTest shard."""
        known = {item.test.lit: item for item in self.finished}
        listed = (known.get(test) or Finished(SuiteTest(test), Outcome(test.result), None) for test in lit_tests)
        return [item for item in listed if item.outcome.code != "EXCLUDED"]

    def annotations(self) -> Iterator[Annotation]:
        """GitHub shows only a step's first few, so each failed test gets one before any gets a second."""
        ranked = [
            (rank, finding, item.test.name, item.outcome.code, item.failure)
            for item in self.finished
            if item.failure
            for rank, finding in enumerate(item.failure.findings)
        ]
        for _, finding, name, code, failure in sorted(ranked, key=lambda entry: (entry[0], entry[2])):
            rows = list(row_lines(finding.rows))
            if len(rows) > _ROWS_IN_ANNOTATION:
                rows[_ROWS_IN_ANNOTATION:] = [[("faint", "  ...")]]
            message = f"{headline(finding)}\n{plain([*rows, *command_lines(failure)])}".rstrip()
            yield Annotation(finding.path, finding.line, f"{code}: {name}", message)
