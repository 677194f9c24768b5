"""Steps through the groups, and asks which to accept."""

from collections.abc import Callable, Iterable

from litcheck_harness.reports.layout import Line
from litcheck_update.review.as_text import group_lines
from litcheck_update.review.results import Group, Review

_AT_A_TIME = 3


def choose(review: Review, show: Callable[[Iterable[Line]], None]) -> list[str]:
    """The ids. To quit, or to end the input, keeps the answers so far."""
    chosen = []
    for position, group in enumerate(review.groups, 1):
        answer = _ask(review, group, f"({position} of {len(review.groups)})", show)
        if answer == "q":
            break
        if answer == "a":
            chosen.append(group.id)
    return chosen


def _ask(review: Review, group: Group, place: str, show: Callable[[Iterable[Line]], None]) -> str:
    shown, answer = 0, "m"
    while answer not in ("a", "s", "q"):
        if answer == "m" and shown < len(group.changes):
            show([[], *group_lines(review, group, slice(shown, shown + _AT_A_TIME)), []])
            shown += _AT_A_TIME
        more = f"[m]ore ({len(group.changes) - shown:,} left), " if shown < len(group.changes) else ""
        try:
            answer = input(f"{place} {group.id}: [a]ccept, [s]kip, {more}[q]uit? ").strip().lower()[:1]
        except EOFError:
            show([[]])
            return "q"
    return answer
