"""The review on one screen, a group in full, and what came of accepting."""

from collections.abc import Iterator, Sequence

from litcheck_harness.printable import one_line, visible
from litcheck_harness.problem import Problem
from litcheck_harness.reports.layout import Line, counted, cut
from litcheck_update.review.diffs import change_lines, signed, size_of, tone_of
from litcheck_update.review.overview import (
    command,
    commands_for,
    headline,
    real_groups,
    regression_notes,
    remainder,
    share,
    short_name,
    size,
    skipped_note,
)
from litcheck_update.review.passes_text import after_pass_lines, pass_table, unnoticed_lines
from litcheck_update.review.results import ERRORS, NO_PASS, NOISE, UNNOTICED, Change, Group, Review, Tally

SCREEN = 58
"""Lines, below those that name the tools and the time."""
_WIDTH = 120
_WIDTH_OF_A_NAME = 90
_EXTREMES, _WARNINGS, _MESSAGES, _OTHER_GROUPS = 3, 4, 5, 5


def summary_lines(review: Review, *, every_group: bool = False) -> list[Line]:
    head: list[Line] = [[("headline", headline(review))]]
    for note in regression_notes(review):
        head.append([("expected", "regression: "), ("plain", cut(one_line(note), 2 * _WIDTH))])
    head += _warnings(review.warnings, len(review.warnings) if every_group else _WARNINGS)
    head += _extremes(review)
    notes = list(unnoticed_lines(review.unnoticed, len(review.unnoticed) if every_group else _EXTREMES))
    notes += [*_noise(review), *_errors(review, len(review.errors) if every_group else _MESSAGES)]

    groups = real_groups(review)
    room = SCREEN - len(head) - len(notes) - 9  # The table's heading and last line, the advice, and blank lines.
    if review.passes:
        table, is_folded = pass_table(review, None if every_group else room - 1)
    else:
        if every_group or len(groups) <= room + 1:
            room = len(groups)
        table, is_folded = _table(review, groups[:room], groups[room:]), room < len(groups)
    lines = head
    for part in (table, notes, _advice(review, is_folded)):
        if part:
            lines += [[], *part]
    return lines


def group_lines(review: Review, group: Group, part: slice = slice(None)) -> Iterator[Line]:
    if not part.start:
        counts = f"{size(group.tally)}, {signed(group.tally.growth)} instructions"
        yield [("command", group.id), ("headline", f"  {one_line(group.names[0])}"), ("faint", f"  ({counts})")]
        for name in group.names[1:]:
            yield [("headline", f"{'and':>{len(group.id)}}  {one_line(name)}")]
    for change in group.changes[part]:
        yield []
        title, *diff = change_lines(change)
        yield title
        yield from _other_groups(review, change, group)
        yield from diff
        yield from after_pass_lines(change)


def _other_groups(review: Review, change: Change, shown: Group) -> Iterator[Line]:
    others = [group for group in review.groups_of(change) if group.id != shown.id]
    for group in others[:_OTHER_GROUPS]:
        yield [("faint", f"  also in {group.id}: {short_name(group, _WIDTH_OF_A_NAME)}")]
    if more := others[_OTHER_GROUPS:]:
        yield [("faint", f"  and in {', '.join(group.id for group in more)}")]


def error_lines(review: Review) -> Iterator[Line]:
    for message, errors in review.errors_by_message():
        yield [("headline", one_line(message)), ("faint", f"  ({counted(len(errors), 'test')})")]
        for error in errors:
            for line in str(error).split("\n"):
                yield [("plain", visible(line))]
        yield []


def accepted_lines(before: Review, after: Review, names: Sequence[str], refusals: Sequence[Problem]) -> Iterator[Line]:
    groups = before.named(names)
    written = after.written[len(before.written) :]
    paths = {change.test for change in written}
    yield from _warnings([warning for warning in before.warnings if warning.path in paths], len(before.warnings))
    for group in groups:
        what = f": {size(group.tally)}: {short_name(group, _WIDTH)}"
        yield [("passed", "accepted "), ("command", group.id), ("plain", what)]
    if not groups:
        yield [("plain", "there is no noise to accept")]
    for problem in refusals:
        for line in f"not written: {problem}".split("\n"):
            yield [("expected", visible(line))]

    accepted = {change.place for group in groups for change in group.changes}
    # One that was refused as out of date has nothing accepted any more.
    waiting = {change.place for change in after.changes if change.accepted and after.is_undecided(change)} & accepted
    if groups:
        others = f"; {len(waiting):,} more will be once their other differences are accepted" if waiting else ""
        yield [("plain", f"written: {size(Tally.of(written))}{others}")]
    if after.changes:
        yield [("faint", f"left: {size(Tally.of(after.changes))}, {counted(len(after.groups), 'group')}")]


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
            # The last of its groups is the rarest, and so the quickest way to its diff.
            ids = [f"id {group.id}" for group in review.groups_of(change)[-1:]]
            yield [
                ("headline", f"{label if change is changes[0] else '':11}"),
                (tone_of(change.growth), f"{signed(change.growth):>7}"),
                ("plain", one_line(f"  {change.test}  {change.title}")),
                ("faint", f"  ({', '.join([size_of(change), *ids])})"),
            ]


def _table(review: Review, shown: Sequence[Group], folded: Sequence[Group]) -> list[Line]:
    if not shown:
        return []
    width = max(len(group.id) for group in shown)
    all_functions = Tally.of(review.changes).functions
    lines: list[Line] = [[("headline", f"{'id':{width}}  tests  functions  instructions  covered  cause")]]
    for group in shown:
        tests, functions, growth = group.tally
        lines.append(
            [
                ("command", f"{group.id:{width}}"),
                ("plain", f"{tests:>7,}{functions:>11,}"),
                (tone_of(growth), f"{signed(growth):>14}"),
                ("faint", f"{share(group, all_functions):>9}  "),
                ("plain", short_name(group, _WIDTH_OF_A_NAME)),
            ]
        )
    if folded:
        lines.append([("faint", remainder(folded))])
    return lines


def _noise(review: Review) -> Iterator[Line]:
    for group in review.groups:
        if group.is_noise:
            yield [("faint", f"noise: {size(group.tally)}: {group.summary} (id {group.id})")]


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


def _advice(review: Review, is_folded: bool) -> list[Line]:
    advice = []
    if review.groups:
        first, what = (real_groups(review) or review.groups)[0], "group"
        if review.passes and review.passes[0].id != NO_PASS:
            first, what = review.passes[0], "pass"
        purposes = {"show": f"see a {what}:", "accept": "accept it:"}
        for verb, text in commands_for(review, NOISE if first.is_noise else first.id):
            advice.append((purposes[verb], text))
    if is_folded:
        advice.append(("list them all:", command(review, "--all")))
    if review.unnoticed:
        advice.append(("see what grew:", command(review, "--show", UNNOTICED)))
    if review.errors:
        advice.append(("see the errors:", command(review, "--show", ERRORS)))
    return [[("faint", f"{purpose:16}"), ("command", text)] for purpose, text in advice]
