"""Joins the explanation of failures with the updater, which knows the diffs and whether an edit would cure a test."""

import os
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

from litcheck_harness.execution.transcript import Transcript
from litcheck_harness.reports.diagnostic import Diagnostic
from litcheck_harness.reports.explanation import (
    FAILURES_IN_FULL,
    FAILURES_OF_A_CHECK,
    Explanation,
    FailedCheck,
    FunctionDiffs,
    NextStep,
)
from litcheck_harness.suite.test import SuiteTest
from litcheck_harness.system.deadline import Deadline, TimeIsUp
from litcheck_harness.tools.toolbox import Toolbox

_SECONDS = 20
"""For the diffs or the alignment of one command, and for an update or a mend."""
_LARGEST_TO_UPDATE = 256 << 10

# The imports inside functions are slow, and a run in which all tests pass needs none of them.


@dataclass
class FailureExplainer:
    """Called in a worker for each test that fails. Every worker has a copy of its own."""

    most: int | None = FAILURES_OF_A_CHECK
    """For each FileCheck command."""
    updates_to_try: float = FAILURES_IN_FULL
    """An update or a mend costs more than the test. A run's first failures are among the first of their workers."""

    def __call__(self, test: SuiteTest, transcript: Transcript, toolbox: Toolbox) -> Explanation:
        try:
            return self._explain(test, transcript, toolbox)
        except Exception as error:
            # The worker would call the test unresolved, and no fault in a report may change a verdict.
            return Explanation((Diagnostic(test.path, None, f"litcheck could not explain this failure: {error!r}"),))

    def _explain(self, test: SuiteTest, transcript: Transcript, toolbox: Toolbox) -> Explanation:
        from litcheck_harness.mending.mender import CheckerRun, Diagnosis, diagnose
        from litcheck_harness.reports.explain.checks import CheckExplainer
        from litcheck_harness.reports.explain.transcript import explain_transcript
        from litcheck_update.diffs.functions import function_diffs
        from litcheck_update.diffs.preview import Previewer
        from litcheck_update.kinds.registry import languages_of

        previewer = Previewer(test, transcript, toolbox)

        def diffs(failed: FailedCheck, most: int | None) -> FunctionDiffs | None:
            with suppress(TimeIsUp), Deadline(_SECONDS):
                if preview := previewer.preview(failed):
                    return function_diffs(preview, failed, most)
            return None

        def diagnosis(lines: Sequence[bytes], run: CheckerRun, most: int | None) -> Diagnosis | None:
            with suppress(TimeIsUp), Deadline(_SECONDS):
                return diagnose(lines, run, most)
            return None

        checks = CheckExplainer(test.path, languages_of(test.path, test.suite.settings), diffs, diagnosis, self.most)
        explanation = explain_transcript(test, transcript, checks)
        is_curable = explanation.next_step or _may_be_mended(test, transcript)
        if is_curable and self.updates_to_try > 0 and os.path.getsize(test.path) <= _LARGEST_TO_UPDATE:
            self.updates_to_try -= 1
            with suppress(TimeIsUp), Deadline(_SECONDS):
                return explanation._replace(next_step=_cure(test, transcript, toolbox, explanation))
        return explanation


def _may_be_mended(test: SuiteTest, transcript: Transcript) -> bool:
    """Where the alignment alone cannot tell: an `expected-` comment fails, or the old compiler would guide the mend."""
    from litcheck_harness.mending.expected.verifier import verifier_reports

    if transcript.only_checks_failed:
        return bool(test.suite.settings.against)
    return bool(transcript.first_failure and verifier_reports(transcript.first_failure))


def _cure(test: SuiteTest, transcript: Transcript, toolbox: Toolbox, explanation: Explanation) -> NextStep | None:
    """Does all that `litcheck mend` or `litcheck update` does, but for writing the test."""
    from litcheck_update.mend.mend import GENERATED, MendRequest, mend_test
    from litcheck_update.mend.results import Mended
    from litcheck_update.update import Regenerated, Request, Skipped, regenerate

    mend = mend_test(test, test.path, toolbox, MendRequest(), ran=transcript)
    if isinstance(mend, Mended):
        return "mend"
    if not (isinstance(mend, Skipped) and mend.group == GENERATED and explanation.next_step):
        return None
    result = regenerate(test, test.path, toolbox, Request(), named=True, ran=transcript)
    return "update" if isinstance(result, Regenerated) and result.patch is not None else None
