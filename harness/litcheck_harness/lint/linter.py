"""Applies every rule to one test."""

import re
from collections.abc import Iterator, Set
from pathlib import Path

from litcheck_harness.lint.check_files import prefixes_that_are_directives, unread_checks
from litcheck_harness.lint.comments import Comment, LintedText
from litcheck_harness.lint.directive_typos import directive_typo
from litcheck_harness.lint.features import misspelt_features
from litcheck_harness.lint.homoglyphs import homoglyphs
from litcheck_harness.lint.keywords import keyword_typo, run_lines_past_the_end
from litcheck_harness.lint.patterns import empty_captures, implicit_not_escapes, ineffective_nots, regex_escapes
from litcheck_harness.lint.pipes import ignored_pipes, skipped_checkers
from litcheck_harness.lint.portability import unportable_lines
from litcheck_harness.lint.rule import Rule
from litcheck_harness.lint.run_lines import comment_prefixes, may_use_any_prefix, prefixes_in_use, python_regex_prefixes
from litcheck_harness.lint.unused_prefixes import unused_prefixes
from litcheck_harness.problem import Problem
from litcheck_harness.reports.diagnostic import Diagnostic, with_source_lines
from litcheck_harness.suite.conditions import CONDITIONS
from litcheck_harness.suite.script import NotRunnable, Script, encoding_hint, read_script
from litcheck_harness.suite.test import SuiteTest


def lint_test(test: SuiteTest, from_others: Set[str] = frozenset()) -> list[Diagnostic] | Problem:
    """In the order of their lines. `from_others` are the prefixes that other tests read this one with."""
    try:
        text = Path(test.path).read_text(encoding="utf-8-sig", errors="replace")
    except OSError as error:
        return Problem(error.strerror or str(error), test.path)
    script = read_script(test, whatever_features=True)
    if isinstance(script, NotRunnable):
        found = set(_lint_unreadable(test, text, script))
    else:
        found = set(_lint(test, text, script, from_others))
    in_order = sorted(found, key=lambda diagnostic: (diagnostic.line, diagnostic.rule, diagnostic.message))
    return with_source_lines(in_order, test.path, text)


def _lint(test: SuiteTest, text: str, script: Script, from_others: Set[str]) -> Iterator[Diagnostic]:
    source = LintedText(text, prefixes_in_use(script, text) | from_others, comment_prefixes(script))
    without_typo = []
    for comment in source.comments:
        if typo := keyword_typo(comment) or directive_typo(comment, source):
            yield _without_unsafe_fix(typo, comment, source)
        else:
            without_typo.append(comment)
    if not may_use_any_prefix(script):
        yield from unused_prefixes(without_typo, source)
    yield from regex_escapes(source, python_regex_prefixes(script, source.prefixes))
    yield from implicit_not_escapes(script)
    yield from ineffective_nots(source)
    yield from empty_captures(source)
    yield from unread_checks(script, source, frozenset(from_others))
    yield from prefixes_that_are_directives(script, source)
    yield from skipped_checkers(script)
    yield from ignored_pipes(script)
    yield from unportable_lines(test, script)
    yield from homoglyphs(source)
    yield from run_lines_past_the_end(text)
    if any(keyword in text for keyword in CONDITIONS):
        yield from misspelt_features(test)


def _lint_unreadable(test: SuiteTest, text: str, why: NotRunnable) -> Iterator[Diagnostic]:
    """lit's reason, and the typos that may be behind it, such as `RUN` without a colon."""
    reason = "; ".join(why.reason.removeprefix(f"{test.path}: ").splitlines())
    message = f"lit cannot run this test: {reason}"
    if hint := encoding_hint(test.path):
        message += f"; {hint}"
    place = re.search(r"(?:at|from|test) line (\d+)", reason)
    yield Rule.UNREADABLE_TEST.at(int(place[1]) if place else 1, message)
    source = LintedText(text, frozenset(), frozenset(["RUN"]))
    for comment in source.comments:
        if typo := keyword_typo(comment):
            yield _without_unsafe_fix(typo, comment, source)


def _without_unsafe_fix(typo: Diagnostic, comment: Comment, source: LintedText) -> Diagnostic:
    return typo if source.may_be_enabled(comment) else typo._replace(fix=None)
