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
from litcheck_harness.runner.scheduler import Scheduler
from litcheck_harness.suite.settings import Settings
from litcheck_harness.suite.test import SuiteTest
from litcheck_harness.workers.pool import Lost

_ABOUT_PREFIXES = (Rule.UNUSED_PREFIX, Rule.DISABLED_RUN_LINE, Rule.UNREAD_CHECKS, Rule.MISSPELT_DIRECTIVE)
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
    session: Session, tests: Sequence[SuiteTest], ignored: Set[str], workers: int
) -> Iterator[tuple[SuiteTest, Linted]]:
    """In the order given."""
    lent_in = cache(partial(lent_prefixes, finder=session.finder))
    with Scheduler(session, lambda test, _: lint_test(test), tests, workers, only_reads=True) as scheduler:
        for test, result in scheduler.results_in_order():
            found = Problem(result.reason, test.path) if isinstance(result, Lost) else result
            if isinstance(found, list) and any(finding.rule in _ABOUT_PREFIXES for finding in found):
                path = os.path.realpath(test.path)
                if lent := lent_in(os.path.dirname(path)).get(path):
                    found = lint_test(test, lent)
            yield test, found if isinstance(found, Problem) else wanted(found, test, ignored)


def wanted(findings: Sequence[Finding], test: SuiteTest, ignored: Set[str]) -> list[Finding]:
    return [finding for finding in findings if finding.rule not in (*ignored, *test.suite.settings.lint_ignore)]
