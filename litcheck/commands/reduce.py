"""`litcheck reduce`: writes a small test that shows the same crash, or the same change between two builds."""

import argparse
import os
import sys
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from typing import Any, TypeVar

from litcheck.console import FAILED, banner, command_session, refuse, warn
from litcheck.reduced_test import write_reduced_test
from litcheck_harness.execution.against import OldTools, add_against_flag, old_tools_for
from litcheck_harness.execution.session import Session
from litcheck_harness.lit_adapter.internals import positive
from litcheck_harness.passes.builds import BuildPair, BuildRunner, Versions
from litcheck_harness.printable import visible
from litcheck_harness.problem import Problem
from litcheck_harness.reduction.choice import WantedChange, choose_goal
from litcheck_harness.reduction.goals import Goal, SameChange
from litcheck_harness.reduction.reducer import find_reducer, smaller_inputs
from litcheck_harness.reports.layout import counted
from litcheck_harness.suite.options import add_lit_flags, add_tool_flags, suite_options
from litcheck_harness.suite.script import NotRunnable, read_script
from litcheck_harness.suite.test import SuiteTest
from litcheck_harness.tools.toolbox import Toolbox
from litcheck_harness.workers.pool import Job, Lost, Pool
from litcheck_update.kinds.registry import languages_of
from litcheck_update.review.kept import files_of_this_folder, load
from litcheck_update.review.results import Group, Review

Answer = TypeVar("Answer")

_LEAST_PATIENCE, _PATIENCE_PER_SECOND = 5, 5


def main(arguments: Sequence[str]) -> int:
    flags = _parser().parse_args(arguments)
    path, wanted = flags.test, WantedChange(flags.function)
    if not os.path.isfile(path):
        found = _last_review_with(path)
        if not found:
            return refuse(Problem("no such test, and no review made in this folder has such a group or pass", path))
        review, group = found
        # The tools are those of the review, but for what this command line says.
        of_review = _parser_of_tools().parse_known_args(review.arguments)[0]
        flags = _parser().parse_args(arguments, of_review)
        path, wanted = _example_of(group, flags.function)
    if os.path.exists(flags.output) and os.path.samefile(flags.output, path):
        return refuse(Problem("is the test itself; name another file with -o", flags.output))
    if os.path.isdir(flags.output) or not os.path.isdir(os.path.dirname(flags.output) or os.curdir):
        return refuse(Problem("is not the name of a file in a folder that exists", flags.output))
    with command_session(suite_options(flags)) as session:
        test = session.finder.test_for(path)
        if isinstance(test, Problem):
            return refuse(test)
        old = old_tools_for(test, flags.against)
        if isinstance(old, Problem):
            return refuse(old)
        print(banner([test]))
        with _open_worker(session, test, old) as pool:
            return _reduce(pool, flags, wanted)


def _last_review_with(name: str) -> tuple[Review, Group] | None:
    for file in files_of_this_folder():
        kept = load(file)
        groups = kept.review.named([name]) if kept else []
        if kept and len(groups) == 1 and groups[0].changes:
            return kept.review, groups[0]
    return None


def _example_of(group: Group, function: str | None) -> tuple[str, WantedChange]:
    """The test of the group's simplest change, and what to keep of it."""
    change = next((each for each in group.changes if each.function == function), group.changes[0])
    names = [difference.name for difference in change.differences if difference in group.cause.differences]
    line = change.after_pass.run_line if change.after_pass else None
    return change.test, WantedChange(function or change.function, names, line)


def _parser_of_tools() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="litcheck reduce", add_help=False, allow_abbrev=False)
    add_against_flag(parser)
    add_tool_flags(parser)
    add_lit_flags(parser)
    return parser


def _parser() -> argparse.ArgumentParser:
    description = "Write a small test that shows the same crash or, with --against, the same change."
    parser = argparse.ArgumentParser(prog="litcheck reduce", description=description, parents=[_parser_of_tools()])
    parser.add_argument("test", metavar="TEST", help="a test, or a group or a pass of the last review")
    parser.add_argument("-o", "--output", metavar="FILE", required=True, help="where to write the small test")
    parser.add_argument("--function", metavar="NAME", help="whose change to keep (default: the first that changed)")
    parser.add_argument(
        "--max-time",
        metavar="SECONDS",
        type=positive,
        default=300,
        help="stop then, and write the best result so far (default: %(default)s)",
    )
    return parser


