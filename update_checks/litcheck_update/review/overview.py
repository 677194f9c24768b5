"""What the summary says, in whatever form it is given."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from litcheck_harness.printable import one_line
from litcheck_harness.reports.commands import command_line
from litcheck_harness.reports.layout import counted
from litcheck_update.review.diffs import signed
from litcheck_update.review.results import Group, Review, Tally


class Shortlist(NamedTuple):
    shown: list[Group]
    folded: list[Group]
    unseen: list[str]
    """The differences that only the folded groups have, the commonest first."""

    @property
    def remainder(self) -> str:
        tally = Tally.of([change for group in self.folded for change in group.changes])
        size = f"{counted(tally.functions, 'function')} in {counted(tally.tests, 'test')}"
        having = f"{counted(len(self.unseen), 'difference')} not above" if self.unseen else "only the differences above"
        return f"{counted(len(self.folded), 'more cause')}: {size}, {signed(tally.growth)} instructions, with {having}"


def headline(review: Review, spelt: Callable[[str], str] = one_line) -> str:
    tally, causes = Tally.of(review.changes), sum(not group.cause.is_noise for group in review.groups)
    tests = f"{tally.tests:,} of {counted(review.tests, 'generated test')} changed"
    if review.since:
        tests = f"{counted(tally.tests, 'generated test')} changed since {spelt(review.since)}"
    errors = [counted(len(review.errors), "error")] if review.errors else []
    if not review.changes:
        return ", ".join([tests, *errors])
    parts = [counted(tally.functions, "function"), counted(causes, "cause") if causes else "only noise"]
    parts += [f"{signed(tally.growth)} instruction{'s' * (abs(tally.growth) > 1)}"] if tally.growth else []
    return f"{tests}: {', '.join([*parts, *errors])}"


def skipped_note(review: Review) -> str:
    counts = ", ".join(f"{count:,} {why}" for why, count in sorted(review.skipped.items()))
    return counts and f"not reviewed: {counts}"


def shortlist(review: Review, room: int) -> Shortlist:
    """Of the groups that are no noise. One that only combines what larger ones show is the first to be folded."""
    groups = [group for group in review.groups if not group.cause.is_noise]
    seen: set[str] = set()
    telling: list[str] = []
    repeating: list[str] = []
    for group in groups:
        (repeating if seen.issuperset(group.cause.parts) else telling).append(group.id)
        seen.update(group.cause.parts)
    # But the largest are most of the change, whatever they repeat.
    chosen = set(list(dict.fromkeys([*(group.id for group in groups[: room // 2]), *telling, *repeating]))[:room])
    shown = [group for group in groups if group.id in chosen]
    unseen = seen.difference(*(group.cause.parts for group in shown))
    by_frequency = sorted(unseen, key=lambda part: (-review.frequency[part], part))
    return Shortlist(shown, [group for group in groups if group.id not in chosen], by_frequency)


def command(review: Review, *flags: str) -> str:
    return command_line("review", *flags, *review.arguments)


def commands_for(review: Review, name: str) -> Sequence[tuple[str, str]]:
    """What was committed needs no accepting."""
    return [(verb, command(review, f"--{verb}", name)) for verb in ["show", *([] if review.since else ["accept"])]]
