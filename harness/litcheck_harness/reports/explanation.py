"""Why a test failed, as values. The terminal, the page, the annotations and pytest all show these."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from litcheck_harness.filecheck import Event, Result
from litcheck_harness.reports.diagnostic import Diagnostic
from litcheck_harness.shell.records import CheckCall

FAILURES_IN_FULL = 5
"""The rest of a run's failed tests are explained briefly, unless the user asks for another number."""
FAILURES_OF_A_CHECK = 10
"""How many failures of one FileCheck command are explained, unless the user asks for all."""

NextStep = Literal["update", "mend", "review"]


class Explanation(NamedTuple):
    diagnostics: tuple[Diagnostic, ...]
    next_step: NextStep | None = None
    """`update` or `mend` was tried, and would cure the test. `review` if only checks failed, and neither was tried."""
    is_cut: bool = False
    """Whether a FileCheck failed in more places than it was asked to explain."""


class FailedCheck(NamedTuple):
    """A FileCheck command that failed. Of a long test, the text and the output may be only the start."""

    call: CheckCall
    text: bytes
    output: bytes
    result: Result


class FunctionDiffs(NamedTuple):
    """For one FileCheck command of a generated test."""

    diagnostics: Sequence[Diagnostic]
    unexplained: Sequence[Event]
    """The failures that no diff accounts for, such as those of checks that were added by hand."""


class FailureReport(NamedTuple):
    diagnostics: tuple[Diagnostic, ...]
    reproduce: str
    accept: str | None
    is_cut: bool = False
    review: str | None = None

    @property
    def commands(self) -> list[tuple[str, str]]:
        """Each after its purpose."""
        commands = [("reproduce", self.reproduce)]
        if self.accept:
            commands.append(("accept", self.accept))
        if self.review:
            commands.append(("review", self.review))
        return commands