def _open_worker(session: Session, test: SuiteTest, old: OldTools | None) -> Pool[Any]:
    """Its jobs are functions of a BuildPair."""
    session.prepare([test])
    return session.pool(partial(_with_builds, test, old, {}), 1)


def _with_builds(
    test: SuiteTest, old: OldTools | None, versions: Versions, job: Callable[[BuildPair], object], toolbox: Toolbox
) -> object:
    script = read_script(test)
    if isinstance(script, NotRunnable):
        return Problem(script.reason.removeprefix(f"{test.path}: "), test.path)
    old_build = BuildRunner(test, script, toolbox, old) if old else None
    languages = languages_of(test.path, test.suite.settings)
    return job(BuildPair(BuildRunner(test, script, toolbox), old_build, languages, versions))


def _ask(pool: Pool[Any], job: Callable[[BuildPair], Answer]) -> Answer | Problem:
    pool.submit(Job(job))
    answer: Answer | Problem | Lost
    ((_, answer),) = pool.results()
    return Problem(answer.reason) if isinstance(answer, Lost) else answer


def _reduce(pool: Pool[Any], flags: argparse.Namespace, wanted: WantedChange) -> int:
    started = time.monotonic()
    goal = _ask(pool, partial(choose_goal, wanted=wanted))
    if isinstance(goal, Problem):
        return refuse(goal)
    reducer = _ask(pool, partial(_reducer_for, goal))
    if isinstance(reducer, Problem):
        return refuse(reducer)
    print(visible(f"keeping: {goal}"), flush=True)

    # A candidate can send the compiler into a loop, and is then not interesting.
    patience = _LEAST_PATIENCE + int(_PATIENCE_PER_SECOND * (time.monotonic() - started))
    best = _best_input(pool, reducer, goal, patience, time.monotonic() + flags.max_time)
    if isinstance(best, Problem):
        refuse(best)
        return FAILED
    programs = _ask(pool, partial(_programs, goal))
    if isinstance(programs, Problem):
        return refuse(programs)
    problem = write_reduced_test(flags.output, goal.compilation, best, programs)
    if problem:
        refuse(problem)
        return FAILED
    print(visible(f"{flags.output}: reduced from {_size(goal.compilation.input)} to {_size(best)}"))
    return 0


def _reducer_for(goal: Goal, builds: BuildPair) -> str | Problem:
    """Both builds must read what it writes, so the old one's comes first."""
    both = [builds.old, builds.new] if builds.old and isinstance(goal, SameChange) else [builds.new]
    return find_reducer(goal.compilation, both)


def _programs(goal: Goal, builds: BuildPair) -> dict[str, str] | None:
    if not builds.old or not isinstance(goal, SameChange):
        return None
    word = goal.compilation.program
    return {"old": builds.old.locate(word), "new": builds.new.locate(word)}


def _best_input(pool: Pool[Any], reducer: str, goal: Goal, patience: int, deadline: float) -> bytes | Problem:
    best, tries = None, 0

    def is_interesting(candidate: bytes) -> bool:
        nonlocal tries
        tries += 1
        _show_progress(f"{counted(tries, 'candidate')} tried; the best has {_size(best or goal.compilation.input)}")
        return _ask(pool, partial(_holds, goal, candidate, patience)) is True

    failure = None
    # Ctrl-C, like the time limit, keeps what has been reached.
    with suppress(KeyboardInterrupt):
        for found in smaller_inputs(reducer, goal.compilation, is_interesting, deadline):
            if isinstance(found, Problem):
                failure = found
            elif best is None or len(found) <= len(best):
                best = found
    _show_progress("")
    if best is None:
        return failure or Problem("the reducer found no smaller input in time")
    if failure or time.monotonic() >= deadline:
        warn(f"this is the best result so far, since {failure.message if failure else 'the time is up'}")
    return best


def _holds(goal: Goal, candidate: bytes, seconds: int, builds: BuildPair) -> bool:
    builds.new.test.lit.config.maxIndividualTestTime = seconds
    return goal.holds(candidate, builds)


def _show_progress(text: str) -> None:
    if sys.stderr.isatty():
        print(f"\r\x1b[K{text}", end="", file=sys.stderr, flush=True)


def _size(text: bytes) -> str:
    return counted(len(text.splitlines()), "line")
