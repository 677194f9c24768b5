"""The review on one screen, and a group in full."""

from collections.abc import Iterator, Sequence

from litcheck_harness.printable import one_line, visible
from litcheck_harness.problem import Problem
from litcheck_harness.reports.layout import Line, Style, counted, cut
from litcheck_update.review.diffs import change_lines, signed, size_of
from litcheck_update.review.overview import command, commands_for, headline, shortlist, skipped_note
from litcheck_update.review.results import ERRORS, NOISE, Group, Review, Tally

SCREEN = 59
"""Lines, below that which names the tools."""
_WIDTH = 120
_EXTREMES, _WARNINGS, _MESSAGES, _UNSEEN = 3, 4, 5, 5


def summary_lines(review: Review, *, every_group: bool = False) -> list[Line]:
    limit = len(review.errors) + len(review.warnings) if every_group else 0
    head: list[Line] = [
        [("headline", headline(review))],
        *_warnings(review.warnings, limit or _WARNINGS),
        *_extremes(review),
    ]
    foot = [*_noise(review), *_errors(review, limit or _MESSAGES), *_advice(review)]
    room = len(review.groups) if every_group else SCREEN - len(head) - len(foot) - 3
    return [*head, *_table(review, room), *([[]] if foot else []), *foot]


def group_lines(group: Group, part: slice = slice(None)) -> Iterator[Line]:
    if not part.start:
        tests, functions, growth = group.tally
        size = f"{counted(functions, 'function')} in {counted(tests, 'test')}, {signed(growth)} instructions"
        yield [("command", group.id), ("headline", f"  {one_line(group.summary)}"), ("faint", f"  ({size})")]
    for change in group.changes[part]:
        yield []
        yield from change_lines(change)


def error_lines(review: Review) -> Iterator[Line]:
    for _, errors in review.errors_by_message():
        for line in (line for error in errors for line in str(error).split("\n")):
            yield [("plain", visible(line))]


def accepted_lines(review: Review, names: Sequence[str], refusals: Sequence[Problem]) -> Iterator[Line]:
    refused = {problem.path for problem in refusals}
    groups = review.named(names)
    written = {change.test for group in groups for change in group.changes} - refused
    yield from _warnings([warning for warning in review.warnings if warning.path in written], len(review.warnings))
    for group in groups:
        tally = Tally.of([change for change in group.changes if change.test in written])
        size = f"{counted(tally.functions, 'function')} in {counted(tally.tests, 'test')}"
        yield [
            ("passed", "accepted "),
            ("command", group.id),
            ("plain", f": {size}: {cut(one_line(group.summary), _WIDTH)}"),
        ]
    if not groups:
        yield [("plain", "there is no noise to accept")]
    for line in (line for problem in refusals for line in f"not accepted: {problem}".split("\n")):
        yield [("expected", visible(line))]


def _tone(growth: int) -> Style:
    return "expected" if growth > 0 else "passed" if growth else "faint"


def _warnings(warnings: Sequence[Problem], limit: int) -> Iterator[Line]:
    for warning in sorted(warnings, key=str)[:limit]:
        text = ": ".join(filter(None, [warning.path, " ".join(warning.message.split())]))
        yield [("expected", "warning: "), ("plain", cut(one_line(text), 2 * _WIDTH))]
    if more := warnings[limit:]:
        yield [("faint", f"and {counted(len(more), 'more warning')}; --all lists them")]


def _extremes(review: Review) -> Iterator[Line]:
    grown, shrunk = review.extremes(1, _EXTREMES), review.extremes(-1, _EXTREMES)
    if grown or shrunk:
        yield []
    for label, changes in (("grew most", grown), ("shrank most", shrunk)):
        for change in changes:
            yield [
                ("headline", f"{label if change is changes[0] else '':11}"),
                (_tone(change.growth), f"{signed(change.growth):>7}"),
                ("plain", one_line(f"  {change.test}  {change.title}")),
                ("faint", f"  ({size_of(change)}, id {review.ids[change.cause]})"),
            ]


def _table(review: Review, room: int) -> Iterator[Line]:
    listed = shortlist(review, room)
    if listed.folded:
        listed = shortlist(review, room - 1 - _UNSEEN)
    if not listed.shown:
        return
    width = max(len(group.id) for group in listed.shown)
    yield []
    yield [("headline", f"{'id':{width}}  tests  functions  instructions  cause")]
    for group in listed.shown:
        tests, functions, growth = group.tally
        counts: Line = [("plain", f"{tests:>7,}{functions:>11,}"), (_tone(growth), f"{signed(growth):>14}  ")]
        yield [
            ("command", f"{group.id:{width}}"),
            *counts,
            ("plain", cut(one_line(group.summary), _WIDTH - 34 - width)),
        ]
    if listed.folded:
        yield [("faint", f"{listed.remainder}{', most often:' if listed.unseen else ''}")]
        for part in listed.unseen[:_UNSEEN]:
            yield [
                ("faint", f"{review.frequency[part]:>{width + 18},}{'':16}{cut(one_line(part), _WIDTH - 34 - width)}")
            ]


def _noise(review: Review) -> Iterator[Line]:
    for group in (group for group in review.groups if group.cause.is_noise):
        size = f"{counted(group.tally.functions, 'function')} in {counted(group.tally.tests, 'test')}"
        yield [("faint", f"noise: {size}: {group.summary} (id {group.id})")]


def _errors(review: Review, limit: int) -> Iterator[Line]:
    messages = review.errors_by_message()
    for message, errors in messages[:limit]:
        which = counted(len(errors), "test") if errors[1:] else errors[0].path
        yield [("expected", "errors: "), ("plain", cut(one_line(f"{which}: {message}"), _WIDTH + 40))]
    if more := messages[limit:]:
        tests = counted(sum(len(errors) for _, errors in more), "test")
        yield [("expected", "errors: "), ("plain", f"{tests} with {counted(len(more), 'other message')}")]
    if note := skipped_note(review):
        yield [("faint", one_line(note))]


def _advice(review: Review) -> Sequence[Line]:
    advice = []
    if review.groups:
        first = review.groups[0]
        purposes = {"show": "see a group:", "accept": "accept it:"}
        name = NOISE if first.cause.is_noise else first.id
        advice += [(purposes[verb], text) for verb, text in commands_for(review, name)]
    if sum(not group.cause.is_noise for group in review.groups) > SCREEN // 3:
        advice.append(("list them all:", command(review, "--all")))
    if review.errors:
        advice.append(("see the errors:", command(review, "--show", ERRORS)))
    lines: list[Line] = [[("faint", f"{purpose:16}"), ("command", text)] for purpose, text in advice]
    has_notes = review.errors or review.skipped or any(group.cause.is_noise for group in review.groups)
    return [[], *lines] if lines and has_notes else lines
