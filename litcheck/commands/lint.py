"""`litcheck lint`: finds directives that check nothing."""

import argparse
import os
import sys
from collections.abc import Sequence

from litcheck.commands.choosing import add_choice_flags, choose_tests
from litcheck_harness.execution.session import open_session
from litcheck_harness.lint.finding import Finding, Rule
from litcheck_harness.lint.survey import lint_tests, settings_problem, unknown_rule
from litcheck_harness.printable import one_line
from litcheck_harness.problem import Problem
from litcheck_harness.reports.annotations import Annotation, commands_suspended, under_github_actions
from litcheck_harness.reports.layout import short_path
from litcheck_harness.suite.options import add_lit_flags, add_tool_flags, suite_options

FOUND, BAD_INPUT = 1, 2


def main(arguments: Sequence[str]) -> int:
    flags = _parser().parse_intermixed_args(arguments)
    findings: list[tuple[str, Finding]] = []
    with open_session(suite_options(flags)) as session:
        if isinstance(session, Problem):
            return _report([], [session])
        tests, problems = choose_tests(session.finder, flags, configured=not flags.no_config)
        problems += filter(None, (settings_problem(suite.settings) for suite in {t.suite: 0 for t in tests}))
        linted = lint_tests(session, tests, set(flags.ignore), flags.workers, configured=not flags.no_config)
        for test, found in linted:
            if isinstance(found, Problem):
                problems.append(found)
            else:
                findings += [(short_path(test.path), finding) for finding in found]
    return _report(findings, problems)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="litcheck lint",
        description="Find directives that check nothing, without running any tool.",
        epilog=f"The rules are: {', '.join(Rule)}.",
    )
    add_choice_flags(parser)
    parser.add_argument(
        "--ignore", metavar="RULE[,RULE]", type=_rules, action="extend", default=[], help="switch these rules off"
    )
    parser.add_argument(
        "--no-config", action="store_true", help="read no suite's configuration, as in a checkout that is not built"
    )
    add_tool_flags(parser)
    add_lit_flags(parser)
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
            sys.stdout.flush()
            for problem in problems:
                print(one_line(str(problem)), file=sys.stderr)
    if under_github_actions(os.environ):
        for path, finding in findings:
            print(Annotation(path, finding.line, f"litcheck lint: {finding.rule}", finding.message).command(os.environ))
    return BAD_INPUT if problems else FOUND if findings else 0
