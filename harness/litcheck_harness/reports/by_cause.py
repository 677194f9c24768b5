"""Groups the failed tests of a run by cause."""

import os
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from litcheck_harness.causes.difference import Difference
from litcheck_harness.causes.grouping import by_coverage, causes_of
from litcheck_harness.causes.messages import gist_of
from litcheck_harness.printable import one_line
from litcheck_harness.reports.diagnostic import Diagnostic
from litcheck_harness.reports.explanation import FailureReport
from litcheck_harness.reports.layout import Line, counted, cut
from litcheck_harness.suite.test import SuiteTest

_MOST_ROWS = 15
_WIDTH = 100


class FailureGroup(NamedTuple):
    id: str
    title: str
    is_noise: bool
    tests: Sequence[SuiteTest]


def group_failures(failures: Mapping[SuiteTest, FailureReport]) -> list[FailureGroup]:
    """The first few account for most tests, and noise comes last. A test is in the group of each of its differences."""
    functions: dict[tuple[SuiteTest, str], set[Difference]] = defaultdict(set)
    for test, failure in failures.items():
        for diagnostic in failure.diagnostics:
            functions[test, diagnostic.function or diagnostic.message].update(_differences(diagnostic))
    causes = causes_of(functions.values())
    id_of = {difference: cause.id for cause in causes for difference in cause.differences}
    tests: dict[str, dict[SuiteTest, None]] = defaultdict(dict)
    for (test, _), differences in functions.items():
        for difference in differences:
            tests[id_of[difference]][test] = None

    groups = [FailureGroup(cause.id, cause.summary, cause.is_noise, list(tests[cause.id])) for cause in causes]
    groups.sort(key=lambda group: (-len(group.tests), group.title))
    real = [group for group in groups if not group.is_noise]
    ordered = [real[position] for position, _ in by_coverage([group.tests for group in real])]
    return ordered + [group for group in groups if group.is_noise]


def _differences(diagnostic: Diagnostic) -> tuple[Difference, ...]:
    return diagnostic.differences or (Difference(gist_of(diagnostic.message, os.path.basename(diagnostic.path))),)


def cause_lines(groups: Sequence[FailureGroup]) -> Iterator[Line]:
    yield []
    yield [("headline", "tests  cause")]
    for group in groups[:_MOST_ROWS]:
        yield [("expected", f"{len(group.tests):>5}  "), ("plain", cut(one_line(group.title), _WIDTH))]
        yield [("faint", f"         {'such as ' * (len(group.tests) > 1)}{one_line(min(t.name for t in group.tests))}")]
    if rest := groups[_MOST_ROWS:]:
        tests = {test for group in rest for test in group.tests}
        yield [("expected", f"{len(tests):>5}  "), ("faint", f"({counted(len(rest), 'more cause')})")]
