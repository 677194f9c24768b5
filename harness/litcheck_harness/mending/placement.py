"""Where a check stands in the output, and how FileCheck itself would get there."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from litcheck_harness.filecheck import DirectiveKind
from litcheck_harness.filecheck.pattern import Pattern
from litcheck_harness.mending.checks import HandCheck, HandChecks, Values
from litcheck_harness.mending.output import Found, ToolOutput
from litcheck_harness.mending.rewording import Rewording


class Placement(NamedTuple):
    check: HandCheck
    found: Found | None
    """None if the output has no line for it."""
    searched_from: int
    values_before: Values
    rewording: Rewording | None = None
    has_moved: bool = False
    """Whether it is out of the order of the checks."""
    has_vanished: bool = False
    """Whether the old output shows that its line is gone."""


class Cursor(NamedTuple):
    """FileCheck's state between two checks."""

    at: int
    values: Values
    group: tuple[Found, ...] = ()
    """The matches so far of a group of `-DAG`s, each of which is looked for from `at`."""

    def after_group(self) -> "Cursor":
        return Cursor(max(found.end for found in self.group), self.values) if self.group else self


class Stretch(NamedTuple):
    """The checks after one label that is found, and before the next such label."""

    label: Placement | None
    checks: Sequence[HandCheck]
    start: int
    end: int


class Walk:
    """The steps of FileCheck through one output."""

    def __init__(self, checks: HandChecks, output: ToolOutput) -> None:
        self.checks, self.output = checks, output
        in_order = sorted([*checks.matching, *checks.forbidding], key=lambda check: check.line)
        self._last_use = {name: check.line for check in in_order for name in check.uses()}
        self._in_a_group = set()
        for before, check in pairwise(in_order):
            if before.kind is check.kind is DirectiveKind.DAG:
                self._in_a_group.add(check)

    def stretches(self) -> Iterator[Stretch]:
        """A label that is not found is a check like any other, in the stretch of the label before it."""
        label, start, size = None, 0, len(self.output.text)
        waiting: list[HandCheck] = []
        for check in self.checks.matching:
            values = self.checks.values
            found = check.kind is DirectiveKind.LABEL and self.output.find(check, check.pattern, values, start, size)
            if found:
                yield Stretch(label, waiting, start, found.start)
                label, start, waiting = Placement(check, found, start, values), found.end, []
            else:
                waiting.append(check)
        yield Stretch(label, waiting, start, size)

    def enter(self, stretch: Stretch, values: Values) -> Cursor:
        if stretch.label and self.checks.options.enable_var_scope and stretch.label.searched_from:
            strings = {name: value for name, value in values.strings.items() if name.startswith(b"$")}
            values = Values(strings, {name: value for name, value in values.numbers.items() if name.startswith(b"$")})
        if stretch.label and stretch.label.found and stretch.label.check.defines:
            values = Values(values.strings, {**values.numbers, **stretch.label.found.values.numbers})
        return Cursor(stretch.start, values)

    def before(self, check: HandCheck, cursor: Cursor) -> Cursor:
        return cursor if check in self._in_a_group else cursor.after_group()

    def after(self, check: HandCheck, cursor: Cursor, found: Found) -> Cursor:
        values = self.still_used(check, found.values)
        if check.kind is DirectiveKind.DAG:
            return Cursor(cursor.at, values, (*cursor.group, found))
        return Cursor(found.end, values)

    def is_used_after(self, check: HandCheck, name: bytes) -> bool:
        return self._last_use.get(name, 0) > check.line

    def still_used(self, check: HandCheck, values: Values) -> Values:
        """Values are copied at each step, so a long test must not carry all that it has ever defined."""
        last_use = self._last_use
        strings = {name: value for name, value in values.strings.items() if last_use.get(name, 0) > check.line}
        numbers = {name: value for name, value in values.numbers.items() if last_use.get(name, 0) > check.line}
        return Values(strings, numbers)

    def first_match(self, check: HandCheck, pattern: Pattern, cursor: Cursor, end: int) -> Found | None:
        """On whatever line. That of a `-DAG` overlaps no other of its group."""
        at = cursor.at
        while found := self.output.find(check, pattern, cursor.values, at, end):
            taken = next((other for other in cursor.group if other.start < found.end and found.start < other.end), None)
            if not taken or self.checks.options.allow_deprecated_dag_overlap:
                return found
            at = taken.end
        return None

    def match(self, check: HandCheck, pattern: Pattern, cursor: Cursor, end: int) -> Found | None:
        """On a line where the check's kind allows it."""
        if not check.is_follower:
            return self.first_match(check, pattern, cursor, end)
        line = self.output.line_of(cursor.at)
        if check.kind is DirectiveKind.EMPTY:
            found = self.output.find_on_line(check, pattern, cursor.values, line + 1)
            return found if found and found.end <= end else None
        wanted = line if check.kind is DirectiveKind.SAME else line + 1
        found = self.first_match(check, pattern, cursor, min(end, self.output.end_of(wanted)))
        if self.checks.next_may_stay:
            on_its_line = cursor._replace(at=max(cursor.at, self.output.start_of(wanted)))
            return found and (
                self.first_match(check, pattern, on_its_line, min(end, self.output.end_of(wanted))) or found
            )
        # A regex may take in line ends.
        if not found and any(b"[:space:]" in block.regex for block in pattern.blocks):
            found = self.first_match(check, pattern, cursor, end)
        return found if found and self.output.line_of(found.start) == wanted else None

    def through(self, stretch: Stretch, cursor: Cursor) -> tuple[list[Placement], Cursor] | None:
        """The places of a stretch's checks, if all match as they are."""
        placements = []
        for check in stretch.checks:
            cursor = self.before(check, cursor)
            found = self.match(check, check.pattern, cursor, stretch.end)
            if not found:
                return None
            placements.append(Placement(check, found, cursor.at, cursor.values))
            cursor = self.after(check, cursor, found)
        return placements, cursor
