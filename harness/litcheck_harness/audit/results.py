"""What an audit found, as data."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum
from typing import Literal

from litcheck_harness.audit.mutations import Mutation

Level = Literal["error", "warning", "note"]
LEVELS: tuple[Level, ...] = ("error", "warning", "note")


class Weakness(StrEnum):
    UNCHECKED_FUNCTION = "unchecked-function"
    STRAY_MATCH = "stray-match"
    IDLE_NOT = "idle-not"
    PASSES_NOT_NEEDED = "passes-not-needed"


class Guard(StrEnum):
    MATCHED = "matched"
    FORBIDDING = "forbidding"
    """Only a -NOT looks at the line."""
    UNGUARDED = "unguarded"
    OTHER = "other"
    """No check looks at the line, and it is no code: a comment, a label, a declaration."""


@dataclass(frozen=True)
class Finding:
    kind: Weakness
    line: int
    message: str
    run_line: int | None = None
    targets: tuple[str, ...] = ()
    function: str | None = None
    is_sure: bool = False
    """Whether it is a fault, as opposed to something that the test's author may have meant."""
    subject: str = ""
    """The text of its line."""

    @property
    def level(self) -> Level:
        """Only an error fails the audit."""
        return "note" if not self.is_sure else "warning" if self.kind is Weakness.IDLE_NOT else "error"

    @property
    def identity(self) -> str:
        return f"{self.kind} in {self.function or 'the test'} for {', '.join(self.targets) or 'any'}: {self.subject}"


@dataclass(frozen=True)
class Survivor:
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
    listing: tuple[tuple[Guard, str], ...]
    """Each line of the output, if that was asked for."""

    @property
    def label(self) -> str:
        return run_label(self.run_line, self.targets)


@dataclass(frozen=True)
class Audit:
    """Of one test."""

    generated: bool = False
    findings: tuple[Finding, ...] = ()
    outputs: tuple[OutputAudit, ...] = ()
    skipped: str | None = None
    """Why the test was not audited."""
    is_broken: bool = False
    """Whether that is because it does not pass, though it should."""
    is_passed_over: bool = False
    """Whether that is because the user asked for other tests."""


@dataclass(frozen=True)
class Score:
    caught: int
    mutations: int

    @staticmethod
    def of(outputs: Iterable[OutputAudit]) -> "Score":
        counts = [(output.mutations, len(output.survivors)) for output in outputs]
        return Score(sum(made - missed for made, missed in counts), sum(made for made, _ in counts))

    @property
    def percent(self) -> float | None:
        """Rounded down, so that 100 means all."""
        return 1000 * self.caught // self.mutations / 10 if self.mutations else None

    def __str__(self) -> str:
        return f"{self.caught} of {self.mutations} ({self.percent}%)" if self.mutations else "none made"


def run_label(run_line: int, targets: tuple[str, ...]) -> str:
    return f"{', '.join(targets)} (RUN at line {run_line})" if targets else f"RUN at line {run_line}"
