"""Reviews one test, or makes the patch for what was accepted of it, by running it. These are called in a worker."""

from collections.abc import Sequence
from typing import NamedTuple

from litcheck_harness.execution.transcript import Transcript
from litcheck_harness.problem import Problem
from litcheck_harness.suite.test import SuiteTest
from litcheck_harness.tools.toolbox import Toolbox
from litcheck_update.patch import Patch
from litcheck_update.review.accepting import Fingerprints, fingerprints
from litcheck_update.review.changes import changes_in
from litcheck_update.review.results import Change, UnnoticedGrowth
from litcheck_update.update import Regenerated, Request, Skipped, regenerate
from litcheck_update.validate.validator import ValidPatch


class Reviewed(NamedTuple):
    changes: Sequence[Change] = ()
    warnings: Sequence[str] = ()
    unnoticed: Sequence[UnnoticedGrowth] = ()


class Acceptance(NamedTuple):
    patch: ValidPatch | Problem | None
    """It has been validated, and has yet to be written."""
    outdated: Sequence[str] = ()
    """The functions that it leaves out, since they are no longer as they were reviewed."""

    def write(self) -> Problem | None:
        return self.patch.write() if isinstance(self.patch, ValidPatch) else self.patch


def review_test(
    test: SuiteTest, path: str, toolbox: Toolbox, ran: Transcript | None = None
) -> Reviewed | Skipped | Problem:
    result = regenerate(test, path, toolbox, Request(), named=False, ran=ran)
    if not isinstance(result, Regenerated):
        return result
    if not result.patch:
        return Reviewed()
    return Reviewed(changes_in(result.patch.patch), [*result.warnings, *_about_run_lines(result.patch.patch)])


def _about_run_lines(patch: Patch) -> list[str]:
    old, new = ([line.strip() for line in lines if "RUN:" in line] for lines in (patch.saved.lines, patch.lines))
    if old == new:
        return []
    gone = [f"\n    - {line}" for line in old if line not in new]
    come = [f"\n    + {line}" for line in new if line not in old]
    return ["".join(["accepting changes its RUN lines:", *gone, *come])]


def accept_in_test(test: SuiteTest, path: str, toolbox: Toolbox, reviewed: Fingerprints) -> Acceptance:
    """`reviewed` has the functions to write."""
    unchanged: set[str] = set()

    def accepts(patch: Patch) -> set[str]:
        now = fingerprints(changes_in(patch))
        unchanged.update(function for function in reviewed if now.get(function) == reviewed[function])
        return unchanged

    result = regenerate(test, path, toolbox, Request(accepts=accepts), named=False)
    if isinstance(result, Skipped):
        return Acceptance(Problem(f"the test is now {result.group}", path))
    if isinstance(result, Problem):
        return Acceptance(result)
    return Acceptance(result.patch, sorted(reviewed.keys() - unchanged))
