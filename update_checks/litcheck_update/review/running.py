"""Reviews one test, or makes the patch for what was accepted of it, by running it. These are called in a worker."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from litcheck_harness.causes.difference import Difference
from litcheck_harness.execution.against import OldTools
from litcheck_harness.execution.transcript import Transcript
from litcheck_harness.problem import Problem
from litcheck_harness.suite.test import SuiteTest
from litcheck_harness.tools.toolbox import Toolbox
from litcheck_update.mend.mend import PASSING, MendRequest, mend_test
from litcheck_update.mend.results import Mended, Unmended
from litcheck_update.patch import Patch
from litcheck_update.pipeline.eligibility import NOT_GENERATED
from litcheck_update.review.accepting import Fingerprints, fingerprints
from litcheck_update.review.changes import WHOLE_FILE, changes_in
from litcheck_update.review.hand_written import changes_in_mend
from litcheck_update.review.respelling import is_respelt
from litcheck_update.review.results import Change, UnnoticedGrowth
from litcheck_update.update import Regenerated, Request, Skipped, regenerate
from litcheck_update.validate.validator import ValidPatch

_RESPELT = Difference("the checks pass, and would only be spelt otherwise", is_noise=True)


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
    test: SuiteTest, path: str, toolbox: Toolbox, old: OldTools | None = None, ran: Transcript | None = None
) -> Reviewed | Skipped | Problem:
    """`old` guides a mend. `ran` is a run of the test, which may spare another."""
    result = regenerate(test, path, toolbox, Request(judge_old_checks=True), named=False, ran=ran)
    if _is_hand_written(result):
        return _review_mend(mend_test(test, path, toolbox, MendRequest(old), ran=ran))
    if not isinstance(result, Regenerated):
        return result
    if not result.patch:
        return Reviewed()
    patch = result.patch.patch
    changes = changes_in(patch, result.outputs)
    if not result.old_checks_fail:
        changes = _of_passing_test(patch, changes)
    return Reviewed(changes, [*result.warnings, *_about_run_lines(patch)])


def _is_hand_written(result: Regenerated | Skipped | Problem) -> bool:
    return isinstance(result, Skipped) and result.group == NOT_GENERATED


def _review_mend(result: Mended | Unmended | Skipped | Problem) -> Reviewed | Skipped | Problem:
    if isinstance(result, Mended):
        return Reviewed(changes_in_mend(result.valid.patch), result.warnings)
    if isinstance(result, Unmended):
        return result.problem
    return Reviewed() if isinstance(result, Skipped) and result.group == PASSING else result


def _of_passing_test(patch: Patch, changes: Sequence[Change]) -> list[Change]:
    """Checks may pass though the output has changed, as when a line has grown. Those changes stay."""
    respelt = {function.function for function in patch.changes if is_respelt(function, patch.kind)}
    if len(respelt) == len(patch.changes):
        return []
    return [change._replace(differences=(_RESPELT,)) if change.function in respelt else change for change in changes]


def _about_run_lines(patch: Patch) -> list[str]:
    old, new = ([line.strip() for line in lines if "RUN:" in line] for lines in (patch.saved.lines, patch.lines))
    if old == new:
        return []
    gone = [f"\n    - {line}" for line in old if line not in new]
    come = [f"\n    + {line}" for line in new if line not in old]
    return ["".join(["accepting changes its RUN lines:", *gone, *come])]


def accept_in_test(
    test: SuiteTest, path: str, toolbox: Toolbox, reviewed: Fingerprints, old: OldTools | None = None
) -> Acceptance:
    """`reviewed` has the functions to write."""
    unchanged: set[str] = set()

    def accepts(changes_of: Callable[[Patch], list[Change]], patch: Patch) -> set[str]:
        now = fingerprints(changes_of(patch))
        unchanged.update(function for function in reviewed if now.get(function) == reviewed[function])
        return {function.function for function in patch.changes} if WHOLE_FILE in unchanged else unchanged

    updated = regenerate(test, path, toolbox, Request(accepts=partial(accepts, changes_in)), named=False)
    result: Regenerated | Mended | Unmended | Skipped | Problem = updated
    if _is_hand_written(updated):
        result = mend_test(test, path, toolbox, MendRequest(old, partial(accepts, changes_in_mend)))
    if isinstance(result, Skipped):
        return Acceptance(Problem(f"the test is now {result.group}", path))
    if isinstance(result, Unmended):
        return Acceptance(result.problem)
    if isinstance(result, Problem):
        return Acceptance(result)
    # Lines that belong to no function, such as RUN lines, change only along with something that was reviewed.
    valid = result.valid if isinstance(result, Mended) else result.patch
    return Acceptance(valid if unchanged else None, sorted(reviewed.keys() - unchanged))
