"""LLVM's update scripts, as `litcheck shims` provides them: their flags, their habits and their bytes."""

import argparse
import glob
import os
import shutil
import subprocess
import sys
from collections.abc import Sequence

from litcheck.cli import INTERRUPTED
from litcheck.console import command_session
from litcheck_harness.lit_adapter.internals import usable_core_count
from litcheck_harness.problem import Problem
from litcheck_harness.runner.scheduler import Scheduler
from litcheck_harness.suite.options import SuiteOptions
from litcheck_harness.suite.test import SuiteTest
from litcheck_harness.tools.toolbox import Toolbox
from litcheck_harness.workers.pool import Lost
from litcheck_update.edits.edit import Edit
from litcheck_update.generators.task import CannotGenerate
from litcheck_update.kinds.kind import ScriptKind
from litcheck_update.kinds.registry import SCRIPTS
from litcheck_update.shims.script import Answer, ScriptCall, update_as_upstream
from litcheck_update.testfile.flags import add_flags, settings_in


def main(script_name: str, arguments: Sequence[str]) -> int:
    kind = SCRIPTS[script_name]
    flags = _parser(script_name, kind).parse_args(arguments)
    tool = getattr(flags, "tool", None) or kind.tool
    if flags.binary and (complaint := kind.shim_complaint(os.path.basename(flags.binary), tool)):
        print(f"ERROR: {complaint}", file=sys.stderr)
        return 1
    try:
        kind = kind.for_shim(flags, _output_of)
    except CannotGenerate as error:
        print(error, file=sys.stderr)
        return 1
    paths = []
    for pattern in flags.tests:
        if not (found := glob.glob(pattern)):
            _warn(f"Test file pattern '{pattern}' was not found. Ignoring it.")
        paths += found
    binaries = {tool: os.path.abspath(shutil.which(flags.binary) or flags.binary)} if flags.binary else {}
    call = ScriptCall(kind, settings_in(flags, kind.flags), flags.update_only, flags.force_update)
    try:
        return _update(list(dict.fromkeys(paths)), SuiteOptions(binaries=binaries), call, flags.verbose)
    except KeyboardInterrupt:
        return INTERRUPTED


def _update(paths: Sequence[str], options: SuiteOptions, call: ScriptCall, verbose: bool) -> int:
    def work(test: SuiteTest, toolbox: Toolbox) -> Answer:
        return update_as_upstream(test, tests[test], toolbox, call)

    status = 0
    with command_session(options) as session:
        tests = {session.finder.lone_test(path): path for path in paths}
        with Scheduler(session, work, list(tests), usable_core_count()) as scheduler:
            for test, answer in scheduler.results():
                if isinstance(answer, Lost):
                    answer = Answer((), Problem(answer.reason, tests[test]))
                for warning in answer.warnings:
                    _warn(warning)
                if problem := answer.result.apply() if isinstance(answer.result, Edit) else answer.result:
                    print(f"Error: Failed to update test {tests[test]}\n{problem}", file=sys.stderr)
                    status = 1
                elif verbose:
                    print(f"{'Wrote' if answer.result else 'No change to'} {tests[test]}", file=sys.stderr)
    return status


def _output_of(command: Sequence[str]) -> str | None:
    try:
        return subprocess.run(command, capture_output=True, text=True, check=True).stdout
    except (OSError, subprocess.CalledProcessError):
        return None


def _warn(message: str) -> None:
    print(f"WARNING: {message}", file=sys.stderr)


def _parser(script_name: str, kind: ScriptKind) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog=script_name, description="Writes the bytes of LLVM's script of this name. `litcheck update` is safer."
    )
    parser.add_argument("tests", nargs="+", help="files, or glob patterns")
    parser.add_argument(*kind.shim_binary_flags(), dest="binary", metavar="PATH", default="", help="the program to run")
    parser.add_argument("-v", "--verbose", action="store_true", help="name each test")
    parser.add_argument("-u", "--update-only", action="store_true", help="skip tests that are not generated yet")
    parser.add_argument("--force-update", action="store_true", help="take over a test of another script")
    add_flags(parser, kind.shim_flags())
    return parser
