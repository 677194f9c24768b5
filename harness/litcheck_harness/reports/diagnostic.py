"""What `run`, `lint` and `audit` have to say about a place in a test. `emitters.py` turns it into each format."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from litcheck_harness.causes.difference import Difference

Level = Literal["error", "warning", "note"]
LEVELS: tuple[Level, ...] = ("error", "warning", "note")
RowKind = Literal["context", "expected", "actual", "note", "gap"]
Span = tuple[int, int]

MAX_ROWS = 400
"""For one diagnostic. A function that differs in more lines than this is read in the diff that `update` leaves."""
MAX_COLUMNS = 1000


class Row(NamedTuple):
    """A line of the diff or the quotation below a diagnostic."""

    kind: RowKind
    text: str = ""
    number: int | None = None
    """Its line in the check file or in the output, where that helps."""
    marks: tuple[Span, ...] = ()
    """The parts of the text that differ."""


class FixIt(NamedTuple):
    """Some text of the diagnostic's line, and the one thing that it can have been meant as."""

    old: str
    new: str


class Diagnostic(NamedTuple):
    path: str
    line: int | None
    message: str
    rows: tuple[Row, ...] = ()
    targets: tuple[str, ...] = ()
    differences: tuple[Difference, ...] = ()
    """What it has in common with the failures of other tests, if its message does not say that."""
    prefixes: tuple[str, ...] = ()
    """Those of the checks that failed."""
    rule: str = ""
    """The rule of `lint` or `audit` that found it. A failure of `run` has none."""
    level: Level = "error"
    function: str | None = None
    run_line: int | None = None
    fix: FixIt | None = None
    source_line: str = ""
    """The text of its line, with blanks collapsed. A baseline knows it by that."""


def with_source_lines(diagnostics: Sequence[Diagnostic], path: str, text: str) -> list[Diagnostic]:
    """Each with that path, and with its line of that file's text."""
    if not diagnostics:
        return []
    lines = dict(enumerate(text.split("\n"), 1))
    placed = []
    for diagnostic in diagnostics:
        words = lines.get(diagnostic.line or 0, "").split()
        placed.append(diagnostic._replace(path=path, source_line=" ".join(words)))
    return placed


def at_most(rows: list[Row], limit: int = MAX_ROWS) -> tuple[Row, ...]:
    if len(rows) <= limit:
        return tuple(rows)
    return (*rows[: limit - 1], Row("note", f"... and {len(rows) - limit + 1} more lines"))


def quoted(text: str, limit: int) -> tuple[Row, ...]:
    """The first lines of what a command or lit said."""
    if not text.strip():
        return ()
    return at_most([Row("context", line[:MAX_COLUMNS]) for line in text.strip("\n").split("\n")], limit)
