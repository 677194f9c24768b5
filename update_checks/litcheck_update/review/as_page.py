"""The page of `review --html`."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import UTC, datetime
from typing import Any

from litcheck_harness.printable import one_line, visible
from litcheck_harness.reports.layout import Line, counted
from litcheck_harness.reports.page.template import fill_page, rows_of_each
from litcheck_update.review.diffs import diff_lines
from litcheck_update.review.overview import commands_for, growth_figures, headline, share, skipped_note, worst_first
from litcheck_update.review.results import NO_PASS, AfterPass, Change, Group, Review, Tally, UnnoticedGrowth

_WARNINGS = 3


def as_page(review: Review, banner: str) -> str:
    """A change is in the page once, and each group lists the positions of its own."""
    processors: dict[int, list[str]] = defaultdict(list)
    for name, members in review.by_processor().items():
        for change in members:
            processors[id(change)].append(one_line(name))
    listed = [change for change in review.changes if review.groups_of(change)]
    diffs = [change.diff for change in listed] + [growth.diff for growth in review.unnoticed]
    diffs += [change.after_pass.diff for change in listed if change.after_pass]
    limit = rows_of_each([len(diff) for diff in diffs])
    positions = {id(change): position for position, change in enumerate(listed)}
    changes = [{"processors": processors[id(change)], **_change(change, limit)} for change in listed]

    functions = Tally.of(review.changes).functions
    groups = []
    for group in review.groups:
        members_at = [positions[id(change)] for change in group.changes]
        groups.append({**_group(review, group), "covers": share(group, functions), "changes": members_at})

    errors = []
    for message, problems in review.errors_by_message():
        tests = [(one_line(each.path or ""), visible(str(each))) for each in problems]
        errors.append({"title": one_line(message), "tests": tests})
    return fill_page(
        __name__,
        headline(review),
        is_good=review.is_clean,
        facts=list(filter(None, [banner, _when(review), skipped_note(review)])),
        notes=_notes(review),
        data={
            "groups": groups,
            "changes": changes,
            "passCommands": {one_line(each.id): commands_for(review, each.id) for each in review.passes},
            "noPass": NO_PASS,
            "unnoticed": [_unnoticed(growth, limit) for growth in worst_first(review.unnoticed)],
            "errors": errors,
            "warnings": [(one_line(each.path or ""), visible(each.message)) for each in review.warnings],
        },
    )


def _notes(review: Review) -> list[str]:
    """The first line of the first few warnings. A panel has them all, and each change those of its test."""
    notes = [f"{each.path}: {each.message.splitlines()[0]}" for each in review.warnings[:_WARNINGS]]
    if rest := review.warnings[_WARNINGS:]:
        notes.append(f"and {counted(len(rest), 'more warning')}, under Warnings")
    return notes


def _when(review: Review) -> str:
    made = datetime.fromisoformat(review.made) if review.made else datetime.now(UTC)
    return f"This review was made {made.astimezone(UTC):%Y-%m-%d %H:%M} UTC."


def _group(review: Review, group: Group) -> dict[str, Any]:
    return {
        "id": group.id,
        "title": one_line(group.summary),
        "noise": group.is_noise,
        "regression": group.is_regression,
        "commands": commands_for(review, group.id),
        **group.tally._asdict(),
    }


def _change(change: Change, limit: int) -> dict[str, Any]:
    return {
        "test": one_line(change.test),
        "line": change.line,
        "title": one_line(change.title),
        "function": one_line(change.function),
        "pass": change.pass_name and one_line(change.pass_name),
        "targets": list(map(one_line, change.targets)),
        "before": change.before,
        "after": change.after,
        "lines": _lines(change.diff, limit),
        "afterPass": change.after_pass and _after_pass(change.after_pass, limit),
    }


def _after_pass(after: AfterPass, limit: int) -> dict[str, Any]:
    commands = [one_line(command) for command in after.commands]
    return {"remark": one_line(after.remark), "lines": _lines(after.diff, limit), "commands": commands}


def _unnoticed(growth: UnnoticedGrowth, limit: int) -> dict[str, Any]:
    return {
        "test": one_line(growth.test),
        "title": one_line(growth.title),
        "function": one_line(growth.function),
        "growth": growth.after - growth.before,
        "figures": one_line(growth_figures(growth)),
        "lines": _lines(growth.diff, limit),
    }


def _lines(diff: Sequence[str], limit: int) -> list[Line]:
    rest = [f"@and {counted(len(diff) - limit, 'more line')}, which --show gives"] if diff[limit:] else []
    return list(diff_lines([*diff[:limit], *rest]))
