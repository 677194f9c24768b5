"""`litcheck mend`: makes the smallest edit that lets each failing hand-written test pass."""

import argparse
import os
import sys
from collections.abc import Sequence
from contextlib import closing
from functools import partial

from litcheck.arguments import parser_of_tests
from litcheck.console import BAD_INPUT, FAILED, annotate, banner, command_session, warn
from litcheck.mend_report import MendReport
from litcheck_harness.execution.against import add_against_flag
from litcheck_harness.execution.session import Session
from litcheck_harness.problem import Problem
from litcheck_harness.reports.annotations import commands_suspended
from litcheck_harness.reports.screen import open_screen
from litcheck_harness.runner.scheduler import Scheduler
from litcheck_harness.runner.selection import Selection, select
from litcheck_harness.suite.options import suite_options
from litcheck_harness.suite.test import SuiteTest
from litcheck_harness.tools.toolbox import Toolbox
from litcheck_harness.workers.pool import Lost
from litcheck_update.mend.mend import MendRequest, mend_test
from litcheck_update.mend.results import Mended, Unmended
from litcheck_update.update import Skipped


def main(arguments: Sequence[str]) -> int:
    flags = _parser().parse_intermixed_args(arguments)
    with command_session(suite_options(flags)) as session:
        selection = select(session.finder, flags, "edit")
        if selection.tests:
            print(banner(selection.tests), flush=True)
        warn(*selection.warnings)
        screen = open_screen(len(selection.tests))
        report = MendReport(screen, only_checking=flags.check, verbose=flags.verbose)
        with commands_suspended(sys.stdout, os.environ), closing(report), screen:
            for problem in selection.problems:
                report.refuse(problem)
            _mend(session, selection, flags, report)
    annotate(report.annotations)
    return BAD_INPUT if selection.problems else FAILED if report.has_failure else 0


def _mend(session: Session, selection: Selection, flags: argparse.Namespace, report: MendReport) -> None:
    work = partial(_mend_test, selection, MendRequest(flags.against))
    with Scheduler(session, work, selection.tests, flags.workers) as scheduler:
        for test, result in scheduler.results():
            path = selection.path(test)
            if isinstance(result, Lost):
                result = Problem(result.reason, path)
            elif isinstance(result, Mended) and not flags.check:
                result = result.valid.write() or result
            report.add(path, selection.is_named(test), result)


def _mend_test(
    selection: Selection, request: MendRequest, test: SuiteTest, toolbox: Toolbox
) -> Mended | Unmended | Skipped | Problem:
    return mend_test(test, selection.path(test), toolbox, request)


def _parser() -> argparse.ArgumentParser:
    parser = parser_of_tests(
        "mend",
        "Make the smallest edit that lets each failing hand-written test pass. No check is loosened, and a "
        "test that has lost its point is left for you to judge.",
    )
    parser.add_argument("--check", action="store_true", help="write nothing; print the edits, and exit 1 if any fail")
    add_against_flag(parser)
    parser.add_argument("-v", "--verbose", action="store_true", help="name every test, changed or not")
    return parser
