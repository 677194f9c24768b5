"""`litcheck update`: regenerates the checks of tests."""

import argparse
import io
import os
import shutil
import sys
from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace

from litcheck.update_report import UpdateReport
from litcheck.version import VERSION
from litcheck_harness.execution.banner import describe_tools
from litcheck_harness.execution.session import Session, open_session
from litcheck_harness.problem import Problem
from litcheck_harness.reports.annotations import commands_suspended, under_github_actions
from litcheck_harness.suite.membership import only_tests
from litcheck_harness.suite.options import SuiteOptions, add_lit_flags, add_tool_flags, suite_options
from litcheck_harness.suite.test import SuiteTest
from litcheck_harness.system.signals import stop_as_on_ctrl_c
from litcheck_harness.tools.toolbox import Toolbox
from litcheck_harness.workers.pool import Lost
from litcheck_update.kinds.registry import KINDS
from litcheck_update.selection import Selected, select
from litcheck_update.targets.adding import unknown_target
from litcheck_update.testfile.flags import ALL_FLAGS, add_flags, changes_in
from litcheck_update.testfile.note import starts_generated
from litcheck_update.update import Regenerated, Request, Skipped, regenerate

FAILED, BAD_INPUT = 1, 2


def main(arguments: Sequence[str]) -> int:
    parser = _parser()
    flags = parser.parse_intermixed_args(arguments)
    if hasattr(flags, "function") and (flags.add_target or flags.merge_prefixes):
        parser.error("--add-target and --merge-prefixes change the checks of every function, so not with --function")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    stop_as_on_ctrl_c()
    options = _suite_options(flags)
    with open_session(options) as session:
        if isinstance(session, Problem):
            print(session, file=sys.stderr)
            return BAD_INPUT
        paths = [path for path in flags.paths if not (flags.update_only and _is_passed_over(path))]
        paths = [path for path in paths if not flags.only_tests or only_tests([path], session.finder) != []]
        found = list(select(paths, session.finder, tools_are_named=options.names_tools))
        selected = [entry for entry in found if isinstance(entry, Selected)]
        problems = [entry for entry in found if isinstance(entry, Problem)]
        if complaint := _unknown_targets(flags.add_target, selected):
            print(Problem(complaint), file=sys.stderr)
            return BAD_INPUT
        if selected:
            print(f"litcheck {VERSION}; {describe_tools(entry.test for entry in selected)}", flush=True)
        report = UpdateReport(len(selected), only_checking=flags.check, verbose=flags.verbose)
        with commands_suspended(sys.stdout, os.environ), closing(report):
            for problem in problems:
                report.refuse(problem)
            _update(session, selected, flags, report)
    if under_github_actions(os.environ):
        for annotation in report.annotations:
            print(annotation.command(os.environ))
    return BAD_INPUT if problems else FAILED if report.has_failure else 0


def _update(session: Session, selected: Sequence[Selected], flags: argparse.Namespace, report: UpdateReport) -> None:
    request = Request(
        changes_in(flags),
        flags.kind,
        flags.force_update,
        flags.fill_gaps,
        flags.merge_prefixes,
        flags.add_target,
        flags.check,
    )
    entries = {entry.test: entry for entry in selected}

    def work(test: SuiteTest, toolbox: Toolbox) -> Regenerated | Skipped | Problem:
        entry = entries[test]
        return regenerate(test, entry.path, toolbox, request, named=entry.named and not flags.update_only)

    for test, result in session.map(work, list(entries), max(1, min(flags.workers, len(entries)))):
        entry = entries[test]
        if isinstance(result, Lost):
            result = Problem(result.reason, entry.path)
        elif isinstance(result, Regenerated) and result.edit and not flags.check:
            result = result.edit.apply() or result
        report.add(entry, result)


def _is_passed_over(path: str) -> bool:
    """Before any suite is loaded, since a commit hook is given all kinds of files."""
    return os.path.isfile(path) and not starts_generated(path)


def _unknown_targets(names: Sequence[str], selected: Sequence[Selected]) -> str | None:
    known = {name: flags for entry in selected for name, flags in entry.test.suite.settings.targets.items()}
    return next(filter(None, (unknown_target(name, known) for name in names)), None)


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
    parser = argparse.ArgumentParser(
        prog="litcheck update",
        description="Regenerate the checks of tests. New checks are verified before they are written, and none is "
        "lost. In a folder, only generated tests are touched.",
    )
    add = parser.add_argument
    add("paths", metavar="PATH", nargs="+", help="a test, or a folder of tests")
    add("--check", action="store_true", help="write nothing; print the diffs, and exit 1 if there are any")
    add("--kind", choices=sorted(KINDS), help="of checks (default: from the NOTE line, else from the output)")
    add("--merge-prefixes", action="store_true", help="give RUN lines with the same output a prefix to share")
    add("--add-target", metavar="NAME", action="append", default=[], help="add RUN lines for a target of litcheck.yaml")
    add("--fill-gaps", action="store_true", help="also check the functions that were left unchecked before")
    add("-u", "--update-only", "--generated-only", action="store_true", help="pass over files that are not generated")
    add("--only-tests", action="store_true", help="pass over the given files that are no tests")
    add(
        "--force-update",
        action="store_true",
        help="take over a test of another generator, or replace clashing hand-written checks",
    )
    add("-j", "--workers", metavar="N", type=int, default=os.cpu_count() or 1, help="how many tests at once")
    add("-v", "--verbose", action="store_true", help="name every test, changed or not")
    add_tool_flags(parser)
    tools = parser.add_argument_group("single tools")
    for tool, meaning in (("opt", "opt"), ("llc", "llc"), ("tool", "the tool that --tool names")):
        tools.add_argument(f"--{tool}-binary", metavar="PATH", type=_program, help=f"the program to run for {meaning}")
    add_lit_flags(parser)
    add_flags(parser.add_argument_group("flags of LLVM's scripts, recorded in the NOTE line"), ALL_FLAGS)
    return parser
