"""Gathers a review from its tests, and writes what was accepted."""

import argparse
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import UTC, datetime
from functools import partial
from typing import TypeVar

from litcheck.console import banner, warn
from litcheck_harness.execution.against import OldTools, old_tools_for
from litcheck_harness.execution.session import Session
from litcheck_harness.passes.builds import Versions
from litcheck_harness.problem import Problem
from litcheck_harness.reports.screen import open_screen
from litcheck_harness.runner.scheduler import Scheduler, Work
from litcheck_harness.runner.selection import select
from litcheck_harness.suite.test import Suite, SuiteTest
from litcheck_harness.system.paths import relative_path
from litcheck_harness.tools.toolbox import Toolbox
from litcheck_harness.workers.pool import Lost
from litcheck_update.review.accepting import Fingerprints, ready, with_accepted, with_outcome
from litcheck_update.review.against import review_against
from litcheck_update.review.kept import KeptReview, stamps_of
from litcheck_update.review.results import Place, Review, Shard
from litcheck_update.review.running import Acceptance, Reviewed, accept_in_test, review_test
from litcheck_update.update import Skipped

_Answer = Reviewed | Skipped | Problem
_OldBySuite = Mapping[Suite, OldTools | Problem | None]
_Result = TypeVar("_Result")


class Reviewer:
    """Reviews by running the tests."""

    def __init__(self, session: Session, flags: argparse.Namespace) -> None:
        self._session, self._flags = session, flags
        self.selection = select(session.finder, flags, "edit")
        self.banner = banner(self.selection.tests)
        self._tests = {_path(test): test for test in self.selection.tests}
        one_of_each_suite = {test.suite: test for test in self.selection.tests}
        self._old_tools = {suite: old_tools_for(test, flags.against) for suite, test in one_of_each_suite.items()}
        self.problems = [*self.selection.problems]
        self.problems += [old for old in self._old_tools.values() if isinstance(old, Problem)]
        warn(*self.selection.warnings)

    def review(self, arguments: Sequence[str]) -> KeptReview:
        made = datetime.now(UTC).isoformat(timespec="seconds")
        review, stamps = Review(arguments, shard=shard_of(self._flags), made=made), stamps_of(self._tests)
        for path, answer in self._each(self._tests, partial(_review, self._old_tools, {})):
            add_answer(review, path, answer)
        return KeptReview(review, self.banner, stamps)

    def accept(self, kept: KeptReview, names: Sequence[str]) -> tuple[KeptReview, list[Problem]]:
        """Writes the functions that these groups complete. Gives what is then left, and what could not be written."""
        groups = kept.review.named(names)
        review = with_accepted(kept.review, groups, self._tests)
        wanted = ready(review, {change.test for group in groups for change in group.changes} & self._tests.keys())
        # Nothing is written while tests run, since one test may read another.
        answers = dict(self._each(wanted, partial(_accept, self._old_tools, wanted)))
        written: set[Place] = set()
        outdated: set[Place] = set()
        refusals = []
        for path, answer in sorted(answers.items()):
            if isinstance(answer, Lost):
                refusals.append(Problem(answer.reason, path))
                continue
            if answer.outdated:
                outdated.update((path, function) for function in answer.outdated)
                why = "the output or the checks have changed since the review; review again"
                refusals.append(Problem(f"{', '.join(answer.outdated)}: {why}", path))
            if problem := answer.write():
                refusals.append(problem)
            else:
                written.update((path, function) for function in wanted[path] if function not in answer.outdated)
        stamps = {**kept.stamps, **stamps_of({path for path, _ in written})}
        return KeptReview(with_outcome(review, written, outdated), kept.banner, stamps), refusals

    def _each(self, paths: Iterable[str], work: Work[_Result]) -> Iterator[tuple[str, _Result | Lost]]:
        tests = [self._tests[path] for path in paths]
        is_piped = self._flags.json or self._flags.markdown
        screen = open_screen(len(tests), with_progress=False if is_piped else None)
        with screen, Scheduler(self._session, work, tests, self._flags.workers) as scheduler:
            for test, answer in scheduler.results():
                yield _path(test), answer
                screen.advance(_path(test), failed=isinstance(answer, Problem | Lost))


def _review(old_tools: _OldBySuite, versions: Versions, test: SuiteTest, toolbox: Toolbox) -> _Answer:
    old = old_tools[test.suite]
    if isinstance(old, OldTools):
        return review_against(test, _path(test), toolbox, old, versions)
    return review_test(test, _path(test), toolbox)


def _accept(
    old_tools: _OldBySuite, wanted: Mapping[str, Fingerprints], test: SuiteTest, toolbox: Toolbox
) -> Acceptance:
    old, path = old_tools[test.suite], _path(test)
    return accept_in_test(test, path, toolbox, wanted[path], old if isinstance(old, OldTools) else None)


def _path(test: SuiteTest) -> str:
    return relative_path(test.path)


def shard_of(flags: argparse.Namespace) -> Shard | None:
    return Shard(flags.runShard, flags.numShards) if flags.numShards else None


def add_answer(review: Review, path: str, answer: _Answer | Lost) -> None:
    if isinstance(answer, Skipped):
        review.skipped[answer.group] += 1
        return
    review.tests += 1
    if isinstance(answer, Reviewed):
        review.changes += answer.changes
        review.unnoticed += answer.unnoticed
        review.warnings += (Problem(warning, path) for warning in answer.warnings if answer.changes)
    else:
        review.errors.append(
            Problem(answer.reason, path) if isinstance(answer, Lost) else Problem(answer.message, path, answer.line)
        )
