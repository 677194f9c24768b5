"""The page of `review --html`."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import UTC, datetime
from typing import Any

from litcheck_harness.printable import one_line, visible
from litcheck_harness.reports.diagnostic import MAX_ROWS
from litcheck_harness.reports.layout import counted
from litcheck_harness.reports.page.template import fill_page
from litcheck_update.review.diffs import diff_lines
from litcheck_update.review.overview import commands_for, headline, skipped_note
from litcheck_update.review.results import Change, Group, Review

MAX_LINES_OF_ALL_DIFFS = 150_000
_LEAST_LINES_OF_A_DIFF = 10


def as_page(review: Review, banner: str) -> str:
    processors: dict[int, list[str]] = defaultdict(list)
    for name, changes in review.by_processor().items():
        for change in changes:
            processors[id(change)].append(one_line(name))
    limit = _lines_of_a_diff(review.changes)
    changes_data = [
        {"group": at, "processors": processors[id(change)], **_change(change, limit)}
        for at, group in enumerate(review.groups)
        for change in group.changes
    ]
    errors = [
        {"title": one_line(message), "tests": [(one_line(each.path or ""), visible(str(each))) for each in errors]}
        for message, errors in review.errors_by_message()
    ]
    return fill_page(
        __name__,
        headline(review),
        is_good=review.is_clean,
        facts=list(filter(None, [banner, f"Written {datetime.now(UTC):%Y-%m-%d %H:%M} UTC.", skipped_note(review)])),
        notes=[f"{each.path}: {' '.join(each.message.split())}" for each in review.warnings],
        data={"groups": [_group(review, group) for group in review.groups], "changes": changes_data, "errors": errors},
    )


def _lines_of_a_diff(changes: Sequence[Change]) -> int:
    """The most that keeps all of them within their limit."""
    limit = MAX_ROWS
    while limit > _LEAST_LINES_OF_A_DIFF and sum(min(len(c.diff), limit) for c in changes) > MAX_LINES_OF_ALL_DIFFS:
        limit = max(limit // 2, _LEAST_LINES_OF_A_DIFF)
    return limit


def _group(review: Review, group: Group) -> dict[str, Any]:
    return {
        "id": group.id,
        "title": one_line(group.summary),
        "noise": group.is_noise,
        "commands": commands_for(review, group.id),
        **group.tally._asdict(),
    }


def _change(change: Change, limit: int) -> dict[str, Any]:
    rest = [f"@and {counted(len(change.diff) - limit, 'more line')}, which --show gives"] if change.diff[limit:] else []
    return {
        "test": one_line(change.test),
        "line": change.line,
        "title": one_line(change.title),
        "targets": list(map(one_line, change.targets)),
        "before": change.before,
        "after": change.after,
        "lines": list(diff_lines([*change.diff[:limit], *rest])),
    }
