"""lit's own listings, result lines, summary and report files."""

import argparse
import io
import time
from collections.abc import Sequence
from contextlib import redirect_stdout
from typing import Any

from litcheck_harness.lit_adapter.internals import (
    SKIPPED,
    Display,
    GoogleTest,
    Result,
    SimpleProgressBar,
    mark_excluded,
    mark_unsupported,
    mark_xfail,
    print_discovered,
    print_histogram,
    print_results,
    record_test_times,
)
from litcheck_harness.lit_adapter.patches import times_read_as_utf8
from litcheck_harness.lit_adapter.report_files import XunitReport
from litcheck_harness.printable import one_line
from litcheck_harness.problem import Problem
from litcheck_harness.suite.test import SuiteTest


def print_listing(tests: Sequence[SuiteTest], flags: argparse.Namespace) -> Problem | None:
    """For --show-suites, --show-tests and --show-used-features."""
    if flags.show_suites or flags.show_tests:
        print_discovered([test.lit for test in tests], flags.show_suites, flags.show_tests)
        return None
    features: set[str] = set()
    for test in (test for test in tests if test.lit.gtest_json_file is None):
        try:
            features.update(test.lit.getUsedFeatures())
        except ValueError as error:
            return Problem(str(error), test.path)
    print(" ".join(sorted(features)))
    return None


def mark_tests(discovered: Sequence[SuiteTest], selected: Sequence[SuiteTest], flags: argparse.Namespace) -> None:
    """Applies --xfail and --unsupported, and gives the tests that were left out their result."""
    everything = [test.lit for test in discovered]
    mark_xfail(everything, flags)
    mark_unsupported(everything, flags)
    mark_excluded(everything, [test.lit for test in selected])


class ResultLines:
    """What lit prints for each test, by its flags, as text."""

    def __init__(self, tests: Sequence[SuiteTest], flags: argparse.Namespace) -> None:
        self._display = Display(flags, tests, header=None, progress_bar=None)
        self._silent = flags.print_result_after == "off" and not flags.useProgressBar
        self._total = len(tests)

    def header(self, discovered: int, workers: int) -> str:
        of_all = f" of {discovered}" if discovered != self._total else ""
        return "" if self._silent else f"-- Testing: {self._total}{of_all} tests, {workers} workers --\n"

    def next(self, test: SuiteTest) -> str:
        with redirect_stdout(io.StringIO()) as text:
            self._display.update(test.lit)
        return text.getvalue().replace(test.name, one_line(test.name))


class DottedProgress:
    """What lit's -s shows where it cannot draw a bar."""

    def __init__(self, total: int) -> None:
        self._dots = SimpleProgressBar("Testing: ")
        self._total = total

    def show(self, done: int) -> None:
        self._dots.update(done / self._total, "")

    def hide(self) -> None:
        self._dots.clear(interrupted=False)


class FinishedRun:
    def __init__(
        self, discovered: Sequence[SuiteTest], selected: Sequence[SuiteTest], flags: argparse.Namespace, lit_config: Any
    ) -> None:
        """Marks the tests without a result as skipped, and records the times that order the next run."""
        self._flags = flags
        now = time.time()
        for test in discovered:
            test.lit.result = test.lit.result or Result(SKIPPED)
            test.lit.result.start = test.lit.result.start or now
            test.lit.suite.test_times = None
        ran = [test.lit for test in selected]
        # A partial run that passes must not make --filter-failed forget a failure.
        if not flags.skip_test_time_recording and not flags.targets:
            # The record has a line for each test, and one name that spoils it would stop every later run.
            with times_read_as_utf8():
                record_test_times([test for test in ran if test.getFullName().isprintable()], lit_config)
        self._selected, self._all = GoogleTest.post_process_shard_results(ran, [test.lit for test in discovered])

    @property
    def has_failure(self) -> bool:
        return any(test.isFailure() for test in self._all)

    def print_summary(self, elapsed: float) -> None:
        if self._flags.time_tests:
            print_histogram(self._all, self._flags.time_tests)
        print_results(self._all, elapsed, self._flags)

    def write_reports(self, elapsed: float, more_reports: Sequence[Any] = ()) -> list[Problem]:
        """The further reports get all the tests even under --report-failures-only, for their totals."""
        tests = self._selected if self._flags.shard else self._all
        listed = [test for test in tests if test.isFailure()] if self._flags.report_failures_only else tests
        problems = []
        reports = [
            XunitReport(report.output_file) if report is self._flags.xunit_xml_output else report
            for report in self._flags.reports
        ]
        for report in (*reports, *more_reports):
            report.use_unique_output_file_name = self._flags.use_unique_output_file_name
            try:
                report.write_results(tests if report in more_reports else listed, elapsed)
            except (OSError, ValueError) as error:
                problems.append(Problem(f"cannot write the report: {error}", report.output_file))
        return problems
