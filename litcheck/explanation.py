"""Brings the kinds of output to the explanation of a failure. A run in which nothing fails imports neither."""

from litcheck_harness.execution.transcript import Transcript
from litcheck_harness.reports.diagnostic import Diagnostic
from litcheck_harness.reports.explanation import FAILURES_OF_A_CHECK, Explanation
from litcheck_harness.suite.test import SuiteTest


def explain(test: SuiteTest, transcript: Transcript, most: int | None = FAILURES_OF_A_CHECK) -> Explanation:
    from litcheck_harness.reports.explain.transcript import explain_transcript
    from litcheck_update.kinds.registry import KINDS

    try:
        return explain_transcript(test, transcript, list(KINDS.values()), most)
    except Exception as error:
        # The worker would call the test unresolved, and no fault in a report may change a verdict.
        return Explanation((Diagnostic(test.path, None, f"litcheck could not explain this failure: {error!r}"),))
