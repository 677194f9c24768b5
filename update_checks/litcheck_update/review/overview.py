"""What the summary says, in whatever form it is given."""

from collections.abc import Callable, Sequence

from litcheck_harness.printable import one_line
from litcheck_harness.reports.commands import command_line
from litcheck_harness.reports.layout import counted, cut
from litcheck_update.review.diffs import signed
from litcheck_update.review.results import Group, Review, Tally, UnnoticedGrowth


def headline(review: Review, spelt: Callable[[str], str] = one_line) -> str:
    tally = Tally.of(review.changes)
    tests = f"{tally.tests:,} of {counted(review.tests, 'test')} changed"
    if review.since:
        tests = f"{counted(tally.tests, 'generated test')} changed since {spelt(review.since)}"
    errors = [counted(len(review.errors), "error")] if review.errors else []
    if not review.changes:
        return ", ".join([tests, *errors])
    causes = len(real_groups(review))
    parts = [counted(tally.functions, "function"), counted(causes, "cause") if causes else "only noise"]
    if tally.growth:
        parts.append(f"{signed(tally.growth)} instruction{'s' * (abs(tally.growth) > 1)}")
    return f"{tests}: {', '.join([*parts, *errors])}"


def real_groups(review: Review) -> list[Group]:
    return [group for group in review.groups if not group.is_noise]


def size(tally: Tally) -> str:
    return f"{counted(tally.functions, 'function')} in {counted(tally.tests, 'test')}"


def share(group: Group, functions: int) -> str:
    """How much the groups down to this one cover. It is rounded down, so that 100% means all."""
    return f"{100 * group.covered // functions}%"


def short_name(group: Group, width: int) -> str:
    """As many of its differences as fit, and the number of the others."""
    if len(group.summary) <= width or len(group.names) == 1:
        return cut(one_line(group.summary), width)
    room = width - len(f"; and {len(group.names)} more")
    count = 1
    while len("; ".join(group.names[: count + 1])) <= room:
        count += 1
    return f"{cut(one_line('; '.join(group.names[:count])), room)}; and {len(group.names) - count} more"


def remainder(folded: Sequence[Group]) -> str:
    """About the groups for which a summary has no room."""
    changes = [change for group in folded for change in group.changes]
    return f"{counted(len(folded), 'more cause')}, in {size(Tally.of(changes))}"


def regression_notes(review: Review) -> list[str]:
    notes = []
    for group in review.groups:
        if group.is_regression:
            change = group.changes[0]
            figures = ", ".join(each.name for each in change.differences if each in group.cause.differences)
            example = f"{'such as ' * (group.tally.functions > 1)}{change.test}: {change.title}: {figures}"
            notes.append(f"{group.summary} in {counted(group.tally.functions, 'function')}, {example} (id {group.id})")
    return notes


def worst_first(unnoticed: Sequence[UnnoticedGrowth]) -> list[UnnoticedGrowth]:
    """A register or scratch costs more than an instruction."""
    return sorted(unnoticed, key=lambda each: (not each.regressions, each.before - each.after, each.test, each.title))


def growth_figures(growth: UnnoticedGrowth) -> str:
    figures = [*growth.regressions, f"{growth.before:,} to {growth.after:,} instructions"]
    if growth.targets:
        figures.append(f"for {', '.join(growth.targets)}")
    if growth.pass_name:
        figures.append(f"from {growth.pass_name}")
    return "; ".join(figures)


def skipped_note(review: Review) -> str:
    counts = ", ".join(f"{count:,} {why}" for why, count in sorted(review.skipped.items()))
    return counts and f"not reviewed: {counts}"


def command(review: Review, *flags: str) -> str:
    return command_line("review", *flags, *review.arguments)


def commands_for(review: Review, name: str) -> Sequence[tuple[str, str]]:
    """What was committed needs no accepting."""
    return [(verb, command(review, f"--{verb}", name)) for verb in ["show", *([] if review.since else ["accept"])]]
