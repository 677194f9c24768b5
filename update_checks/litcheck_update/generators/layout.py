"""A test without its old checks, and the places for new ones."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field

from litcheck_update.testfile.options import UpdateOptions

HAND_WRITTEN = ("NOT", "DAG", "COUNT")
"""The directives that no script of LLVM's writes."""


@dataclass
class Site:
    """Where the checks of one function go."""

    name: str
    at: int
    """The line that its checks go before."""
    options: UpdateOptions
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
    fillable: Collection[str] | None = None
    """The functions that are meant to have checks, if those are not just the ones with a site."""

    @property
    def top(self) -> int:
        """For checks that precede those of every function."""
        return self.first_function.at if self.first_function else len(self.lines)

    @property
    def open_sites(self) -> set[str]:
        """The functions whose sites take new checks."""
        return {site.name for site in self.sites if not site.frozen}

    def end_with_empty_line(self) -> None:
        if self.lines and self.lines[-1].strip():
            self.lines.append("")

    def filled(self, insertions: Mapping[int, Sequence[str]]) -> list[str]:
        result: list[str] = []
        done = 0
        for position in sorted(insertions):
            result += self.lines[done:position]
            result += insertions[position]
            done = position
        return result + self.lines[done:]
