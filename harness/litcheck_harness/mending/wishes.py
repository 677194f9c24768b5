"""From the alignment of one label's checks to the changes that one FileCheck command needs.

A run is a check and the `-NEXT`s, `-SAME`s and `-EMPTY`s after it. Each run is set out anew in the order of its lines,
with a check for each line between them, so that it is as closely knit as it was.
"""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from litcheck_harness.filecheck import DirectiveKind
from litcheck_harness.mending.alignment import Aligned
from litcheck_harness.mending.checkers import CheckerRules
from litcheck_harness.mending.checks import HandCheck, HandChecks
from litcheck_harness.mending.output import ToolOutput
from litcheck_harness.mending.placement import Placement
from litcheck_harness.mending.results import Obstacle
from litcheck_harness.mending.spelling import Speller

_NEXT, _SAME, _EMPTY, _PLAIN = DirectiveKind.NEXT, DirectiveKind.SAME, DirectiveKind.EMPTY, DirectiveKind.PLAIN
_MOST_LINES_TO_BRIDGE = 8
"""Between a run and a check that has moved out of it."""


class NewCheck(NamedTuple):
    suffix: bytes
    """`-NEXT:`"""
    pattern: bytes
    padding: bytes


class NextTo(NamedTuple):
    check: HandCheck
    is_after: bool


@dataclass
class Wishes:
    changed: dict[HandCheck, NewCheck | None] = field(default_factory=dict)
    """None takes the check away."""
    added: dict[NextTo, list[NewCheck]] = field(default_factory=dict)
    new_lines: dict[int, HandCheck] = field(default_factory=dict)
    """The lines of the output that get a check of their own, each with the check next to it."""
    obstacles: list[Obstacle] = field(default_factory=list)


class _Member(NamedTuple):
    start: int
    first_line: int
    last_line: int
    placement: Placement | None
    """None for a line that has no check yet."""

    @property
    def stays(self) -> bool:
        return self.placement is not None and not self.placement.has_moved


def runs_of(placements: Sequence[Placement]) -> list[list[Placement]]:
    runs: list[list[Placement]] = []
    for placement in placements:
        if runs and placement.check.is_follower:
            runs[-1].append(placement)
        else:
            runs.append([placement])
    return runs


def wishes_for(aligned: Aligned, checks: HandChecks, output: ToolOutput, rules: CheckerRules, is_sure: bool) -> Wishes:
    """`is_sure` says that the old output has guided the alignment."""
    return _Planner(aligned, checks, output, rules, is_sure).plan()


