"""A review, as values."""

import os
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from litcheck_harness.causes.difference import Difference
from litcheck_harness.causes.grouping import ID_LENGTH, Cause, by_coverage, causes_of
from litcheck_harness.causes.messages import gist_of
from litcheck_harness.problem import Problem
from litcheck_harness.reports.by_target import NO_TARGET, row_names

NOISE, ERRORS, UNNOTICED = "noise", "errors", "unnoticed"
NO_PASS = "unknown"
"""Heads the changes whose pass cannot be told."""

Place = tuple[str, str]
"""A test, and a function in it."""


class AfterPass(NamedTuple):
    """What the dumps of the two builds show of a change."""

    remark: str
    """Why the pass cannot be told, or that only one build runs it."""
    diff: tuple[str, ...]
    """Of the function, right after the pass."""
    commands: tuple[str, ...]
    """They print it."""
    run_line: int | None


class UnnoticedGrowth(NamedTuple):
    """A function that is longer or takes more resources with the new build, though no check says so."""

    test: str
    function: str
    title: str
    targets: tuple[str, ...]
    before: int
    after: int
    regressions: tuple[str, ...]
    pass_name: str | None
    diff: tuple[str, ...]


class Change(NamedTuple):
    """One function of one test, for the targets whose checks change alike."""

    test: str
    function: str
    title: str
    """The function as its language spells it."""
    line: int
    targets: tuple[str, ...]
    before: int
    after: int
    differences: tuple[Difference, ...]
    """At least one. The change is in the group of each."""
    diff: tuple[str, ...]
    """Each line starts with `-`, `+` or a space, or with `@` if it is a remark."""
    fingerprint: str = ""
    """A digest of the old and the new checks, by which `--accept` knows that it writes what was reviewed."""
    hand_written: bool = False
    pass_name: str | None = None
    """The first pass after which the function differs, if the old compiler was given."""
    after_pass: AfterPass | None = None
    accepted: frozenset[Difference] = frozenset()

    @property
    def place(self) -> Place:
        return self.test, self.function

    @property
    def growth(self) -> int:
        return self.after - self.before

    @property
    def is_noise(self) -> bool:
        return all(difference.is_noise for difference in self.differences)


class Tally(NamedTuple):
    tests: int
    functions: int
    growth: int

    @staticmethod
    def of(changes: Sequence[Change]) -> "Tally":
        functions = {change.place for change in changes}
        return Tally(len({test for test, _ in functions}), len(functions), sum(change.growth for change in changes))


@dataclass(frozen=True)
class Group:
    cause: Cause
    changes: Sequence[Change]
    """Those in which it has yet to be accepted. First come the ones with fewest other differences."""
    covered: int = 0
    """How many functions have no difference but those of this group and of the groups before it."""

    @property
    def id(self) -> str:
        return self.cause.id

    @property
    def summary(self) -> str:
        return self.cause.summary

    @property
    def names(self) -> tuple[str, ...]:
        return self.cause.names

    @property
    def is_noise(self) -> bool:
        return self.cause.is_noise

    @property
    def is_regression(self) -> bool:
        return self.cause.is_regression

    @cached_property
    def tally(self) -> Tally:
        return Tally.of(self.changes)


class Shard(NamedTuple):
    number: int
    total: int


