"""lit's own listings, result lines, summary and report files."""

import argparse
import time
from collections.abc import Sequence
from typing import Any

import lit.display
import lit.main
import lit.Test
from lit.formats.googletest import GoogleTest
from lit.TestTimes import record_test_times

from harness.problem import Problem
from harness.suite.test import SuiteTest


def print_listing(tests: Sequence[SuiteTest], flags: argparse.Namespace) -> Problem | None:
    """For --show-suites, --show-tests and --show-used-features."""
    if flags.show_suites or flags.show_tests:
        lit.main.print_discovered([test.lit for test in tests], flags.show_suites, flags.show_tests)
        return None
    features: set[str] = set()
    for test in (test for test in tests if test.lit.gtest_json_file is None):
        try:
            features.update(test.lit.getUsedFeatures())
        except ValueError as error:
            return Problem(str(error), test.path)
    print(" ".join(sorted(features)))
    return None


def create_display(tests: Sequence[SuiteTest], discovered: int, workers: int, flags: argparse.Namespace) -> Any:
    return lit.display.create_display(flags, [test.lit for test in tests], discovered, workers)


class FinishedRun:
    def __init__(
        self, discovered: Sequence[SuiteTest], selected: Sequence[SuiteTest], flags: argparse.Namespace, lit_config: Any
    ) -> None:
        """Marks the tests without a result as skipped, and records the times that order the next run."""
        self._flags = flags
        now = time.time()
        for test in discovered:
            test.lit.result = test.lit.result or lit.Test.Result(lit.Test.SKIPPED)
            test.lit.result.start = test.lit.result.start or now
            test.lit.suite.test_times = None
        ran = [test.lit for test in selected]
        # A partial run that passes must not make --filter-failed forget a failure.
        if not flags.skip_test_time_recording and not flags.targets:
            record_test_times(ran, lit_config)
        self._selected, self._all = GoogleTest.post_process_shard_results(ran, [test.lit for test in discovered])

    @property
    def has_failure(self) -> bool:
        return any(test.isFailure() for test in self._all)

    def print_summary(self, elapsed: float) -> None:
        if self._flags.time_tests:
            lit.main.print_histogram(self._all, self._flags.time_tests)
        lit.main.print_results(self._all, elapsed, self._flags)

    def write_reports(self, elapsed: float) -> list[Problem]:
        tests = self._selected if self._flags.shard else self._all
        if self._flags.report_failures_only:
            tests = [test for test in tests if test.isFailure()]
        problems = []
        for report in self._flags.reports:
            try:
                report.write_results(tests, elapsed)
            except (OSError, ValueError) as error:
                problems.append(Problem(f"cannot write the report: {error}", report.output_file))
        return problems
