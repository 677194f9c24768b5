"""A test made ready for new checks: its lines without the NOTE and the trailer, and the options at each line."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from litcheck_update.testfile.options import Settings, UpdateOptions


@dataclass(frozen=True)
class TestSource:
    path: str
    lines: Sequence[str]
    numbers: Sequence[int]
    """Of each line in the whole text, from 1."""
    options: UpdateOptions
    """Those at the top."""
    later: Mapping[int, Settings]
    """By its number, what each `UTC_ARGS` comment sets."""
    leader: str
    """What starts a comment in this file."""
    leader_in_functions: str
    """In a file of YAML too, the functions are written in LLVM's syntax."""
    heading: Sequence[str]
    """The new NOTE line, after any line that must stay the first."""
    is_new: bool
    """Whether it had no NOTE line."""
    listed_as_unused: frozenset[str]
    keeps_note: bool = False
    """Whether its NOTE line stays as it was."""
    is_other_language: bool = False
    """Whether it is not in the language that its kind's generator expects, as MLIR is that gives IR."""

    @cached_property
    def options_at(self) -> list[UpdateOptions]:
        options = self.options
        found = []
        for number in self.numbers:
            if number in self.later:
                options = options.changed(self.later[number])
            found.append(options)
        return found

    @property
    def final_options(self) -> UpdateOptions:
        return self.options_at[-1] if self.options_at else self.options
