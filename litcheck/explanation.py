"""Joins the explanation of failures with the updater, which knows the diffs and whether an update would succeed."""

import os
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
)
from litcheck_harness.suite.test import SuiteTest
from litcheck_harness.system.deadline import Deadline, TimeIsUp
from litcheck_harness.tools.toolbox import Toolbox

_SECONDS = 20
"""For the diffs of one command, and for an update."""
_LARGEST_TO_UPDATE = 256 << 10

# The imports inside functions are slow, and a run in which all tests pass needs none of them.


@dataclass
class FailureExplainer:
    """Called in a worker for each test that fails. Every worker has a copy of its own."""

    most: int | None = FAILURES_OF_A_CHECK
    """For each FileCheck command."""
    updates_to_try: float = FAILURES_IN_FULL
    """An update costs more than the test. The first failures of the run are among the first of their workers."""

    def __call__(self, test: SuiteTest, transcript: Transcript, toolbox: Toolbox) -> Explanation:
        try:
            return self._explain(test, transcript, toolbox)
        except Exception as error:
            # The worker would call the test unresolved, and no fault in a report may change a verdict.
            return Explanation((Diagnostic(test.path, None, f"litcheck could not explain this failure: {error!r}"),))

    def _explain(self, test: SuiteTest, transcript: Transcript, toolbox: Toolbox) -> Explanation:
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

        checks = CheckExplainer(test.path, languages_of(test.path, test.suite.settings), diffs, self.most)
        explanation = explain_transcript(test, transcript, checks)
        if explanation.next_step and self.updates_to_try > 0 and os.path.getsize(test.path) <= _LARGEST_TO_UPDATE:
            self.updates_to_try -= 1
            with suppress(TimeIsUp), Deadline(_SECONDS):
                succeeds = _update_succeeds(test, transcript, toolbox)
                return explanation._replace(next_step="accept" if succeeds else None)
        return explanation


def _update_succeeds(test: SuiteTest, transcript: Transcript, toolbox: Toolbox) -> bool:
    """Does all that `litcheck update` does, but for writing the test."""
    from litcheck_update.update import Regenerated, Request, regenerate

    result = regenerate(test, test.path, toolbox, Request(), named=True, ran=transcript)
    return isinstance(result, Regenerated) and result.patch is not None
