"""What an audit found, as data."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum

from litcheck_harness.audit.mutations import Mutation
from litcheck_harness.reports.diagnostic import Diagnostic


class AuditRule(StrEnum):
    """An error fails the audit, a warning is a lesser fault, and a note is about what the author may have meant."""

    UNCHECKED_FUNCTION = "unchecked-function"
    STRAY_MATCH = "stray-match"
    IDLE_NOT = "idle-not"
    ECHO_MATCH = "echo-match"
    PATH_MATCH = "path-match"
    NOT_SEARCHES_PATH = "not-searches-path"
    FOREIGN_VARIABLE = "foreign-variable"
    PASSES_NOT_NEEDED = "passes-not-needed"


class LineCoverage(StrEnum):
    MATCHED = "matched"
    FORBIDDING = "forbidding"
    """Only a -NOT looks at the line."""
    UNGUARDED = "unguarded"
    OTHER = "other"
    """No check looks at the line, and it is no code: a comment, a label, a declaration."""


@dataclass(frozen=True)
class Survivor:
    """A mutation that the checks let through."""

    mutation: Mutation
    function: str | None


@dataclass(frozen=True)
class OutputAudit:
    run_line: int
    targets: tuple[str, ...]
    code_lines: int
    matched_lines: int
    mutations: int
    survivors: tuple[Survivor, ...]
    listing: tuple[tuple[LineCoverage, str], ...]
    """Each line of the output, if that was asked for."""

    @property
    def label(self) -> str:
        return run_label(self.run_line, self.targets)


@dataclass(frozen=True)
class Audit:
    """Of one test."""

    generated: bool = False
    findings: tuple[Diagnostic, ...] = ()
    outputs: tuple[OutputAudit, ...] = ()
    skipped: str | None = None
    """Why the test was not audited."""
    is_broken: bool = False
    """Whether that is because it does not pass, though it should."""
    is_deselected: bool = False
    """Whether that is because the user asked for other tests."""


@dataclass(frozen=True)
class Score:
    caught: int
    mutations: int

    @staticmethod
    def of(outputs: Iterable[OutputAudit]) -> "Score":
        made = missed = 0
        for output in outputs:
            made += output.mutations
            missed += len(output.survivors)
        return Score(made - missed, made)

    @property
    def percent(self) -> float | None:
        """Rounded down, so that 100 means all."""
        return 1000 * self.caught // self.mutations / 10 if self.mutations else None

    def __str__(self) -> str:
        return f"{self.caught} of {self.mutations} ({self.percent}%)" if self.mutations else "none made"


def run_label(run_line: int, targets: tuple[str, ...]) -> str:
    return f"{', '.join(targets)} (RUN at line {run_line})" if targets else f"RUN at line {run_line}"
