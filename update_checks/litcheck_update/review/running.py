"""The review of one test, from running it. These are called in a worker."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from litcheck_harness.problem import Problem
from litcheck_harness.suite.test import SuiteTest
from litcheck_harness.tools.toolbox import Toolbox
from litcheck_update.edits.edit import Edit
from litcheck_update.review.changes import changes_in
from litcheck_update.review.results import Change, is_named
from litcheck_update.update import Regenerated, Request, Skipped, regenerate


class Reviewed(NamedTuple):
    changes: Sequence[Change] = ()
    warnings: Sequence[str] = ()
    accepted: Edit | Problem | None = None
    """The verified edit for the functions of the groups to accept, if it has any."""


def review_test(
    test: SuiteTest, path: str, toolbox: Toolbox, accepting: Collection[str]
) -> Reviewed | Skipped | Problem:
    """`accepting` has the ids of groups."""
    changes: list[Change] = []

    def accepts(edit: Edit) -> set[str]:
        changes[:] = changes_in(edit)
        return {change.function for change in changes if any(is_named(change.cause, name) for name in accepting)}

    result = regenerate(test, path, toolbox, Request(accepts=accepts), named=False)
    if isinstance(result, Regenerated):
        return Reviewed(changes, result.warnings, result.edit)
    return Reviewed(changes, accepted=result) if changes and isinstance(result, Problem) else result
