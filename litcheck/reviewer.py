"""Gathers a review from its tests, and writes what was accepted."""

import argparse
import os
from collections.abc import Sequence

from litcheck.console import banner, warn
from litcheck_harness.execution.session import Session
from litcheck_harness.problem import Problem
from litcheck_harness.reading.note import find_note, starts_generated
from litcheck_harness.reports.screen import open_screen
from litcheck_harness.runner.scheduler import Scheduler
from litcheck_harness.runner.selection import select
from litcheck_harness.suite.test import SuiteTest
from litcheck_harness.tools.toolbox import Toolbox
from litcheck_harness.workers.pool import Lost
from litcheck_update.edits.edit import Edit
from litcheck_update.review.git import Revised, revised_files
from litcheck_update.review.results import Review, Shard
from litcheck_update.review.running import Reviewed, review_test
from litcheck_update.review.since import review_since
from litcheck_update.testfile.saved import SavedTest
from litcheck_update.update import Skipped

_Answer = Reviewed | Skipped | Problem


class Reviewer:
    """Reviews by running the tests."""

    def __init__(self, session: Session, flags: argparse.Namespace, arguments: Sequence[str]) -> None:
        self._session, self._flags, self._arguments = session, flags, arguments
        self.selection = select(session.finder, flags, "edit")
        self.banner = banner(self.selection.tests)
        self._accepted: list[Edit | Problem] = []
        warn(*self.selection.warnings)

    def review(self, accepting: Sequence[str], among: Review | None = None) -> Review:
        """With `among`, only the tests of the groups that are to be accepted are run again."""
        review = Review(self._arguments, shard=_shard(self._flags))
        tests = self.selection.tests
        if among:
            paths = {change.test for group in among.named(accepting) for change in group.changes}
            tests = [test for test in tests if _path(test) in paths]

        def work(test: SuiteTest, toolbox: Toolbox) -> _Answer:
            return review_test(test, _path(test), toolbox, accepting)

        is_piped = self._flags.json or self._flags.markdown
        screen = open_screen(len(tests), with_progress=False if is_piped else None)
        with screen, Scheduler(self._session, work, tests, self._flags.workers) as scheduler:
            for test, answer in scheduler.results():
                _add(review, _path(test), answer)
                if isinstance(answer, Reviewed) and answer.accepted:
                    self._accepted.append(answer.accepted)
                screen.advance(_path(test), failed=isinstance(answer, Problem | Lost))
        return review

    def write_accepted(self) -> list[Problem]:
        outcomes = (each if isinstance(each, Problem) else each.apply() for each in self._accepted)
        return sorted(filter(None, outcomes), key=str)


def review_revision(session: Session, flags: argparse.Namespace, arguments: Sequence[str]) -> Review | Problem:
    if missing := next((path for path in flags.test_paths if not os.path.exists(path)), None):
        return Problem("no such file or folder", missing)
    files = revised_files(flags.since, flags.test_paths)
    if isinstance(files, Problem):
        return files
    review = Review(arguments, flags.since, _shard(flags))
    old = {}
    for file in filter(_is_generated, files):
        if file.old is not None and file.exists:
            old[file.path] = file.old
        elif not review.shard or review.shard.number == 1:
            review.skipped["new" if file.exists else "deleted"] += 1
    selection = select(session.finder, argparse.Namespace(**{**vars(flags), "test_paths": list(old)}), "edit")
    if selection.problems:
        return selection.problems[0]

    def work(test: SuiteTest, _: Toolbox) -> _Answer:
        return review_since(test, _path(test), old[selection.origins[test]])

    with Scheduler(session, work, selection.tests, flags.workers, only_reads=True) as scheduler:
        for test, answer in scheduler.results():
            _add(review, _path(test), answer)
    return review


def _is_generated(file: Revised) -> bool:
    start = SavedTest(file.path, b"\n".join((file.old or b"").split(b"\n", 2)[:2]))
    return find_note(start.lines) is not None or (file.exists and starts_generated(file.path))


def _path(test: SuiteTest) -> str:
    return os.path.relpath(test.path)


def _shard(flags: argparse.Namespace) -> Shard | None:
    return Shard(flags.runShard, flags.numShards) if flags.numShards else None


def _add(review: Review, path: str, answer: _Answer | Lost) -> None:
    if isinstance(answer, Skipped):
        review.skipped[answer.group] += 1
        return
    review.tests += 1
    if isinstance(answer, Reviewed):
        review.changes += answer.changes
        review.warnings += (Problem(warning, path) for warning in answer.warnings if answer.changes)
    else:
        review.errors.append(
            Problem(answer.reason, path) if isinstance(answer, Lost) else Problem(answer.message, path, answer.line)
        )
