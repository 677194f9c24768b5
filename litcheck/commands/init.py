"""`litcheck init`: starts a suite, or says how to run the one that exists."""

import argparse
import os
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from litcheck.console import print_any_text, refuse
from litcheck.starting.existing import SOME_BUILD, ExistingSuite, config_in, existing_suites
from litcheck.starting.hooks import add_hooks
from litcheck.starting.new_suite import NewSuite, start_suite
from litcheck_harness.printable import one_line
from litcheck_harness.problem import Problem
from litcheck_harness.reports.commands import command_line

_DEFAULT_FOLDER = "test"


def main(arguments: Sequence[str]) -> int:
    parser = _parser()
    flags = parser.parse_args(arguments)
    if not flags.command and (flags.example or flags.comment):
        parser.error("name the compiler too, with --command")
    print_any_text()
    suites = [] if flags.command else existing_suites(Path(flags.folder or os.curdir))
    if suites:
        _say(_about_existing(suites))
    else:
        folder = Path(flags.folder or _DEFAULT_FOLDER)
        new = _start(folder, flags)
        if isinstance(new, Problem):
            return refuse(new)
        suites = [ExistingSuite(new.settings, None)]
        _say(_about_new(new, suites[0], flags))
    if flags.pre_commit:
        if any(suite.build_dir == SOME_BUILD for suite in suites):
            return refuse(Problem("no hooks were written, since it is not clear which build they should test"))
        _say(add_hooks(suites))
    return 0


def _start(folder: Path, flags: argparse.Namespace) -> NewSuite | Problem:
    if folder.exists() and not folder.is_dir():
        return Problem("not a folder", str(folder))
    if config := config_in(folder):
        run = command_line("run", *ExistingSuite(config, None).arguments)
        return Problem(f"there is a suite here already; `{run}` runs it", config.as_posix())
    return start_suite(folder, flags.command, flags.example, flags.comment)


def _about_existing(suites: Sequence[ExistingSuite]) -> Iterator[str]:
    for suite in suites:
        yield f"found a suite: {suite.config.as_posix()}"
        yield f"  to run it: {command_line('run', *suite.arguments)}"
    if any(suite.build_dir == SOME_BUILD for suite in suites):
        yield f"{SOME_BUILD} stands for the folder in which CMake built the project."


def _about_new(new: NewSuite, suite: ExistingSuite, flags: argparse.Namespace) -> Iterator[str]:
    yield f"wrote {new.settings.as_posix()}"
    if new.excluded:
        yield f"  it excludes what has no RUN line: {', '.join(new.excluded)}"
    if new.first.kind:
        yield f"wrote {new.test.as_posix()}, with checks of what the command prints now"
    else:
        yield f"wrote {new.test.as_posix()}, which checks only the exit status: the command printed nothing"
    if not flags.command:
        yield "  put your compiler in its RUN line, or start again with --command and --example"
    yield f"  to run the suite: {command_line('run', *suite.arguments)}"
    yield f"  to add a test:    give a file the same RUN line, then `{command_line('update', *suite.arguments)}`"


def _say(lines: Iterable[str]) -> None:
    for line in lines:
        print(one_line(line))


def _parser() -> argparse.ArgumentParser:
    description = "Start a suite with a first test that passes. Without --command, look for a lit suite first."
    parser = argparse.ArgumentParser(prog="litcheck init", description=description)
    add = parser.add_argument
    add("folder", metavar="DIR", nargs="?", help=f"the suite's folder (default for a new one: {_DEFAULT_FOLDER})")
    add("--command", type=_one_line, help="the compiler, as you would start it here; %%s is its input, last by default")
    add("--example", metavar="FILE", type=Path, help="an input of the compiler, whose copy becomes the first test")
    add("--comment", metavar="TEXT", type=_one_line, help="what starts a comment (default: found by trying)")
    add("--pre-commit", action="store_true", help="also write hooks for pre-commit that lint and run the suite")
    return parser


def _one_line(text: str) -> str:
    if not text.strip() or len(text.strip().splitlines()) > 1:
        raise argparse.ArgumentTypeError("expected one line of text")
    return text.strip()
