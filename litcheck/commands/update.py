"""`litcheck update`: regenerates the checks of tests."""

import argparse
import os
import shutil
import sys
from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace
from functools import partial

from litcheck.arguments import parser_of_tests
from litcheck.console import BAD_INPUT, FAILED, annotate, banner, command_session, refuse, warn
from litcheck.update_report import UpdateReport
from litcheck_harness.execution.session import Session
from litcheck_harness.problem import Problem
from litcheck_harness.reading.note import starts_generated
from litcheck_harness.reports.annotations import commands_suspended
from litcheck_harness.reports.screen import open_screen
from litcheck_harness.runner.scheduler import Scheduler
from litcheck_harness.runner.selection import Selection, select
from litcheck_harness.suite.options import SuiteOptions, suite_options
from litcheck_harness.suite.test import SuiteTest
from litcheck_harness.tools.toolbox import Toolbox
from litcheck_harness.workers.pool import Lost
from litcheck_update.kinds.registry import ALL_FLAGS, KINDS
from litcheck_update.retargeting.steps import Retargeting
from litcheck_update.retargeting.wanted import read_wanted
from litcheck_update.testfile.flags import add_flags, settings_in
from litcheck_update.update import Regenerated, Request, Skipped, regenerate


def main(arguments: Sequence[str]) -> int:
    parser = _parser()
    flags = parser.parse_intermixed_args(arguments)
    if hasattr(flags, "function") and (_retargeting(flags) or flags.merge_prefixes):
        parser.error("targets, shared prefixes and resource checks are for every function, so not with --function")
    flags.test_paths = [path for path in flags.test_paths if not (flags.update_only and _is_passed_over(path))]
    with command_session(_suite_options(flags)) as session:
        selection = select(session.finder, flags, "edit")
        if complaint := _unknown_targets(flags.add_target, selection.tests):
            return refuse(Problem(complaint))
        if selection.tests:
            print(banner(selection.tests), flush=True)
        warn(*selection.warnings)
        screen = open_screen(len(selection.tests))
        report = UpdateReport(screen, only_checking=flags.check, verbose=flags.verbose)
        with commands_suspended(sys.stdout, os.environ), closing(report), screen:
            for problem in selection.problems:
                report.refuse(problem)
            _update(session, selection, flags, report)
    annotate(report.annotations)
    if _retargeting(flags) and report.skipped_all:
        return refuse(Problem("no test has RUN lines that this applies to; -v says why"))
    return BAD_INPUT if selection.problems else FAILED if report.has_failure else 0


def _update(session: Session, selection: Selection, flags: argparse.Namespace, report: UpdateReport) -> None:
    request = Request(
        given=settings_in(flags, ALL_FLAGS),
        kind=flags.kind,
        take_over=flags.force_update,
        takes_new=not flags.update_only and not _retargeting(flags),
        fill_gaps=flags.fill_gaps,
        merge_prefixes=flags.merge_prefixes,
        retargeting=_retargeting(flags),
        judge_old_checks=flags.check,
    )
    work = partial(_regenerate, selection, request, flags.update_only)
    with Scheduler(session, work, selection.tests, flags.workers) as scheduler:
        for test, result in scheduler.results():
            path = selection.path(test)
            if isinstance(result, Lost):
                result = Problem(result.reason, path)
            elif isinstance(result, Regenerated) and result.patch and not flags.check:
                result = result.patch.write() or result
            report.add(path, selection.is_named(test), result)


def _regenerate(
    selection: Selection, request: Request, update_only: bool, test: SuiteTest, toolbox: Toolbox
) -> Regenerated | Skipped | Problem:
    named = selection.is_named(test) and not update_only
    return regenerate(test, selection.path(test), toolbox, request, named=named)


def _is_passed_over(path: str) -> bool:
    """Before any suite is loaded, since a commit hook is given all kinds of files."""
    return os.path.isfile(path) and not starts_generated(path)


def _unknown_targets(names: Sequence[str], tests: Sequence[SuiteTest]) -> str | None:
    known = {name: flags for test in tests for name, flags in test.suite.settings.targets.items()}
    return next((wanted for name in names if isinstance(wanted := read_wanted(name, known), str)), None)


def _retargeting(flags: argparse.Namespace) -> Retargeting:
    return Retargeting(flags.add_target, flags.remove_target, flags.resource_checks)


def _suite_options(flags: argparse.Namespace) -> SuiteOptions:
    binaries = {"opt": flags.opt_binary, "llc": flags.llc_binary}
    if flags.tool_binary:
        binaries[getattr(flags, "tool", "opt")] = flags.tool_binary
    return replace(suite_options(flags), binaries={tool: path for tool, path in binaries.items() if path})


def _program(text: str) -> str:
    if not (found := shutil.which(text)):
        raise argparse.ArgumentTypeError(f"{text!r} is not a program")
    return os.path.abspath(found)


def _parser() -> argparse.ArgumentParser:
    parser = parser_of_tests(
        "update",
        "Regenerate the checks of tests. New checks are verified before they are written, and none is "
        "lost. In a folder, only generated tests and those without checks are touched.",
        owns_filter=True,
    )
    add = parser.add_argument
    add("--check", action="store_true", help="write nothing; print the diffs, and exit 1 if there are any")
    add(
        "--kind",
        help=f"of checks: {', '.join(sorted(KINDS))}, or a format of litcheck.yaml "
        "(default: from the NOTE line, the suffix, or the output)",
    )
    add("--merge-prefixes", action="store_true", help="give RUN lines with the same output a prefix to share")
    add(
        "--add-target",
        metavar="NAME",
        action="append",
        default=[],
        help="add a processor, feature or declared target",
    )
    add("--remove-target", metavar="NAME", action="append", default=[], help="remove its RUN lines and their checks")
    add(
        "--resource-checks",
        action="store_true",
        help="also check registers, scratch, LDS and occupancy (AMDGPU)",
    )
    add("--fill-gaps", action="store_true", help="also check the functions that were left unchecked before")
    add("-u", "--update-only", "--generated-only", action="store_true", help="pass over files that are not generated")
    add(
        "--force-update",
        action="store_true",
        help="take over a test of another generator, or replace clashing hand-written checks",
    )
    add("-v", "--verbose", action="store_true", help="name every test, changed or not")
    tools = parser.add_argument_group("single tools")
    for tool, meaning in (("opt", "opt"), ("llc", "llc"), ("tool", "the tool that --tool names")):
        tools.add_argument(f"--{tool}-binary", metavar="PATH", type=_program, help=f"the program to run for {meaning}")
    add_flags(parser.add_argument_group("flags of LLVM's scripts; the NOTE line records all but --function"), ALL_FLAGS)
    return parser
