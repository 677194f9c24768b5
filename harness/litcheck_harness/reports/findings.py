"""Why a test failed, as values. The terminal, the page, the annotations and pytest all show these."""

import os
from typing import Literal, NamedTuple

from litcheck_harness.causes.cause import Cause
from litcheck_harness.causes.messages import gist_of

RowKind = Literal["context", "expected", "actual", "note", "gap"]
Span = tuple[int, int]

MAX_ROWS = 400
"""For one finding. A function that differs in more lines than this is read in the diff that `update` leaves."""
MAX_COLUMNS = 1000
FINDINGS_OF_A_CHECK = 10
"""How many failures of one FileCheck command are explained, unless the user asks for all."""


class Row(NamedTuple):
    kind: RowKind
    text: str = ""
    number: int | None = None
    """Its line in the check file or in the output, where that helps."""
    marks: tuple[Span, ...] = ()
    """The parts of the text that differ."""


class Finding(NamedTuple):
    path: str
    line: int | None
    headline: str
    rows: tuple[Row, ...] = ()
    targets: tuple[str, ...] = ()
    cause: Cause | None = None
    """What it has in common with the findings of other tests, if its headline does not say that."""


class Explanation(NamedTuple):
    findings: tuple[Finding, ...]
    can_be_accepted: bool = False
    """Whether regenerating the test's checks would cure it."""
    is_cut: bool = False
    """Whether a FileCheck failed in more places than it was asked to explain."""


class FailureReport(NamedTuple):
    findings: tuple[Finding, ...]
    reproduce: str
    accept: str | None
    is_cut: bool = False

    @property
    def causes(self) -> list[Cause]:
        return list(dict.fromkeys(map(_cause, self.findings)))

    @property
    def commands(self) -> list[tuple[str, str]]:
        """Each after its purpose."""
        return [("reproduce", self.reproduce), *([("accept", self.accept)] if self.accept else [])]


def _cause(finding: Finding) -> Cause:
    return finding.cause or Cause((gist_of(finding.headline, os.path.basename(finding.path)),))


def at_most(rows: list[Row], limit: int = MAX_ROWS) -> tuple[Row, ...]:
    if len(rows) <= limit:
        return tuple(rows)
    return (*rows[: limit - 1], Row("note", f"... and {len(rows) - limit + 1} more lines"))


def quoted(text: str, limit: int) -> tuple[Row, ...]:
    """The first lines of what a command or lit said."""
    lines = text.strip("\n").split("\n") if text.strip() else []
    shown = lines if len(lines) <= limit else lines[: limit - 1]
    more = [Row("note", f"... and {len(lines) - len(shown)} more lines")] if len(shown) < len(lines) else []
    return (*(Row("context", line[:MAX_COLUMNS]) for line in shown), *more)