@dataclass
class Review:
    arguments: Sequence[str]
    """Those of `litcheck review` that give this review again."""
    since: str | None = None
    shard: Shard | None = None
    tests: int = 0
    """The tests that were looked at."""
    changes: list[Change] = field(default_factory=list)
    """Those that have not been written."""
    errors: list[Problem] = field(default_factory=list)
    warnings: list[Problem] = field(default_factory=list)
    """What the reader must see before accepting anything."""
    skipped: Counter[str] = field(default_factory=Counter)
    made: str = ""
    """When the tests were run, in ISO 8601. Empty if none was."""
    written: list[Change] = field(default_factory=list)
    """What has been accepted and written. It still counts in forming the groups, so that their ids stay."""
    unnoticed: list[UnnoticedGrowth] = field(default_factory=list)

    @property
    def is_clean(self) -> bool:
        return not self.changes and not self.errors

    @cached_property
    def causes(self) -> list[Cause]:
        functions: dict[Place, set[Difference]] = defaultdict(set)
        for change in (*self.changes, *self.written):
            functions[change.place].update(change.differences)
        return causes_of(functions.values())

    @cached_property
    def groups(self) -> list[Group]:
        """What is left to accept. Noise comes first, and then the groups that account for most functions."""
        members: dict[str, list[Change]] = defaultdict(list)
        for change in sorted(self.changes, key=_simplest_first):
            for cause in self._causes_left(change):
                members[cause.id].append(change)
        unordered = [Group(cause, members[cause.id]) for cause in self.causes if cause.id in members]
        unordered.sort(key=lambda group: (-group.tally.functions, -abs(group.tally.growth), group.summary))

        real = [group for group in unordered if not group.is_noise]
        to_be_read = {change.place for group in real for change in group.changes}
        groups = []
        only_noise: set[Place] = set()
        for group in unordered:
            if group.is_noise:
                only_noise.update(change.place for change in group.changes if change.place not in to_be_read)
                groups.append(Group(group.cause, group.changes, len(only_noise)))
        for at, covered in by_coverage([{change.place for change in group.changes} for group in real]):
            groups.append(Group(real[at].cause, real[at].changes, len(only_noise) + covered))
        return groups

    @cached_property
    def passes(self) -> list[Group]:
        """What is left to accept, by the pass behind it, which is then the id. Empty without the old build."""
        if not any(change.after_pass for change in self.changes):
            return []
        members: dict[str, list[Change]] = defaultdict(list)
        for change in sorted(self.changes, key=_simplest_first):
            if self._causes_left(change):
                members[change.pass_name or NO_PASS].append(change)
        groups = []
        for name, changes in members.items():
            differences = frozenset(difference for change in changes for difference in change.differences)
            title = "changes whose pass cannot be told" if name == NO_PASS else "the changes that begin there"
            groups.append(Group(Cause(name, (title,), differences, is_noise=False, is_regression=False), changes))
        return sorted(groups, key=lambda group: (group.id == NO_PASS, -group.tally.functions, group.id))

    def groups_of(self, change: Change) -> list[Group]:
        """In the order of the summary."""
        positions = sorted(self._positions[cause.id] for cause in self._causes_left(change))
        return [self.groups[position] for position in positions]

    def is_undecided(self, change: Change) -> bool:
        """Whether its function has a difference left to accept."""
        return change.place in self._undecided

    def named(self, names: Sequence[str]) -> list[Group]:
        """A group that has been accepted in full still has its name, and no changes."""
        wanted = {cause.id: cause for cause in self.causes if any(_is_named(cause, name) for name in names)}
        left = [group for group in self.groups if group.id in wanted]
        done = [Group(cause, ()) for cause in wanted.values() if cause.id not in self._positions]
        passes = [group for group in self.passes if group.id in names]
        return passes + left + done

    def unknown(self, names: Sequence[str]) -> Problem | None:
        """About the first id that is not that of one group. There need be no noise."""
        for name in names:
            ids = [group.id for group in self.named([name])]
            if name == NOISE or len(ids) == 1:
                continue
            return Problem(f"{name} could be {' or '.join(ids)}" if ids else f"this review has no group or pass {name}")
        return None

    def errors_by_message(self) -> list[tuple[str, list[Problem]]]:
        alike: dict[str, list[Problem]] = defaultdict(list)
        for error in sorted(self.errors, key=str):
            alike[_what_failed(error)].append(error)
        return sorted(alike.items(), key=lambda entry: -len(entry[1]))

    def extremes(self, sign: int, count: int) -> list[Change]:
        """The functions that grew most, or shrank most, each by its worst target."""
        moved = [change for change in self.changes if change.growth * sign > 0]
        worst: dict[Place, Change] = {}
        for change in sorted(moved, key=lambda change: (-change.growth * sign, change.place, change.targets)):
            worst.setdefault(change.place, change)
        return list(worst.values())[:count]

    def by_processor(self) -> dict[str, list[Change]]:
        """A target's name starts with that of its processor."""
        rows = row_names(name.split()[0] for change in self.changes for name in change.targets)
        changes: dict[str, list[Change]] = defaultdict(list)
        for change in self.changes:
            for row in {rows[name.split()[0]] for name in change.targets} or [NO_TARGET]:
                changes[row].append(change)
        return changes

    @cached_property
    def _cause_of(self) -> dict[Difference, Cause]:
        return {difference: cause for cause in self.causes for difference in cause.differences}

    @cached_property
    def _positions(self) -> dict[str, int]:
        return {group.id: position for position, group in enumerate(self.groups)}

    @cached_property
    def _undecided(self) -> set[Place]:
        """Noise for one target need not be accepted beside a real difference for another."""
        real = {change.place for change in self.changes if not change.is_noise}
        undecided = set()
        for change in self.changes:
            is_deciding = not change.is_noise or change.place not in real
            if is_deciding and not change.accepted.issuperset(change.differences):
                undecided.add(change.place)
        return undecided

    def _causes_left(self, change: Change) -> Iterable[Cause]:
        """A function that was accepted in full and could not be written stays in all its groups, and so in sight."""
        left = set(change.differences)
        if self.is_undecided(change):
            left -= change.accepted
        return {self._cause_of[difference].id: self._cause_of[difference] for difference in left}.values()


def _simplest_first(change: Change) -> tuple[object, ...]:
    return len(change.differences), len(change.diff), change.test, change.line, change.function, change.targets


def _is_named(cause: Cause, name: str) -> bool:
    if name == NOISE:
        return cause.is_noise
    return len(name) >= ID_LENGTH and (cause.id.startswith(name) or name.startswith(cause.id))


def _what_failed(error: Problem) -> str:
    """What the tool said, if one failed, and else what litcheck says."""
    first, _, said = error.message.partition("\n")
    name = os.path.basename(error.path or "")
    if first.startswith("this RUN line fails") and (gist := gist_of(said, name)):
        return gist
    return gist_of(first, name)
