"""`litcheck lint`: finds directives that check nothing."""

import argparse
import os
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from litcheck.arguments import parser_of_tests
from litcheck.baseline import add_baseline_flags, open_baseline
from litcheck.console import BAD_INPUT, FAILED, annotate, command_session, refuse, warn
from litcheck.explanation import explain
from litcheck_harness.execution.session import Session
from litcheck_harness.lint.finding import Finding, Rule
from litcheck_harness.lint.repairs import Trouble, repaired, try_repairs
from litcheck_harness.lint.survey import lint_tests, settings_problem, unknown_rule, wanted
from litcheck_harness.lint.uncollected import uncollected_tests
from litcheck_harness.printable import one_line
from litcheck_harness.problem import Problem
from litcheck_harness.reports.annotations import Annotation, commands_suspended
from litcheck_harness.reports.layout import short_path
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
    if isinstance(baseline := open_baseline("lint", flags), Problem):
        return refuse(baseline)
    repairs = _Repairs()
    with command_session(replace(suite_options(flags), configured=not flags.no_config)) as session:
        selection = select(session.finder, flags, "read")
        tests, problems = selection.tests, selection.problems
        warn(*selection.warnings)
        problems += filter(None, (settings_problem(suite.settings) for suite in {t.suite: 0 for t in tests}))
        found = _lint(session, tests, flags, problems)
        if flags.fix:
            for test, findings in found.items():
                repairs.make(test, baseline.new_among(test.path, findings), problems)
            # A revived RUN line may bring its checks to life.
            found |= _lint(session, list(repairs.made), flags, problems)
            repairs.try_out(session, flags)
        if flags.runShard in (None, 1):
            for test, finding in uncollected_tests(flags.test_paths, list(selection.origins), session.finder):
                if flags.filter.search(test.name) and not flags.filter_out.search(test.name):
                    found.setdefault(test, []).extend(wanted([finding], test, set(flags.ignore)))
    new = [(short_path(t.path), finding) for t, own in found.items() for finding in baseline.new_among(t.path, own)]
    note = baseline.conclude({test.path: findings for test, findings in found.items()})
    problems += [note] if isinstance(note, Problem) else []
    lines = [*repairs.lines(), *(f"{path}:{each.line}: {each.message} [{each.rule}]" for path, each in new)]
    _show([*lines, note] if isinstance(note, str) else lines, problems)
    annotate(Annotation(path, each.line, f"litcheck lint: {each.rule}", each.message) for path, each in new)
    return BAD_INPUT if problems else FAILED if new or repairs.fail else 0


def _lint(
    session: Session, tests: Sequence[SuiteTest], flags: argparse.Namespace, problems: list[Problem]
) -> dict[SuiteTest, list[Finding]]:
    findings = {}
    with open_screen(len(tests)) as screen:
        for test, found in lint_tests(session, tests, set(flags.ignore), flags.workers):
            if isinstance(found, Problem):
                problems.append(found)
            else:
                findings[test] = found
            screen.advance(test.name, failed=bool(found))
    return findings


@dataclass
class _Repairs:
    made: dict[SuiteTest, list[Finding]] = field(default_factory=dict)
    troubles: dict[SuiteTest, list[Trouble]] = field(default_factory=dict)

    def make(self, test: SuiteTest, findings: Sequence[Finding], problems: list[Problem]) -> None:
        if not any(finding.repair for finding in findings):
            return
        if isinstance(saved := read_test(test.path), Problem):
            problems.append(saved)
            return
        content, mended = repaired(saved.content, findings)
        if mended and (problem := saved.replace(content)):
            problems.append(problem)
        elif mended:
            self.made[test] = mended

    def try_out(self, session: Session, flags: argparse.Namespace) -> None:
        if flags.no_config and self.made:
            warn("the repaired tests were not run, because of --no-config")
            return

        def work(test: SuiteTest, toolbox: Toolbox) -> list[Trouble]:
            return try_repairs(test, toolbox, [finding.line for finding in self.made[test]], explain)

        with Scheduler(session, work, list(self.made), flags.workers) as scheduler:
            for test, result in scheduler.results():
                self.troubles[test] = [Trouble(1, result.reason, True)] if isinstance(result, Lost) else result

    @property
    def fail(self) -> bool:
        return any(trouble.is_failure for troubles in self.troubles.values() for trouble in troubles)

    def lines(self) -> Iterator[str]:
        for test, findings in self.made.items():
            path = short_path(test.path)
            for finding in findings:
                old, new = (text.strip() for text in finding.repair or ("", ""))
                yield f"{path}:{finding.line}: fixed: '{old}' is now '{new}'"
            for line, message, is_failure in self.troubles.get(test, ()):
                yield f"{path}:{line}: {'error' if is_failure else 'note'}: {message}"


def _parser() -> argparse.ArgumentParser:
    parser = parser_of_tests("lint", "Find directives that check nothing.")
    parser.epilog = f"The rules are: {', '.join(Rule)}."
    parser.add_argument("--fix", action="store_true", help="make the repairs that have one answer, and run those tests")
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
    if complaint := next(filter(None, map(unknown_rule, names)), None):
        raise argparse.ArgumentTypeError(complaint)
    return names


def _show(lines: Sequence[str], problems: Sequence[Problem]) -> None:
    if lines or problems:
        with commands_suspended(sys.stdout, os.environ):
            for line in lines:
                print(one_line(line))
            refuse(*problems)
