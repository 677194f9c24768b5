"""The lines that the old build adds to a review: the table of passes, diffs after a pass, and unnoticed growth."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from litcheck_harness.printable import one_line
from litcheck_harness.reports.layout import Line, counted, cut
from litcheck_update.review.diffs import diff_lines, signed, tone_of
from litcheck_update.review.overview import growth_figures, short_name, size, worst_first
from litcheck_update.review.results import NO_PASS, Change, Group, Review, Tally, UnnoticedGrowth

_WIDTH_OF_A_PASS, _WIDTH_OF_A_NAME = 40, 80


class GroupInPass(NamedTuple):
    group: Group
    functions: int
    """Those of its functions that this pass changed."""


def groups_in(review: Review, of_pass: Group) -> list[GroupInPass]:
    """The largest first."""
    groups: dict[str, Group] = {}
    changes: dict[str, list[Change]] = defaultdict(list)
    for change in of_pass.changes:
        for group in review.groups_of(change):
            groups[group.id] = group
            changes[group.id].append(change)
    found = [GroupInPass(group, Tally.of(changes[group.id]).functions) for group in groups.values()]
    return sorted(found, key=lambda entry: (entry.group.is_noise, -entry.functions, entry.group.id))


def pass_table(review: Review, room: int | None) -> tuple[list[Line], bool]:
    """In about `room` lines, or whole. Also says whether anything was left out."""
    inside = {of_pass.id: groups_in(review, of_pass) for of_pass in review.passes}
    passes = review.passes if room is None else review.passes[: max(room // 2, 1)]
    shown = _groups_to_show({of_pass.id: inside[of_pass.id] for of_pass in passes}, room)
    width = min(max(len(name) for name in ["pass", *shown]), _WIDTH_OF_A_PASS)

    lines: list[Line] = [[("headline", f"{'pass':{width}}  tests  functions  instructions")]]
    for of_pass in passes:
        tests, functions, growth = of_pass.tally
        hidden = len(inside[of_pass.id]) - shown[of_pass.id]
        notes = [_common_remark(of_pass), counted(hidden, "more cause") if hidden else ""]
        lines.append(
            [
                ("command", f"{one_line(of_pass.id):{width}}"),
                ("plain", f"{tests:>7,}{functions:>11,}"),
                (tone_of(growth), f"{signed(growth):>14}"),
                ("faint", "".join(f"  ({note})" for note in notes if note)),
            ]
        )
        lines += map(_group_line, inside[of_pass.id][: shown[of_pass.id]])
    if folded := review.passes[len(passes) :]:
        tally = Tally.of([change for of_pass in folded for change in of_pass.changes])
        lines.append([("faint", f"{len(folded):,} more, in {size(tally)}")])
    return lines, sum(shown.values()) < sum(map(len, inside.values()))


def _groups_to_show(inside: dict[str, list[GroupInPass]], room: int | None) -> Counter[str]:
    """Each pass gets its largest group. The lines that are left go to the largest of the others."""
    shown = Counter(dict.fromkeys(inside, 1))
    others = [(entry.functions, name) for name, entries in inside.items() for entry in entries[1:]]
    others.sort(key=lambda other: -other[0])
    if room is not None:
        others = others[: max(room - 2 * len(inside), 0)]
    shown.update(name for _, name in others)
    return shown


def _group_line(entry: GroupInPass) -> Line:
    group = entry.group
    name = f"noise: {group.summary}" if group.is_noise else short_name(group, _WIDTH_OF_A_NAME)
    count = f"{entry.functions:,}"
    if entry.functions < group.tally.functions:
        count += f" of its {group.tally.functions:,}"
    return [("command", f"  {group.id}"), ("plain", f"  {name}"), ("faint", f"  ({count})")]


def _common_remark(of_pass: Group) -> str:
    remarks = {change.after_pass.remark if change.after_pass else "" for change in of_pass.changes}
    if len(remarks) == 1:
        return cut(one_line(remarks.pop()), _WIDTH_OF_A_NAME)
    return f"--show {NO_PASS} says why" if of_pass.id == NO_PASS else ""


def after_pass_lines(change: Change) -> Iterator[Line]:
    after = change.after_pass
    if not after:
        return
    remark = one_line(after.remark)
    if not change.pass_name:
        yield [("faint", f"  the pass cannot be told: {remark}")]
        return
    yield [("headline", f"  pass: {one_line(change.pass_name)}"), ("faint", f"  ({remark})" if remark else "")]
    yield from diff_lines(after.diff)
    for command in after.commands:
        yield [("faint", "  $ "), ("command", one_line(command))]


def unnoticed_lines(unnoticed: Sequence[UnnoticedGrowth], limit: int) -> Iterator[Line]:
    if unnoticed:
        yield [("expected", "no check noticed: "), ("plain", f"{counted(len(unnoticed), 'function')} grew")]
    yield from map(_growth_line, worst_first(unnoticed)[:limit])


def unnoticed_diffs(unnoticed: Sequence[UnnoticedGrowth]) -> Iterator[Line]:
    for growth in worst_first(unnoticed):
        yield _growth_line(growth)
        yield from diff_lines(growth.diff)
        yield []


def _growth_line(growth: UnnoticedGrowth) -> Line:
    more = growth.after - growth.before
    return [
        (tone_of(more), f"{signed(more):>7}"),
        ("plain", one_line(f"  {growth.test}  {growth.title}")),
        ("faint", one_line(f"  ({growth_figures(growth)})")),
    ]
