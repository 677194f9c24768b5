"""Groups the failed tests of a run by cause."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from litcheck_harness.causes.cause import Cause
from litcheck_harness.printable import one_line
from litcheck_harness.reports.explanation import FailureReport
from litcheck_harness.reports.layout import Line, counted, cut
from litcheck_harness.suite.test import SuiteTest

_MOST_ROWS = 15
_WIDTH = 100


class FailureGroup(NamedTuple):
    cause: Cause
    title: str
    tests: Sequence[SuiteTest]


def group_failures(failures: Mapping[SuiteTest, FailureReport]) -> list[FailureGroup]:
    """The largest first, and noise last. A test is in the group of each of its causes."""
    tests: dict[Cause, list[SuiteTest]] = defaultdict(list)
    for test, failure in failures.items():
        for cause in failure.causes:
            tests[cause].append(test)
    frequency = Counter(part for cause, members in tests.items() for part in cause.parts * len(members))
    groups = (FailureGroup(cause, cause.summary(frequency), members) for cause, members in tests.items())
    return sorted(groups, key=lambda group: (group.cause.is_noise, -len(group.tests), group.title))


def cause_lines(groups: Sequence[FailureGroup]) -> Iterator[Line]:
    yield []
    yield [("headline", "tests  cause")]
    for group in groups[:_MOST_ROWS]:
        yield [("expected", f"{len(group.tests):>5}  "), ("plain", cut(one_line(group.title), _WIDTH))]
        yield [("faint", f"         {'such as ' * (len(group.tests) > 1)}{one_line(min(t.name for t in group.tests))}")]
    if rest := groups[_MOST_ROWS:]:
        tests = {test for group in rest for test in group.tests}
        yield [("expected", f"{len(tests):>5}  "), ("faint", f"({counted(len(rest), 'more cause')})")]
