"""Lints many tests, each under its suite's settings."""

import difflib
import os
from collections.abc import Iterator, Sequence, Set
from functools import cache, partial

from litcheck_harness.execution.session import Session
from litcheck_harness.lint.linter import lint_test
from litcheck_harness.lint.rule import Rule
from litcheck_harness.lint.shared_check_files import prefixes_from_other_tests
from litcheck_harness.problem import Problem
from litcheck_harness.reports.diagnostic import Diagnostic
from litcheck_harness.runner.scheduler import Scheduler
from litcheck_harness.suite.settings import Settings
from litcheck_harness.suite.test import SuiteTest
from litcheck_harness.workers.pool import Lost

_ABOUT_PREFIXES = (Rule.UNUSED_PREFIX, Rule.DISABLED_RUN_LINE, Rule.UNREAD_CHECKS, Rule.MISSPELT_DIRECTIVE)
Linted = list[Diagnostic] | Problem


def unknown_rule(name: str) -> str | None:
    """The complaint, if the name is no rule's."""
    if name in tuple(Rule):
        return None
    nearest = difflib.get_close_matches(name.lower(), tuple(Rule), n=1, cutoff=0)[0]
    return f"unknown rule '{name}'; the nearest known rule is '{nearest}'"


def settings_problem(settings: Settings) -> Problem | None:
    for name in settings.lint_ignore:
        if complaint := unknown_rule(name):
            return Problem(complaint, settings.path, settings.lines["lint-ignore"])
    return None


def lint_tests(
    session: Session, tests: Sequence[SuiteTest], ignored: Set[str], workers: int
) -> Iterator[tuple[SuiteTest, Linted]]:
    """In the order given."""
    from_others_in = cache(partial(prefixes_from_other_tests, finder=session.finder))
    with Scheduler(session, _lint, tests, workers, only_reads=True) as scheduler:
        for test, result in scheduler.results_in_order():
            found = Problem(result.reason, test.path) if isinstance(result, Lost) else result
            # Reading a test's neighbours is slow, so it is done only where it could take a finding away.
            if isinstance(found, list) and any(diagnostic.rule in _ABOUT_PREFIXES for diagnostic in found):
                path = os.path.realpath(test.path)
                if from_others := from_others_in(os.path.dirname(path)).get(path):
                    found = lint_test(test, from_others)
            if isinstance(found, list):
                found = without_ignored(found, test, ignored)
            yield test, found


def _lint(test: SuiteTest, _: object) -> Linted:
    return lint_test(test)


def without_ignored(diagnostics: Sequence[Diagnostic], test: SuiteTest, ignored: Set[str]) -> list[Diagnostic]:
    rules = {*ignored, *test.suite.settings.lint_ignore}
    return [diagnostic for diagnostic in diagnostics if diagnostic.rule not in rules]
