"""Lints many tests, each under its suite's settings."""

import difflib
import os
from collections.abc import Iterator, Sequence, Set
from functools import cache, partial

from litcheck_harness.execution.session import Session
from litcheck_harness.lint.borrowers import lent_prefixes
from litcheck_harness.lint.finding import Finding, Rule
from litcheck_harness.lint.rules import lint_test
from litcheck_harness.problem import Problem
from litcheck_harness.suite.settings import Settings
from litcheck_harness.suite.test import SuiteTest
from litcheck_harness.workers.pool import Job, Lost

_BATCH = 32  # A test takes a millisecond, which is not worth a trip to a worker.
_ABOUT_PREFIXES = (Rule.UNUSED_PREFIX, Rule.DISABLED_RUN_LINE, Rule.MISSPELT_DIRECTIVE)
Linted = list[Finding] | Problem


def unknown_rule(name: str) -> str | None:
    """The complaint, if the name is no rule's."""
    if name in tuple(Rule):
        return None
    nearest = difflib.get_close_matches(name.lower(), tuple(Rule), n=1, cutoff=0)[0]
    return f"unknown rule '{name}'; the nearest known rule is '{nearest}'"


def settings_problem(settings: Settings) -> Problem | None:
    complaint = next(filter(None, map(unknown_rule, settings.lint_ignore)), None)
    return Problem(complaint, settings.path, settings.lines["lint-ignore"]) if complaint else None


def lint_tests(
    session: Session, tests: Sequence[SuiteTest], ignored: Set[str], workers: int, *, configured: bool
) -> Iterator[tuple[SuiteTest, Linted]]:
    """In the order given."""
    lent_in = cache(partial(lent_prefixes, finder=session.finder, configured=configured))
    for test, found in zip(tests, _each_alone(session, tests, workers), strict=True):
        if isinstance(found, list) and any(finding.rule in _ABOUT_PREFIXES for finding in found):
            path = os.path.realpath(test.path)
            if lent := lent_in(os.path.dirname(path)).get(path):
                found = lint_test(test, lent)
        off = {*ignored, *test.suite.settings.lint_ignore}
        yield test, found if isinstance(found, Problem) else [finding for finding in found if finding.rule not in off]


def _each_alone(session: Session, tests: Sequence[SuiteTest], workers: int) -> list[Linted]:
    if len(tests) <= _BATCH or workers == 1:
        return list(map(lint_test, tests))
    results: dict[int, Linted] = {}
    with session.pool(lambda start, _: list(map(lint_test, tests[start : start + _BATCH])), workers) as pool:
        for start in range(0, len(tests), _BATCH):
            pool.submit(Job(start))
        for job, batch in pool.results():
            for offset, test in enumerate(tests[job.key : job.key + _BATCH]):
                results[job.key + offset] = (
                    Problem(batch.reason, test.path) if isinstance(batch, Lost) else batch[offset]
                )
    return [results[position] for position in range(len(tests))]
