"""What mending one test gives."""

from collections.abc import Sequence
from typing import NamedTuple

from litcheck_harness.problem import Problem
from litcheck_harness.reports.diagnostic import Diagnostic
from litcheck_harness.reports.layout import plain, row_lines
from litcheck_update.validate.validator import ValidPatch


class Mended(NamedTuple):
    valid: ValidPatch
    """It has yet to be written."""
    warnings: Sequence[str] = ()
    """The tools' own, which may be the reason why their output changed."""


class Unmended(NamedTuple):
    """A failure for a person to judge."""

    diagnostics: Sequence[Diagnostic]
    """Each has a reason, and the check beside the output."""
    warnings: Sequence[str] = ()

    @property
    def problem(self) -> Problem:
        first = self.diagnostics[0]
        rows = plain(row_lines(first.rows), "  ")
        return Problem(f"{first.message}\n{rows}".rstrip(), first.path, first.line)
