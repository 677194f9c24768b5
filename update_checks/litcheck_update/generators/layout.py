"""A test without its old checks, and the places for new ones."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from litcheck_harness.reading.checks import CheckLine
from litcheck_update.testfile.options import Options

HAND_WRITTEN = ("NOT", "DAG", "COUNT")


@dataclass
class Site:
    name: str
    at: int
    """The line that its checks go before."""
    options: Options
    end: int | None = None
    """The line after the function, for the checks of functions that the test does not define."""
    frozen: bool = False
    """Whether it keeps its old checks."""


@dataclass
class Layout:
    lines: list[str] = field(default_factory=list)
    sites: list[Site] = field(default_factory=list)
    first_function: Site | None = None
    """Its `at` is the function's first line, whether or not it gets checks."""
    dropped: list[str] = field(default_factory=list)
    """Hand-written checks that were taken out, of which a shim warns. An update puts them back."""

    def drop(self, line: str, check: CheckLine) -> None:
        self.dropped += [line] if check.suffix in HAND_WRITTEN else []

    @property
    def top(self) -> int:
        """For checks that precede those of every function."""
        return self.first_function.at if self.first_function else len(self.lines)

    def filled(self, insertions: Mapping[int, Sequence[str]]) -> list[str]:
        result: list[str] = []
        done = 0
        for position in sorted(insertions):
            result += self.lines[done:position]
            result += insertions[position]
            done = position
        return result + self.lines[done:]
