"""Completes the explanation of a failed test with the commands that its reader will want next."""

import argparse
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from litcheck_harness.reports.commands import as_argument, command_line
from litcheck_harness.reports.diagnostic import Diagnostic, quoted
from litcheck_harness.reports.explanation import Explanation, FailureReport
from litcheck_harness.reports.layout import short_path
from litcheck_harness.runner.outcome import Outcome
from litcheck_harness.suite.discovery import Finder
from litcheck_harness.suite.options import SuiteOptions
from litcheck_harness.suite.test import SuiteTest

_LINES_OF_LOG = 40


class Advisor(NamedTuple):
    finder: Finder
    options: SuiteOptions
    run_flags: tuple[str, ...] = ()
    """Flags of `run` alone that decide a test's result."""

    def failure(self, test: SuiteTest, outcome: Outcome) -> FailureReport:
        explanation: Explanation = outcome.explanation or Explanation((_from_result(test, outcome),))
        address = self.finder.address(test)
        # A build system starts litcheck in a folder of its own, which is not where the reader is.
        path = short_path(address) if address == test.path else address
        arguments = [*_suite_flags(self.options), as_argument(path)]
        next_step = None if any(outcome.result.test_updater_outputs) else explanation.next_step
        return FailureReport(
            explanation.diagnostics,
            reproduce=command_line("run", "-v", *self.run_flags, *arguments),
            accept=command_line(next_step, *arguments) if next_step in ("update", "mend") else None,
            is_cut=explanation.is_cut,
            review=command_line("review", *arguments) if next_step == "review" else None,
        )

    def review_command(self, flags: argparse.Namespace) -> str:
        words = list(_suite_flags(self.options))
        if not flags.skip_test_time_recording and not flags.targets:
            words.append("--filter-failed")  # This run has recorded its failures.
        return command_line("review", *words, *map(as_argument, flags.test_paths))


def deciding_flags(flags: argparse.Namespace) -> tuple[str, ...]:
    words = []
    if flags.configPrefix:
        words.append(f"--config-prefix={flags.configPrefix}")
    if flags.valgrindLeakCheck:
        words.append("--vg-leak")
    if flags.useValgrind:
        words += ["--vg", *(f"--vg-arg={argument}" for argument in flags.valgrindArgs)]
    if xfail := ";".join(flags.xfail):
        words.append(f"--xfail={xfail}")
    if xfail_not := ";".join(flags.xfail_not):
        words.append(f"--xfail-not={xfail_not}")
    words += [f"--target={name}" for name in flags.targets]
    return tuple(words)


def _from_result(test: SuiteTest, outcome: Outcome) -> Diagnostic:
    if outcome.code == "XPASS":
        return Diagnostic(test.path, None, "the test passed, but is marked as an expected failure")
    first, _, rest = outcome.output.removeprefix(f"{test.path}: ").strip().partition("\n")
    return Diagnostic(test.path, None, first or outcome.code, quoted(rest, _LINES_OF_LOG))


def _suite_flags(options: SuiteOptions) -> Iterator[str]:
    values: dict[str, Sequence[object]] = {
        "llvm": [options.llvm],
        "build-dir": [options.build_dir],
        "filecheck": [None if options.filecheck == "auto" else options.filecheck],
        "warm": options.warm_tools,
        "param": [f"{name}={value}" for name, value in options.params.items()],
        "path": options.path,
        "timeout": [options.timeout],
    }
    for flag, listed in values.items():
        for value in listed:
            if value is not None:
                yield f"--{flag}={value}"
    if not options.warm:
        yield "--no-warm"
    if options.warm_imports:
        yield "--warm-imports"
