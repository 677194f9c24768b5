"""`litcheck lint`: finds directives that check nothing."""

import argparse
import os
import sys
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial

from litcheck.arguments import parser_of_tests
from litcheck.baseline import Baseline, add_baseline_flags, open_baseline
from litcheck.console import BAD_INPUT, FAILED, annotate, command_session, refuse, warn
from litcheck.explanation import FailureExplainer
from litcheck_harness.execution.session import Session
from litcheck_harness.lint.fixes import apply_fixes, run_fixed_test
from litcheck_harness.lint.many_tests import lint_tests, settings_problem, unknown_rule, without_ignored
from litcheck_harness.lint.results import LintedTest, render_json, report_lines
from litcheck_harness.lint.rule import Rule
from litcheck_harness.lint.uncollected import uncollected_tests
from litcheck_harness.printable import one_line
from litcheck_harness.problem import Problem
from litcheck_harness.reports.annotations import commands_suspended
from litcheck_harness.reports.diagnostic import Diagnostic
from litcheck_harness.reports.emitters import as_annotation
from litcheck_harness.reports.layout import plain
from litcheck_harness.reports.screen import open_screen
from litcheck_harness.runner.scheduler import Scheduler
from litcheck_harness.runner.selection import select
from litcheck_harness.suite.options import suite_options
from litcheck_harness.suite.test import SuiteTest
from litcheck_harness.tools.toolbox import Toolbox
from litcheck_harness.workers.pool import Lost
from litcheck_update.testfile.saved import read_test


def main(arguments: Sequence[str]) -> int:
    flags = _parser().parse_intermixed_args(arguments)
    if flags.fix and flags.update_baseline:
        return refuse(Problem("use --fix first, and then --update-baseline"))
    baseline = open_baseline("lint", flags)
    if isinstance(baseline, Problem):
        return refuse(baseline)
    with command_session(replace(suite_options(flags), configured=not flags.no_config)) as session:
        selection = select(session.finder, flags, "read")
        warn(*selection.warnings)
        linter = _Linter(session, flags, selection.problems)
        linter.check_settings(selection.tests)
        linter.lint(selection.tests)
        if flags.fix:
            linter.fix(baseline)
        if flags.runShard in (None, 1):
            linter.find_uncollected(list(selection.origins))
    results, problems = list(linter.results.values()), linter.problems
    note = baseline.conclude({result.path: result.findings for result in results})
    if isinstance(note, Problem):
        problems.append(note)
    for result in results:
        result.findings = baseline.new_among(result.path, result.findings)
    _report(results, note if isinstance(note, str) else None, problems, flags)
    if problems:
        return BAD_INPUT
    return FAILED if any(result.fails for result in results) else 0


class _Linter:
    """The steps of the command, and what they have found so far."""

    def __init__(self, session: Session, flags: argparse.Namespace, problems: list[Problem]) -> None:
        self._session = session
        self._flags = flags
        self.results: dict[SuiteTest, LintedTest] = {}
        self.problems = problems

    def check_settings(self, tests: Sequence[SuiteTest]) -> None:
        for suite in dict.fromkeys(test.suite for test in tests):
            if problem := settings_problem(suite.settings):
                self.problems.append(problem)

    def lint(self, tests: Sequence[SuiteTest]) -> None:
        flags = self._flags
        with open_screen(len(tests), with_progress=False if flags.json else None) as screen:
            for test, found in lint_tests(self._session, tests, set(flags.ignore), flags.workers):
                if isinstance(found, Problem):
                    self.problems.append(found)
                else:
                    self._result(test).findings = found
                screen.advance(test.name, failed=bool(found))

    def find_uncollected(self, collected: Sequence[SuiteTest]) -> None:
        flags = self._flags
        for test, diagnostic in uncollected_tests(flags.test_paths, collected, self._session.finder):
            if flags.filter.search(test.name) and not flags.filter_out.search(test.name):
                self._result(test).findings += without_ignored([diagnostic], test, set(flags.ignore))

    def fix(self, baseline: Baseline) -> None:
        changed = []
        for test, result in self.results.items():
            fixed = _write_fixes(test.path, baseline.new_among(test.path, result.findings))
            if isinstance(fixed, Problem):
                self.problems.append(fixed)
            elif fixed:
                result.fixed = fixed
                changed.append(test)
        # A fixed RUN line may give unused checks their prefix.
        self.lint(changed)
        if changed and self._flags.no_config:
            warn("the fixed tests were not run, because of --no-config")
        else:
            self._run(changed)

    def _run(self, tests: Sequence[SuiteTest]) -> None:
        work = partial(_run_fixed, {test: self.results[test].fixed for test in tests})
        with Scheduler(self._session, work, tests, self._flags.workers) as scheduler:
            for test, answer in scheduler.results():
                if isinstance(answer, Lost):
                    answer = [Diagnostic(test.path, 1, answer.reason)]
                self.results[test].after_fix = answer

    def _result(self, test: SuiteTest) -> LintedTest:
        return self.results.setdefault(test, LintedTest(test.path, []))


def _run_fixed(fixed: Mapping[SuiteTest, list[Diagnostic]], test: SuiteTest, toolbox: Toolbox) -> list[Diagnostic]:
    return run_fixed_test(test, toolbox, fixed[test], FailureExplainer(updates_to_try=0))


def _write_fixes(path: str, diagnostics: Sequence[Diagnostic]) -> list[Diagnostic] | Problem:
    """Those that were fixed."""
    if not any(diagnostic.fix for diagnostic in diagnostics):
        return []
    saved = read_test(path)
    if isinstance(saved, Problem):
        return saved
    content, fixed = apply_fixes(saved.content, diagnostics)
    if not fixed:
        return []
    from litcheck_update.validate.validator import validate_repairs  # Slow to import.

    valid = validate_repairs(saved, content, {diagnostic.line or 0 for diagnostic in fixed})
    if isinstance(valid, Problem):
        return valid
    return valid.write() or fixed


def _report(
    results: Sequence[LintedTest], note: str | None, problems: Sequence[Problem], flags: argparse.Namespace
) -> None:
    if flags.json:
        sys.stdout.write(render_json(results))
        refuse(*problems)
        return
    lines = list(report_lines(results))
    if note:
        lines.append([("plain", one_line(note))])
    if lines or problems:
        with commands_suspended(sys.stdout, os.environ):
            sys.stdout.write(plain(lines))
            refuse(*problems)
    for result in results:
        annotate(as_annotation(finding, f"litcheck lint: {finding.rule}") for finding in result.findings)


def _parser() -> argparse.ArgumentParser:
    parser = parser_of_tests("lint", "Find directives that check nothing.")
    parser.epilog = f"The rules are: {', '.join(Rule)}."
    parser.add_argument("--fix", action="store_true", help="make the fixes that have one answer, and run those tests")
    parser.add_argument("--json", action="store_true", help="print the findings as JSON, instead of the text")
    add_baseline_flags(parser)
    parser.add_argument(
        "--ignore", metavar="RULE[,RULE]", type=_rules, action="extend", default=[], help="switch these rules off"
    )
    parser.add_argument(
        "--no-config", action="store_true", help="read no suite's configuration, as in a checkout that is not built"
    )
    return parser


def _rules(text: str) -> list[str]:
    names = text.split(",")
    for name in names:
        if complaint := unknown_rule(name):
            raise argparse.ArgumentTypeError(complaint)
    return names
