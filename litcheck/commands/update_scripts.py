"""LLVM's update scripts, as `litcheck shims` provides them: their names and flags for `litcheck update`."""

import argparse
import glob
import os
import shlex
import shutil
import sys
from collections.abc import Sequence
from functools import partial

from litcheck.cli import INTERRUPTED
from litcheck.console import FAILED, command_session
from litcheck_harness.execution.session import Session
from litcheck_harness.lit_adapter.internals import usable_core_count
from litcheck_harness.problem import Problem
from litcheck_harness.runner.scheduler import Scheduler
from litcheck_harness.suite.options import SuiteOptions
from litcheck_harness.suite.test import SuiteTest
from litcheck_harness.tools.toolbox import Toolbox
from litcheck_harness.tools.toolchain import program_in
from litcheck_harness.workers.pool import Lost
from litcheck_update.kinds.kind import Kind
from litcheck_update.kinds.registry import SCRIPTS
from litcheck_update.kinds.script import UpstreamScript
from litcheck_update.shims.script import Substitutions, clang_substitutions, mc_substitutions, reason_to_skip
from litcheck_update.testfile.flags import add_flags, settings_in
from litcheck_update.testfile.saved import read_test
from litcheck_update.update import Regenerated, Request, Skipped, regenerate


def main(script_name: str, arguments: Sequence[str]) -> int:
    kind = SCRIPTS[script_name]
    assert kind.script
    parser = _parser(kind, kind.script)
    flags = parser.parse_args(arguments)
    try:
        binaries = _binaries(flags, kind.script)
        substitutions = _substitutions(flags, kind, binaries)
    except (OSError, ValueError) as error:
        print(f"ERROR: {error}", file=sys.stderr)
        return FAILED
    # Every RUN line is run, so the tools that were built with the named one come first.
    folders = tuple(os.path.dirname(path) for path in binaries.values())
    try:
        with command_session(SuiteOptions(binaries=binaries, path=folders)) as session:
            tests = {_test(session, path, substitutions): path for path in _paths(flags, kind)}
            return _update(session, tests, kind, flags)
    except KeyboardInterrupt:
        return INTERRUPTED


def _binaries(flags: argparse.Namespace, script: UpstreamScript) -> dict[str, str]:
    """By the name of each tool, the program that a flag asks for. Raises ValueError."""
    tool = getattr(flags, "tool", script.tool)
    named = {}
    if folder := getattr(flags, "llvm_bin", ""):
        named[tool] = program_in(folder, tool) or os.path.join(folder, tool)
    if flags.binary:
        named[tool] = flags.binary
    if hasattr(flags, "opt"):
        named["opt"] = flags.opt
    binaries = {}
    for name, program in named.items():
        found = shutil.which(program)
        if not found:
            raise ValueError(f"{program!r} is not a program")
        binaries[name] = os.path.abspath(found)
    return binaries


def _substitutions(flags: argparse.Namespace, kind: Kind, binaries: dict[str, str]) -> Substitutions:
    if kind.name == "mc":
        return mc_substitutions()
    if kind.name != "clang":
        return []
    clang = binaries.get("clang") or shutil.which("clang")
    if not clang:
        raise ValueError("Please specify --llvm-bin or --clang")
    return clang_substitutions(os.path.abspath(clang), shlex.split(getattr(flags, "clang_args", "")))


def _paths(flags: argparse.Namespace, kind: Kind) -> list[str]:
    matched: list[str] = []
    for pattern in flags.tests:
        found = glob.glob(pattern)
        if not found:
            _warn(f"Test file pattern '{pattern}' was not found. Ignoring it.")
        matched += found
    paths = []
    for path in dict.fromkeys(matched):
        saved = read_test(path)
        reason = None
        if not isinstance(saved, Problem):
            reason = reason_to_skip(saved.lines, kind, update_only=flags.update_only, force=flags.force_update)
        if reason:
            _warn(f"{reason}: {path}")
        else:
            paths.append(path)
    return paths


def _test(session: Session, path: str, substitutions: Substitutions) -> SuiteTest:
    """Like the scripts, a shim reads no configuration: that of a source tree does not load without its build."""
    test = session.finder.lone_test(path)
    known = test.lit.config.substitutions
    known += [substitution for substitution in substitutions if substitution not in known]
    return test


def _update(session: Session, tests: dict[SuiteTest, str], kind: Kind, flags: argparse.Namespace) -> int:
    request = Request(settings_in(flags, kind.flags), kind.name, flags.force_update)
    work = partial(_regenerate, tests, request)
    status = 0
    with Scheduler(session, work, list(tests), usable_core_count()) as scheduler:
        for test, result in scheduler.results():
            path = tests[test]
            if isinstance(result, Lost):
                result = Problem(result.reason, path)
            if isinstance(result, Skipped):
                _warn(f"Skipping {path}: {result.reason or result.group}")
                continue
            problem = result if isinstance(result, Problem) else _write(result, path, flags)
            if problem:
                print(f"Error: Failed to update test {path}\n{problem}", file=sys.stderr)
                status = FAILED
    return status


def _regenerate(
    paths: dict[SuiteTest, str], request: Request, test: SuiteTest, toolbox: Toolbox
) -> Regenerated | Skipped | Problem:
    return regenerate(test, paths[test], toolbox, request, named=True)


def _write(result: Regenerated, path: str, flags: argparse.Namespace) -> Problem | None:
    if not getattr(flags, "no_warnings", False):
        for message in (*result.notices, *result.warnings):
            _warn(f"{path}: {message}")
    if result.warnings and getattr(flags, "warnings_fail", False):
        return Problem("there are warnings, and -Werror is given", path)
    if result.patch and (problem := result.patch.write()):
        return problem
    if flags.verbose:
        print(f"{'Wrote' if result.patch else 'No change to'} {path}", file=sys.stderr)
    return None


def _warn(message: str) -> None:
    print(f"WARNING: {message}", file=sys.stderr)


def _parser(kind: Kind, script: UpstreamScript) -> argparse.ArgumentParser:
    description = f"Does `litcheck update --kind={kind.name}`, with the flags of LLVM's script of this name."
    parser = argparse.ArgumentParser(prog=script.name, description=description)
    parser.add_argument("tests", nargs="+", help="files, or glob patterns")
    parser.add_argument(*script.binary_flags, dest="binary", metavar="PATH", default="", help="the program to run")
    parser.add_argument("-v", "--verbose", action="store_true", help="name each test")
    parser.add_argument("-u", "--update-only", action="store_true", help="skip tests that are not generated yet")
    parser.add_argument("--force-update", action="store_true", help="as in `litcheck update`")
    add_flags(parser, [*script.other_flags, *kind.flags])
    return parser
