"""An edit of a test, as hunks by function. `--check`, `--function`, review, mend and run's diffs are views of it.

A patch cannot be written. Only the validator makes a `ValidPatch`, which can.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from typing import NamedTuple

from litcheck_harness.causes.diff import Hunk, file_hunks
from litcheck_harness.reading.checks import CheckLine, CheckReader
from litcheck_harness.reading.language import WHOLE_OUTPUT
from litcheck_update.kinds.kind import Kind
from litcheck_update.kinds.registry import KINDS
from litcheck_update.testfile.code import is_filler
from litcheck_update.testfile.saved import SavedTest
from litcheck_update.testfile.trailer import listed_prefix

_CONTEXT = 3

_Checks = dict[int, tuple[CheckLine, str]]
"""From a line, counted from 0, to its check and the function that it is about."""


class PatchHunk(NamedTuple):
    function: str | None
    """None for lines that belong to no function, such as the NOTE line and RUN lines."""
    gone: range
    """Lines of the saved test, from 0."""
    come: range
    """Lines of the new text."""


class CommandPrefixes(NamedTuple):
    """Those of a FileCheck command. One that the patch adds or removes has none on the other side."""

    targets: tuple[str, ...]
    old_prefixes: tuple[str, ...]
    new_prefixes: tuple[str, ...]


class FunctionChecks(NamedTuple):
    """What one FileCheck command asks of one function."""

    targets: tuple[str, ...]
    prefixes: tuple[str, ...]
    old: tuple[CheckLine, ...]
    new: tuple[CheckLine, ...]


@dataclass(frozen=True)
class FunctionChange:
    function: str
    """Or another part of the output, such as `the metadata`."""
    line: int
    """In the saved test, from 1."""
    checks: tuple[FunctionChecks, ...]
    """Of the commands that now ask something else. Empty if the checks only have other prefixes."""


@dataclass(frozen=True)
class Patch:
    saved: SavedTest
    content: bytes
    kind: Kind = KINDS["text"]
    commands: Sequence[CommandPrefixes] = ()
    printed: frozenset[str] = frozenset()
    """The functions of the output, if that is known. They help to read labels."""

    @staticmethod
    def of(saved: SavedTest, lines: Sequence[str], kind: Kind = KINDS["text"]) -> "Patch":
        return Patch(saved, saved.render(lines), kind)

    @cached_property
    def lines(self) -> list[str]:
        return SavedTest(self.saved.path, self.content).lines

    @property
    def is_empty(self) -> bool:
        return self.content == self.saved.content

    @cached_property
    def hunks(self) -> list[PatchHunk]:
        """In order. A stretch of changed lines that spans two functions is two hunks."""
        old, new = _with_owners(self.saved.lines, self._old_checks), _with_owners(self.lines, self._new_checks)
        hunks = []
        for gone, come in file_hunks(old, new):
            going = _stretches([owner for owner, _ in old[gone.start : gone.stop]])
            coming = _stretches([owner for owner, _ in new[come.start : come.stop]])
            left, right = gone.start, come.start
            while going or coming:
                # Lines of a function that only the new text has here go first, if they continue the lines above.
                continues = bool(coming and right and new[right - 1][0] == coming[0][0] is not None)
                function = coming[0][0] if continues or not going else going[0][0]
                removed = going.pop(0)[1] if going and going[0][0] == function else 0
                added = coming.pop(0)[1] if coming and coming[0][0] == function else 0
                hunks.append(PatchHunk(function, range(left, left + removed), range(right, right + added)))
                left, right = left + removed, right + added
        return hunks

    @cached_property
    def changes(self) -> tuple[FunctionChange, ...]:
        """Empty if only the NOTE line, RUN lines or white space change."""
        old, new = _by_function(self._old_checks), _by_function(self._new_checks)
        changes = []
        for function in {**new, **old}:
            was, now = old.get(function, {}), new.get(function, {})
            differing = []
            for targets, before, after in self.commands:
                checks = FunctionChecks(targets, after or before, _under(before, was), _under(after, now))
                if _demands(checks.old) != _demands(checks.new):
                    differing.append(checks)
            if differing or list(was.values()) != list(now.values()):
                line = min(min(was or now) + 1, len(self.saved.lines))
                changes.append(FunctionChange(function, line, tuple(differing)))
        return tuple(changes)

    @property
    def changes_run_lines(self) -> bool:
        return any(command.old_prefixes != command.new_prefixes for command in self.commands)

    @property
    def first_line(self) -> int:
        """The first that changes, from 1."""
        for number, (old, new) in enumerate(zip(self.saved.lines, self.lines, strict=False), 1):
            if old != new:
                return number
        return len(self.saved.lines)

    def only(self, functions: Collection[str]) -> list[str]:
        """The new text, in which the other functions keep their old checks."""
        spared = {change.function for change in self.changes}.difference(functions)
        lines: list[str] = []
        done = 0
        for function, gone, come in self.hunks:
            if function in spared:
                lines += self.lines[done : come.start]
                lines += self.saved.lines[gone.start : gone.stop]
                done = come.stop
        return lines + self.lines[done:]

    def diff(self) -> Iterator[str]:
        """As `diff -u` prints it, in time that grows with the test's length and not with its square."""
        old, new = self.saved.lines, self.lines
        groups: list[list[Hunk]] = []
        for hunk in file_hunks(old, new):
            if groups and hunk.gone.start - groups[-1][-1].gone.stop <= 2 * _CONTEXT:
                groups[-1].append(hunk)
            else:
                groups.append([hunk])
        if groups:
            yield f"--- {self.saved.path}"
            yield f"+++ {self.saved.path}"
        for group in groups:
            yield from _unified(old, new, group)

    def checks_in(self, lines: Sequence[str]) -> _Checks:
        kind = self.kind
        prefixes: set[str] = set()
        for command in self.commands:
            prefixes.update(command.old_prefixes, command.new_prefixes)
        reader = CheckReader(prefixes, kind.comment_leader(self.saved.path, lines))
        checks = {}
        for at, check, function in kind.checks_by_function(lines, reader, self.printed or kind.defined_in(lines)):
            if not listed_prefix(lines[at]):
                checks[at] = check, function or WHOLE_OUTPUT
        return checks

    @cached_property
    def _old_checks(self) -> _Checks:
        return self.checks_in(self.saved.lines)

    @cached_property
    def _new_checks(self) -> _Checks:
        return self.checks_in(self.lines)


