"""Applies every rule to one test."""

import re
from collections.abc import Iterator, Set
from dataclasses import replace
from pathlib import Path

from litcheck_harness.lint.check_files import prefixes_that_are_directives, unread_checks
from litcheck_harness.lint.features import misspelt_features
from litcheck_harness.lint.finding import Finding, Rule
from litcheck_harness.lint.keywords import keyword_slip, run_lines_past_the_end
from litcheck_harness.lint.lookalikes import lookalikes
from litcheck_harness.lint.near_misses import near_miss
from litcheck_harness.lint.patterns import pattern_slips
from litcheck_harness.lint.portability import unportable_lines
from litcheck_harness.lint.run_lines import (
    comment_prefixes,
    implicit_not_slips,
    may_use_any_prefix,
    prefixes_in_use,
    python_regex_prefixes,
    skipped_checkers,
)
from litcheck_harness.lint.source import Remark, Source
from litcheck_harness.lint.unused_prefixes import unused_prefixes
from litcheck_harness.problem import Problem
from litcheck_harness.suite.conditions import CONDITIONS
from litcheck_harness.suite.script import NotRunnable, encoding_hint, read_script
from litcheck_harness.suite.test import SuiteTest


def lint_test(test: SuiteTest, lent: Set[str] = frozenset()) -> list[Finding] | Problem:
    """`lent` are the prefixes that other tests read this one with."""
    try:
        text = Path(test.path).read_text(encoding="utf-8-sig", errors="replace")
    except OSError as error:
        return Problem(error.strerror or str(error), test.path)
    findings = sorted(set(_findings(test, text, lent)))
    lines = dict(enumerate(text.split("\n"), 1)) if findings else {}
    return [replace(finding, subject=" ".join(lines.get(finding.line, "").split())) for finding in findings]


def _findings(test: SuiteTest, text: str, lent: Set[str]) -> Iterator[Finding]:
    script = read_script(test, whatever_features=True)
    if isinstance(script, NotRunnable):
        yield _unreadable(test, script)
        source = Source(text, frozenset(), frozenset(["RUN"]))
        yield from (_safely(slip, remark, source) for remark in source.remarks if (slip := keyword_slip(remark)))
        return
    source = Source(text, prefixes_in_use(script, text) | lent, comment_prefixes(script))
    unexplained = []
    for remark in source.remarks:
        if finding := keyword_slip(remark) or near_miss(remark, source):
            yield _safely(finding, remark, source)
        else:
            unexplained.append(remark)
    if not may_use_any_prefix(script):
        yield from unused_prefixes(unexplained, source)
    # An opaque command may hide either FileCheck.
    is_unknown = may_use_any_prefix(script) and not any(line.prefixes for line in script.lines)
    yield from pattern_slips(source, source.prefixes if is_unknown else python_regex_prefixes(script))
    yield from unread_checks(script, source, frozenset(lent))
    yield from prefixes_that_are_directives(script, source)
    yield from skipped_checkers(script)
    yield from unportable_lines(test, script)
    yield from implicit_not_slips(script)
    yield from lookalikes(source)
    yield from run_lines_past_the_end(text)
    if any(keyword in text for keyword in CONDITIONS):
        yield from misspelt_features(test)


def _safely(finding: Finding, remark: Remark, source: Source) -> Finding:
    return finding if source.may_be_revived(remark) else replace(finding, repair=None)


def _unreadable(test: SuiteTest, why: NotRunnable) -> Finding:
    reason = "; ".join(why.reason.removeprefix(f"{test.path}: ").splitlines())
    place = re.search(r"(?:at|from|test) line (\d+)", reason)
    message = "; ".join(filter(None, [f"lit cannot run this test: {reason}", encoding_hint(test.path)]))
    return Finding(int(place[1]) if place else 1, Rule.UNREADABLE_TEST, message)
