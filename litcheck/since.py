"""Gathers the review of a commit from git."""

import argparse
from collections.abc import Mapping, Sequence
from functools import partial

from litcheck.reviewer import add_answer, shard_of
from litcheck_harness.execution.session import Session
from litcheck_harness.problem import Problem
from litcheck_harness.runner.scheduler import Scheduler
from litcheck_harness.runner.selection import Selection, narrow
from litcheck_harness.suite.test import SuiteTest
from litcheck_harness.system.paths import relative_path
from litcheck_harness.tools.toolbox import Toolbox
from litcheck_update.review.git import Revised, revised_files
from litcheck_update.review.results import Review
from litcheck_update.review.running import Reviewed
from litcheck_update.review.since import is_reviewed, review_since
from litcheck_update.update import Skipped


def review_revision(session: Session, flags: argparse.Namespace, arguments: Sequence[str]) -> Review | Problem:
    revised = revised_files(flags.since, flags.test_paths)
    if isinstance(revised, Problem):
        return revised
    files = {session.finder.lone_test(file.path): file for file in revised if is_reviewed(file)}
    selection = Selection(list(files))
    narrow(selection, session.finder, flags)
    if selection.problems:
        return selection.problems[0]

    work = partial(_review, files)
    review = Review(arguments, flags.since, shard_of(flags))
    with Scheduler(session, work, selection.tests, flags.workers, only_reads=True) as scheduler:
        for test, answer in scheduler.results():
            add_answer(review, relative_path(test.path), answer)
    return review


def _review(files: Mapping[SuiteTest, Revised], test: SuiteTest, _: Toolbox) -> Reviewed | Skipped | Problem:
    return review_since(test, files[test])
