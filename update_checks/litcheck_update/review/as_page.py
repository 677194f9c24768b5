"""The page of `review --html`."""

from collections import defaultdict
from datetime import UTC, datetime
from typing import Any

from litcheck_harness.printable import one_line, visible
from litcheck_harness.reports.layout import counted
from litcheck_harness.reports.page.template import fill_page, rows_of_each
from litcheck_update.review.diffs import diff_lines
from litcheck_update.review.overview import commands_for, headline, share, skipped_note
from litcheck_update.review.results import Change, Group, Review, Tally


def as_page(review: Review, banner: str) -> str:
    """A change is in the page once, and each group lists the positions of its own."""
    processors: dict[int, list[str]] = defaultdict(list)
    for name, members in review.by_processor().items():
        for change in members:
            processors[id(change)].append(one_line(name))
    limit = rows_of_each([len(change.diff) for change in review.changes])
    positions = {id(change): position for position, change in enumerate(review.changes)}
    changes = [{"processors": processors[id(change)], **_change(change, limit)} for change in review.changes]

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
        notes=[f"{each.path}: {' '.join(each.message.split())}" for each in review.warnings],
        data={"groups": groups, "changes": changes, "errors": errors},
    )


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
    rest = [f"@and {counted(len(change.diff) - limit, 'more line')}, which --show gives"] if change.diff[limit:] else []
    return {
        "test": one_line(change.test),
        "line": change.line,
        "title": one_line(change.title),
        "function": one_line(change.function),
        "pass": change.pass_name and one_line(change.pass_name),
        "targets": list(map(one_line, change.targets)),
        "before": change.before,
        "after": change.after,
        "lines": list(diff_lines([*change.diff[:limit], *rest])),
    }
