"""What a writer of checks is given, and what it gives back."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import IntEnum
from functools import cached_property

from litcheck_update.testfile.source import Source


class Care(IntEnum):
    """How far checks may depart from those of LLVM's scripts. An update takes the least that gives a sound test."""

    UPSTREAM = 0
    """Their bytes, faults included."""
    ESCAPED = 1
    """Their bytes, but no output is mistaken for a pattern or a directive."""
    REPAIRED = 2
    """Every function is found, and has checks in the output's order, under a prefix that holds, with distinct names."""
    STRICT = 3
    """As well, labels are anchored and variables match nothing but a name."""


@dataclass(frozen=True, eq=False)
class Run:
    """What one FileCheck command is given."""

    line: int
    prefixes: tuple[str, ...]
    output: str
    tool: tuple[str, ...]
    """The command that printed the output."""
    checker: tuple[str, ...]
    commands: tuple[str, ...]
    """The words of all commands that led to the output."""

    @property
    def has_foreign_checker(self) -> bool:
        """PyPI's `filecheck` has verdicts of its own."""
        return os.path.basename(self.checker[0]) == "filecheck"

    def has_flag(self, name: str) -> bool:
        return any(word.startswith("-") and word.lstrip("-") in (name, f"{name}=true") for word in self.checker)


@dataclass(frozen=True)
class Function:
    """The part of an output that one block checks."""

    name: str
    body: tuple[str, ...]
    head: tuple[str, ...] = ()
    """What else its kind checks, such as a signature."""
    loose: tuple[str, ...] = field(default=(), compare=False)
    """The body as it is compared when RUN lines differ."""


@dataclass(frozen=True)
class Task:
    source: Source
    runs: Sequence[Run]
    care: Care
    other_prefixes: frozenset[str] = frozenset()
    """Those of the RUN lines that get no checks here."""
    local_paths: Sequence[str] = ()
    """Folders of this machine, which no check may name."""
    fill_gaps: bool = False
    other_bracket_rule: bool = False
    """Whether `]` ends an IR value changed between revisions of LLVM's script, and no NOTE line tells which ran."""

    @property
    def repairs(self) -> bool:
        return self.care >= Care.REPAIRED

    @cached_property
    def prefixes(self) -> frozenset[str]:
        return frozenset(prefix for run in self.runs for prefix in run.prefixes)


@dataclass(frozen=True)
class Draft:
    lines: Sequence[str]
    """Without the NOTE line and the trailer."""
    used_prefixes: frozenset[str]
    unchecked: Mapping[Run, Sequence[str]]
    """For each run, the functions and sections that it prints and that got no new checks."""
    need_own_prefix: Sequence[Run] = ()
    dropped: Sequence[str] = ()
    """Hand-written checks that are gone."""
    warnings: Sequence[str] = ()


class CannotWrite(Exception):
    """The options or the output allow no checks; the message says why."""
