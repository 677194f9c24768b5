"""A lit test as a pytest item."""

import warnings
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import pytest

from litcheck.pytest_plugin.runner import Runner
from litcheck_harness.printable import one_line, visible
from litcheck_harness.reports.failure_text import failure_lines
from litcheck_harness.reports.layout import plain
from litcheck_harness.runner.scheduler import parallelism_group
from litcheck_harness.suite.test import SuiteTest


class LitFile(pytest.File):
    def __init__(self, *, tests: Sequence[SuiteTest], runner: Runner, **keywords: Any) -> None:
        super().__init__(**keywords)
        self._tests = tests
        self._runner = runner

    def collect(self) -> Iterator["LitItem"]:
        for test in self._tests:
            # Several suites may share a file, and a GoogleTest program has several shards.
            name = self.path.name if len(self._tests) == 1 else test.name.replace(" :: ", "/")
            yield LitItem.from_parent(self, name=one_line(name), test=test, runner=self._runner)


class LitItem(pytest.Item):
    def __init__(self, *, test: SuiteTest, runner: Runner, **keywords: Any) -> None:
        super().__init__(**keywords)
        self._test = test
        self._runner = runner
        self.add_marker("litcheck")
        if self.config.pluginmanager.hasplugin("xdist") and (group := parallelism_group(test)):
            self.add_marker(pytest.mark.xdist_group(group))

    def runtest(self) -> None:
        outcome = self._runner.run(self._test)
        for message in outcome.warnings:
            warnings.warn_explicit(one_line(message), UserWarning, str(self.path), 1)
        if outcome.code in ("UNSUPPORTED", "EXCLUDED", "SKIPPED"):
            pytest.skip(one_line(outcome.output))
        self.add_report_section("call", "lit", visible("\n".join([outcome.output, *outcome.notices])))
        if outcome.code == "XFAIL":
            pytest.xfail("the test is marked XFAIL")
        if outcome.is_failure:
            pytest.fail(plain(failure_lines(self._runner.advisor.failure(self._test, outcome))), pytrace=False)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, one_line(self._test.name)
