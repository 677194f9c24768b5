"""Why a test failed, as values. The terminal, the page, the annotations and pytest all show these."""

from typing import NamedTuple

from litcheck_harness.reports.diagnostic import Diagnostic

FAILURES_OF_A_CHECK = 10
"""How many failures of one FileCheck command are explained, unless the user asks for all."""


class Explanation(NamedTuple):
    diagnostics: tuple[Diagnostic, ...]
    can_be_accepted: bool = False
    """Whether regenerating the test's checks would cure it."""
    is_cut: bool = False
    """Whether a FileCheck failed in more places than it was asked to explain."""


class FailureReport(NamedTuple):
    diagnostics: tuple[Diagnostic, ...]
    reproduce: str
    accept: str | None
    is_cut: bool = False

    @property
    def commands(self) -> list[tuple[str, str]]:
        """Each after its purpose."""
        commands = [("reproduce", self.reproduce)]
        if self.accept:
            commands.append(("accept", self.accept))
        return commands
