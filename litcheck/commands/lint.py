"""`litcheck lint`: finds directives that check nothing."""

import argparse
import os
import sys
from collections.abc import Sequence
from dataclasses import replace

from litcheck.arguments import parser_of_tests
from litcheck.console import BAD_INPUT, FAILED, annotate, command_session, refuse, warn
from litcheck_harness.lint.finding import Finding, Rule
from litcheck_harness.lint.survey import lint_tests, settings_problem, unknown_rule
from litcheck_harness.printable import one_line
from litcheck_harness.problem import Problem
from litcheck_harness.reports.annotations import Annotation, commands_suspended
from litcheck_harness.reports.layout import short_path
from litcheck_harness.reports.screen import open_screen
from litcheck_harness.runner.selection import select
from litcheck_harness.suite.options import suite_options


def main(arguments: Sequence[str]) -> int:
    flags = _parser().parse_intermixed_args(arguments)
    findings: list[tuple[str, Finding]] = []
    with command_session(replace(suite_options(flags), configured=not flags.no_config)) as session:
        selection = select(session.finder, flags, "read")
        tests, problems = selection.tests, selection.problems
        warn(*selection.warnings)
        problems += filter(None, (settings_problem(suite.settings) for suite in {t.suite: 0 for t in tests}))
        with open_screen(len(tests)) as screen:
            for test, found in lint_tests(session, tests, set(flags.ignore), flags.workers):
                if isinstance(found, Problem):
                    problems.append(found)
                else:
                    findings += [(short_path(test.path), finding) for finding in found]
                screen.advance(test.name, failed=bool(found))
    return _report(findings, problems)


def _parser() -> argparse.ArgumentParser:
    parser = parser_of_tests("lint", "Find directives that check nothing, without running any tool.")
    parser.epilog = f"The rules are: {', '.join(Rule)}."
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


def _report(findings: Sequence[tuple[str, Finding]], problems: Sequence[Problem]) -> int:
    if findings or problems:
        with commands_suspended(sys.stdout, os.environ):
            for path, finding in findings:
                print(one_line(f"{path}:{finding.line}: {finding.message} [{finding.rule}]"))
            refuse(*problems)
    annotate(Annotation(path, found.line, f"litcheck lint: {found.rule}", found.message) for path, found in findings)
    return BAD_INPUT if problems else FAILED if findings else 0
