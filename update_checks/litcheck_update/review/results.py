"""A review, as values."""

import os
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from litcheck_harness.causes.cause import Cause
from litcheck_harness.causes.messages import gist_of
from litcheck_harness.problem import Problem
from litcheck_harness.reports.by_target import NO_TARGET, row_names

ID_LENGTH = 6
NOISE, ERRORS = "noise", "errors"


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
    cause: Cause
    """That of the function for all its targets, since it is accepted whole."""
    diff: tuple[str, ...]
    """Each line starts with `-`, `+` or a space, or with `@` if it is a remark."""

    @property
    def growth(self) -> int:
        return self.after - self.before


class Tally(NamedTuple):
    tests: int
    functions: int
    growth: int

    @staticmethod
    def of(changes: Sequence[Change]) -> "Tally":
        functions = {(change.test, change.function) for change in changes}
        return Tally(len({test for test, _ in functions}), len(functions), sum(change.growth for change in changes))


class Group(NamedTuple):
    id: str
    cause: Cause
    summary: str
    changes: Sequence[Change]
    """The smallest first."""
    tally: Tally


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
    """The generated tests that were looked at."""
    changes: list[Change] = field(default_factory=list)
    errors: list[Problem] = field(default_factory=list)
    warnings: list[Problem] = field(default_factory=list)
    """What the reader must see before accepting anything."""
    skipped: Counter[str] = field(default_factory=Counter)

    @property
    def is_clean(self) -> bool:
        return not self.changes and not self.errors

    @cached_property
    def groups(self) -> list[Group]:
        """The largest first, and noise last."""
        members: dict[Cause, list[Change]] = defaultdict(list)
        for change in sorted(self.changes, key=lambda change: (len(change.diff), change.test, change.line, change)):
            members[change.cause].append(change)
        ids = _shortened(cause.digest for cause in members)
        groups = (
            Group(ids[cause.digest], cause, cause.summary(self.frequency), changes, Tally.of(changes))
            for cause, changes in members.items()
        )
        return sorted(groups, key=lambda g: (g.cause.is_noise, -g.tally.functions, -abs(g.tally.growth), g.summary))

    @cached_property
    def frequency(self) -> Counter[str]:
        """In how many functions each part of a cause occurs."""
        causes = {(change.test, change.function): change.cause for change in self.changes}
        return Counter(part for cause in causes.values() for part in cause.parts)

    @cached_property
    def ids(self) -> dict[Cause, str]:
        return {group.cause: group.id for group in self.groups}

    def named(self, names: Sequence[str]) -> list[Group]:
        return [group for group in self.groups if any(is_named(group.cause, name) for name in names)]

    def unknown(self, names: Sequence[str]) -> Problem | None:
        """About the first id that is not that of one group. There need be no noise."""
        for name in names:
            ids = [group.id for group in self.named([name])]
            if name != NOISE and len(ids) != 1:
                return Problem(f"{name} could be {' or '.join(ids)}" if ids else f"these tests have no group {name}")
        return None

    def errors_by_message(self) -> list[tuple[str, list[Problem]]]:
        alike: dict[str, list[Problem]] = defaultdict(list)
        for error in sorted(self.errors, key=str):
            first, _, said = error.message.partition("\n")
            name = os.path.basename(error.path or "")
            alike[
                gist_of(said if first.startswith("this RUN line fails") else "", name) or gist_of(first, name)
            ].append(error)
        return sorted(alike.items(), key=lambda entry: -len(entry[1]))

    def extremes(self, sign: int, count: int) -> list[Change]:
        """The functions that grew most, or shrank most, each by its worst target."""
        worst: dict[tuple[str, str], Change] = {}
        for change in sorted((c for c in self.changes if c.growth * sign > 0), key=lambda c: (-c.growth * sign, c)):
            worst.setdefault((change.test, change.function), change)
        return list(worst.values())[:count]

    def by_processor(self) -> dict[str, list[Change]]:
        """A target's name starts with that of its processor."""
        rows = row_names(name.split()[0] for change in self.changes for name in change.targets)
        changes: dict[str, list[Change]] = defaultdict(list)
        for change in self.changes:
            for row in {rows[name.split()[0]] for name in change.targets} or [NO_TARGET]:
                changes[row].append(change)
        return changes


def is_named(cause: Cause, name: str) -> bool:
    return cause.is_noise if name == NOISE else cause.digest.startswith(name)


def _shortened(digests: Iterable[str]) -> dict[str, str]:
    """As git does it: longer where two begin alike."""
    ordered = sorted(digests)
    lengths = dict.fromkeys(ordered, ID_LENGTH)
    for first, second in pairwise(ordered):
        needed = next(at + 1 for at, digit in enumerate(first) if digit != second[at])
        lengths[first], lengths[second] = max(lengths[first], needed), max(lengths[second], needed)
    return {digest: digest[:length] for digest, length in lengths.items()}