class _Planner:
    def __init__(
        self, aligned: Aligned, checks: HandChecks, output: ToolOutput, rules: CheckerRules, is_sure: bool
    ) -> None:
        self._checks, self._output, self._is_sure = checks, output, is_sure
        self._placements = [*filter(None, [aligned.stretch.label]), *aligned.placements]
        self._runs = runs_of(self._placements)
        self._speller, self._wishes = Speller(rules), Wishes()
        self._forbidding_lines = sorted(check.line for check in checks.forbidding)
        # A plain check that stands alone may move into a run, where it is held more tightly. So may a `-NEXT`.
        self._free: dict[int, Placement] = {}
        for first, *others in self._runs:
            if first.has_moved and first.found and not others and _is_plain(first.check):
                self._free[output.line_of(first.found.start)] = first
        self._change_runs()

    def _change_runs(self) -> None:
        """Takes a `-NEXT` out of its run if its line now lies inside another."""
        inside: dict[int, int] = {}
        for number, run in enumerate(self._runs):
            staying = [self._output.line_of(each.found.start) for each in run if each.found and not each.has_moved]
            if staying:
                inside.update(dict.fromkeys(range(staying[0] + 1, staying[-1]), number))
        for number, run in enumerate(self._runs):
            for placement in run[1:-1]:
                if placement.found and placement.has_moved and placement.check.kind is _NEXT:
                    line = self._output.line_of(placement.found.start)
                    if inside.get(line, number) != number and line not in self._free:
                        self._free[line] = placement
                        self._wishes.changed[placement.check] = None
                        run.remove(placement)

    def plan(self) -> Wishes:
        members = [self._members(run) for run in self._runs]
        adopted = {member.placement.check for run in members if len(run) > 1 for member in run if member.placement}
        for run, its_members in zip(self._runs, members, strict=True):
            self._wishes.changed.update((each.check, None) for each in run if not each.found or each.has_moved)
            if len(run) > 1 or run[0].check not in adopted:
                self._set_out(run, its_members)
        return self._wishes

    def _members(self, run: Sequence[Placement]) -> list[_Member]:
        placed = [self._member(placement) for placement in run if placement.found]
        placed.sort(key=lambda member: member.start)
        members = placed[:1]
        for member in placed[1:]:
            previous = members[-1]
            last_line = previous.last_line
            if previous.placement and previous.placement.check.kind is DirectiveKind.DAG and member.placement:
                last_line = max(last_line, self._output.line_of(member.placement.searched_from))
            for line in range(last_line + 1, member.first_line):
                members.append(_Member(self._output.start_of(line), line, line, self._free.get(line)))
            members.append(member)
        return members

    def _member(self, placement: Placement) -> _Member:
        assert placement.found
        start, end, _ = placement.found
        return _Member(start, self._output.line_of(start), self._output.line_of(end), placement)

    def _set_out(self, run: Sequence[Placement], members: Sequence[_Member]) -> None:
        self._refuse_far_moves(members)
        waiting: list[tuple[NewCheck, _Member]] = []
        last_to_stay = None
        for index, member in enumerate(members):
            new = self._new_check(run[0].check, members, index)
            if member.placement:
                self._speller.learn(member.placement)
            if not member.placement or not member.stays:
                waiting.append((new, member))
                continue
            last_to_stay = check = member.placement.check
            if new[:2] != (check.layout.suffix, check.layout.pattern):
                self._wishes.changed[check] = new
            self._add(NextTo(check, is_after=False), waiting)
            waiting = []
        if waiting and (anchor := NextTo(last_to_stay, True) if last_to_stay else self._anchor_for(members[0].start)):
            self._add(anchor, waiting)

    def _new_check(self, head: HandCheck, members: Sequence[_Member], index: int) -> NewCheck:
        member = members[index]
        if not member.placement:
            return self._check_for_new_line(members, index)
        check, rewording = member.placement.check, member.placement.rewording
        layout = check.layout
        pattern = self._speller.reworded(rewording) if rewording else layout.pattern
        if index == 0:
            kind = head.kind
        elif check.kind is _EMPTY or (check.is_follower and member.stays and members[index - 1].stays):
            kind = check.kind
        else:
            kind = _SAME if member.first_line == members[index - 1].last_line else _NEXT
        if kind is check.kind:
            return NewCheck(layout.suffix, pattern, layout.padding)
        if not all(_is_plain(each) or each.kind is _NEXT for each in (check, head if index == 0 else check)):
            self._wishes.obstacles.append(Obstacle(check.line, "the lines of this run of checks are in another order"))
        suffix = (b"" if kind is _PLAIN else b"-" + kind.name.encode()) + b"{LITERAL}" * check.directive.literal + b":"
        return NewCheck(suffix, pattern, _padding_like(check, suffix))

    def _check_for_new_line(self, members: Sequence[_Member], index: int) -> NewCheck:
        output, line = self._output, members[index].first_line
        printed = output.as_printed(line)
        if not printed:
            return NewCheck(b"-EMPTY:", b"", b"")
        # The neighbour whose line is indented most like the new one shows how the author indents such lines.
        neighbours = []
        for other in members[max(index - 16, 0) : index + 16]:
            if other.placement and other.placement.check.kind is not _EMPTY:
                unlike = abs(_indentation(output.as_printed(other.first_line)) - _indentation(printed))
                is_head = not other.placement.check.is_follower
                neighbours.append((unlike, is_head, abs(other.first_line - line), other.start, other.placement.check))
        model = min(neighbours, key=lambda neighbour: neighbour[:4])[-1] if neighbours else None
        options = self._checks.options
        if options.strict_whitespace and options.match_full_lines:
            return NewCheck(b"-NEXT:", self._speller.line(printed), b"")
        text = printed.strip() if options.strict_whitespace else output.lines[line].strip()
        return NewCheck(b"-NEXT:", self._speller.line(text) or b"{{^ *$}}", _padding_like(model, b"-NEXT:"))

    def _add(self, anchor: NextTo, waiting: Sequence[tuple[NewCheck, _Member]]) -> None:
        for new, member in waiting:
            self._wishes.added.setdefault(anchor, []).append(new)
            if not member.placement:
                self._wishes.new_lines[member.first_line] = anchor.check
            elif self._crosses_a_not(member.placement.check.line, anchor.check.line):
                reason = "its line has moved to the other side of a -NOT"
                self._wishes.obstacles.append(Obstacle(member.placement.check.line, reason))

    def _crosses_a_not(self, line: int, other: int) -> bool:
        return bisect_left(self._forbidding_lines, line) != bisect_left(self._forbidding_lines, other)

    def _anchor_for(self, start: int) -> NextTo | None:
        """For a run that has moved as a whole: after the last check that stays and matches before it."""
        staying = [each for each in self._placements if each.found and not each.has_moved]
        later = [index for index, each in enumerate(staying) if each.found and each.found.start >= start]
        if later and later[0] == 0:
            return NextTo(staying[0].check, is_after=False)
        return NextTo(staying[later[0] - 1 if later else -1].check, is_after=True) if staying else None

    def _refuse_far_moves(self, members: Sequence[_Member]) -> None:
        """A `-NEXT` that has left its run could only be kept by checks of lines that the author passed over."""
        staying = [index for index, member in enumerate(members) if member.stays] or [0]
        for outside in (members[: staying[0]], members[staying[-1] + 1 :]):
            bridged = sum(member.placement is None for member in outside)
            if bridged > (_MOST_LINES_TO_BRIDGE if self._is_sure else 0):
                for check in _checks_of(outside):
                    self._wishes.obstacles.append(Obstacle(check.line, "its line has left this run of checks"))


def _checks_of(members: Sequence[_Member]) -> Iterator[HandCheck]:
    return (member.placement.check for member in members if member.placement)


def _is_plain(check: HandCheck) -> bool:
    return check.kind is _PLAIN and check.directive.times == 1


def _indentation(line: bytes) -> int:
    return len(line) - len(line.lstrip())


def _padding_like(model: HandCheck | None, suffix: bytes) -> bytes:
    """What starts a pattern in the column where the model's starts."""
    if not model:
        return b" "
    layout = model.layout
    if len(suffix) == len(layout.suffix) or layout.padding.strip(b" ") or not layout.padding:
        return layout.padding
    if layout.padding == b" " and len(suffix) < len(layout.suffix):
        return b" "
    return b" " * max(len(layout.suffix) + len(layout.padding) - len(suffix), 1)