def _by_function(checks: _Checks) -> dict[str, dict[int, CheckLine]]:
    grouped: defaultdict[str, dict[int, CheckLine]] = defaultdict(dict)
    for at, (check, function) in checks.items():
        grouped[function][at] = check
    return grouped


def _under(prefixes: Collection[str], checks: dict[int, CheckLine]) -> tuple[CheckLine, ...]:
    return tuple(check for check in checks.values() if check.prefix in prefixes)


def _demands(checks: Sequence[CheckLine]) -> list[tuple[str, bool, str]]:
    return [(check.suffix, check.literal, check.text) for check in checks]


def _stretches(owners: Sequence[str | None]) -> list[tuple[str | None, int]]:
    return [(owner, len(list(group))) for owner, group in groupby(owners)]


def _with_owners(lines: Sequence[str], checks: _Checks) -> list[tuple[str | None, str]]:
    """Each line with its function. A bare comment belongs to the checks above it, or else to those below."""
    owners: list[str | None] = [None] * len(lines)
    bare = []
    for at, line in enumerate(lines):
        if at in checks:
            owners[at] = checks[at][1]
        elif line.strip() and "NOTE" not in line and is_filler(line) and not listed_prefix(line):
            bare.append(at)
    for at in bare:
        if at > 0:
            owners[at] = owners[at - 1]
    for at in reversed(bare):
        if owners[at] is None and at + 1 < len(lines):
            owners[at] = owners[at + 1]
    return list(zip(owners, lines, strict=True))


def _unified(old: Sequence[str], new: Sequence[str], hunks: Sequence[Hunk]) -> Iterator[str]:
    first, last = hunks[0], hunks[-1]
    above, below = min(_CONTEXT, first.gone.start), min(_CONTEXT, len(old) - last.gone.stop)
    before = range(first.gone.start - above, last.gone.stop + below)
    after = range(first.come.start - above, last.come.stop + below)
    yield f"@@ -{before.start + bool(before)},{len(before)} +{after.start + bool(after)},{len(after)} @@"
    at = before.start
    for gone, come in hunks:
        yield from (f" {line}" for line in old[at : gone.start])
        yield from (f"-{line}" for line in old[gone.start : gone.stop])
        yield from (f"+{line}" for line in new[come.start : come.stop])
        at = gone.stop
    yield from (f" {line}" for line in old[at : before.stop])
