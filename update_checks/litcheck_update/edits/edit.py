"""A test's new text as a list of changes by function. Writing, --check, --function and review are views of it."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from litcheck_harness.causes.diff import file_hunks
from litcheck_harness.problem import Problem
from litcheck_harness.reading.checks import CheckLine, CheckReader
from litcheck_harness.reading.language import WHOLE_OUTPUT
from litcheck_update.edits.code import is_filler
from litcheck_update.edits.diff import unified
from litcheck_update.kinds.registry import KINDS
from litcheck_update.testfile.saved import SavedTest
from litcheck_update.testfile.trailer import listed_prefix

_Subjects = dict[int, tuple[CheckLine, str]]
"""From a line, counted from 0, to its check and the function that it is about."""


class Command(NamedTuple):
    """A FileCheck command. One that the edit adds or removes has no prefixes on the other side."""

    targets: tuple[str, ...]
    old_prefixes: tuple[str, ...]
    new_prefixes: tuple[str, ...]


class Checks(NamedTuple):
    """What one FileCheck command asks of one function."""

    targets: tuple[str, ...]
    prefixes: tuple[str, ...]
    old: tuple[CheckLine, ...]
    new: tuple[CheckLine, ...]


@dataclass(frozen=True)
class Change:
    function: str
    """Or another part of the output, such as `the metadata`."""
    line: int
    """In the saved test, from 1."""
    checks: tuple[Checks, ...]
    """Of the commands that now ask something else. Empty if the checks only have other prefixes."""


@dataclass(frozen=True)
class Edit:
    saved: SavedTest
    content: bytes
    kind: str
    commands: Sequence[Command] = ()
    printed: frozenset[str] = frozenset()
    """The functions of the output, if that is known. They help to read labels."""

    def apply(self) -> Problem | None:
        return self.saved.replace(self.content)

    @cached_property
    def lines(self) -> list[str]:
        return SavedTest(self.saved.path, self.content).lines

    def diff(self) -> Iterator[str]:
        return unified(self.saved.lines, self.lines, self.saved.path)

    @property
    def first_line(self) -> int:
        """The first that changes."""
        pairs = enumerate(zip(self.saved.lines, self.lines, strict=False), 1)
        return next((number for number, (old, new) in pairs if old != new), len(self.saved.lines))

    @cached_property
    def changes(self) -> tuple[Change, ...]:
        """Empty if only the NOTE line, RUN lines or white space change."""
        old, new = (_by_function(side) for side in (self._old, self._new))
        changes = []
        for function in {**new, **old}:
            was, now = old.get(function, {}), new.get(function, {})
            asked = [
                Checks(targets, after or before, _under(before, was), _under(after, now))
                for targets, before, after in self.commands
            ]
            differing = tuple(each for each in asked if [c[2:] for c in each.old] != [c[2:] for c in each.new])
            if differing or list(was.values()) != list(now.values()):
                changes.append(Change(function, min(next(iter(was or now)) + 1, len(self.saved.lines)), differing))
        return tuple(changes)

    def only(self, functions: Collection[str]) -> list[str]:
        """The new text, in which the other functions keep their old checks. It has yet to be verified."""
        spared = {change.function for change in self.changes}.difference(functions)
        old, new = _owned(self.saved.lines, self._old), _owned(self.lines, self._new)
        lines: list[str] = []
        done = 0
        for gone, come in file_hunks(old, new):
            staying = [line for owner, line in old[gone.start : gone.stop] if owner in spared]
            coming = [line for owner, line in new[come.start : come.stop] if owner not in spared]
            goes_on = bool(come and come.start and new[come.start][0] == new[come.start - 1][0] is not None)
            lines += self.lines[done : come.start]
            lines += [*coming, *staying] if goes_on else [*staying, *coming]
            done = come.stop
        return lines + self.lines[done:]

    def checks_by_function(self, lines: Sequence[str]) -> _Subjects:
        kind = KINDS[self.kind]
        prefixes = {prefix for _, *sides in self.commands for side in sides for prefix in side}
        reader = CheckReader(prefixes, kind.comment_leader(self.saved.path, lines))
        found = kind.checks_by_function(lines, reader, self.printed or kind.defined_in(lines))
        return {at: (check, name or WHOLE_OUTPUT) for at, check, name in found if not listed_prefix(lines[at])}

    @cached_property
    def _old(self) -> _Subjects:
        return self.checks_by_function(self.saved.lines)

    @cached_property
    def _new(self) -> _Subjects:
        return self.checks_by_function(self.lines)


def _by_function(subjects: _Subjects) -> dict[str, dict[int, CheckLine]]:
    checks: defaultdict[str, dict[int, CheckLine]] = defaultdict(dict)
    for at, (check, function) in subjects.items():
        checks[function][at] = check
    return checks


def _under(prefixes: Collection[str], checks: dict[int, CheckLine]) -> tuple[CheckLine, ...]:
    return tuple(check for check in checks.values() if check.prefix in prefixes)


def _owned(lines: Sequence[str], subjects: _Subjects) -> list[tuple[str | None, str]]:
    """Each line with its function. A bare comment belongs to the checks above it, or else to those below."""
    owners = [subjects[at][1] if at in subjects else None for at in range(len(lines))]
    bare = [at for at, line in enumerate(lines) if line.strip() and "NOTE" not in line and is_filler(line)]
    for step, order in ((-1, bare), (1, bare[::-1])):
        for at in order:
            if not owners[at] and 0 <= at + step < len(lines) and not listed_prefix(lines[at]):
                owners[at] = owners[at + step]
    return list(zip(owners, lines, strict=True))
