"""Aligns all the checks of one FileCheck command with its input as a whole.

FileCheck takes the first match of each check, and stops at the first that has none. Here each check may also be
reworded, be passed over, or (in a run of `-NEXT`s) leave new lines before it, each at a cost, and the cheapest way
through all the checks of a label wins.

    CHECK: add r1, 2          add r1, 4       reworded here for 15,
    CHECK-NEXT: mul r1        mul r1          and then this matches for nothing;
    CHECK: ret                ret
                              add r1, 2       FileCheck's own match, after which two checks have no line

The search is a beam: after each check it keeps the few cheapest states, so its time grows as the checks do.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from litcheck_harness.filecheck import DirectiveKind
from litcheck_harness.mending.checks import HandCheck, HandChecks, Values
from litcheck_harness.mending.fitting import OTHER_WORD, Freedom, least_cost
from litcheck_harness.mending.guide import Guide
from litcheck_harness.mending.output import Found, ToolOutput
from litcheck_harness.mending.placement import Cursor, Placement, Stretch, Walk
from litcheck_harness.mending.rewording import Rewording, reword, slots_of, with_rest_of_value
from litcheck_harness.mending.words import BARE_WORD

_REWORD, _MOST_FOR_REWORDING = 5, 30
_FIRST_NEW_LINE, _NEW_LINE, _MOST_NEW_LINES = 9, 5, 12
_MOVE_IN_RUN, _MOVE, _DELETE, _LOSE = 8, 14, 22, 60
_STRAY, _STRAY_TO_OLD_LINE, _OFF_TARGET = 8, 30, 12
"""With the old output: to match on another line than one's own, new or old, and to be reworded for another line."""
_MARGIN = 5
"""Two alignments whose costs differ by less are equally good."""
_BEAM_COST, _BEAM_STATES = 70, 10
_CANDIDATES, _FARTHEST_MOVE, _FARTHEST_MOVE_IN_RUN = 10, 200, 12


class Aligned(NamedTuple):
    stretch: Stretch
    placements: list[Placement]
    """One for each check of the stretch, in their order."""
    rival: Placement | None = None
    """Where a check would stand in another alignment that is as good."""
    is_intact: bool = False


_Trail = tuple[Placement, "_Trail"] | None


class _State(NamedTuple):
    cost: int
    cursor: Cursor
    trail: _Trail = None
    is_adrift: bool = False
    """Whether no check of the present run has a place yet, so that the next need not follow anything."""
    edits: int = 0
    """A hash of the changes to the checks' texts."""
    rival: _Trail = None


class _Choice(NamedTuple):
    cost: int
    found: Found | None
    rewording: Rewording | None = None
    has_moved: bool = False


def align(checks: HandChecks, output: ToolOutput, guide: Guide | None = None) -> Iterator[Aligned]:
    walk, values = Walk(checks, output), checks.values
    for stretch in walk.stretches():
        cursor = walk.enter(stretch, values)
        walked = walk.through(stretch, cursor)
        if walked and not (guide and any(_strays(each, output, guide) for each in walked[0])):
            values = walked[1].values
            yield Aligned(stretch, walked[0], is_intact=True)
        else:
            aligned, values = _Aligner(walk, stretch, guide).run(cursor)
            if guide and any(each.rewording and each.rewording.doubt for each in aligned.placements):
                # A diff cannot tell apart lines that differ only in their values' numbers. The variables can.
                reordered, its_values = _Aligner(walk, stretch, None).run(cursor)
                if not reordered.rival and all(each.found and not each.rewording for each in reordered.placements):
                    aligned, values = reordered, its_values
            yield aligned


def _strays(placement: Placement, output: ToolOutput, guide: Guide) -> bool:
    """Whether a check passes only by chance, on another line than the one that it is about."""
    target = guide.target(placement.check)
    return target is not None and placement.found is not None and output.line_of(placement.found.start) != target


class _Aligner:
    def __init__(self, walk: Walk, stretch: Stretch, guide: Guide | None) -> None:
        self._walk, self._output, self._stretch, self._guide = walk, walk.output, stretch, guide
        self._lines = range(self._output.line_of(stretch.start), self._output.line_of(stretch.end) + 1)
        self._rewordings: dict[object, Rewording | None] = {}
        self._rest_of_run: dict[HandCheck, int] = {}
        followers = 0
        for check in reversed(stretch.checks):
            self._rest_of_run[check] = followers
            followers = followers + 1 if check.is_follower else 0

    def run(self, cursor: Cursor) -> tuple[Aligned, Values]:
        states = [_State(0, cursor)]
        for check in self._stretch.checks:
            self._rewordings.clear()
            following = []
            for state in states:
                state = state._replace(cursor=self._walk.before(check, state.cursor))
                following += [self._taken(check, state, choice) for choice in self._choices(check, state)]
            states = _cheapest(following)
        best = states[0]
        for other in states[1:]:
            best = _merged(best, other)
        placements = _placements(best.trail)
        rival = None if self._guide else _first_difference(placements, _placements(best.rival))
        return Aligned(self._stretch, self._with_moves_settled(placements), rival), best.cursor.values

    def _taken(self, check: HandCheck, state: _State, choice: _Choice) -> _State:
        cursor, found, edits = state.cursor, choice.found, state.edits
        has_vanished = not found and self._guide is not None and self._guide.target(check) is None
        placement = Placement(check, found, cursor.at, cursor.values, choice.rewording, choice.has_moved, has_vanished)
        if choice.rewording or not found:
            edits = hash((edits, check.line, choice.rewording and tuple(choice.rewording.pattern.pieces)))
        is_adrift = state.is_adrift or not check.is_follower
        if not found:
            cursor = cursor._replace(values=_without(cursor.values, check.defines))
        elif choice.has_moved:
            cursor = cursor._replace(values=self._walk.still_used(check, found.values))
        else:
            cursor, is_adrift = self._walk.after(check, cursor, found), False
        is_adrift = is_adrift and not cursor.group
        return _State(state.cost + choice.cost, cursor, (placement, state.trail), is_adrift, edits, state.rival)

    def _choices(self, check: HandCheck, state: _State) -> Iterator[_Choice]:
        cursor, end = state.cursor, self._stretch.end
        is_tied = check.is_follower and not state.is_adrift
        if is_tied:
            exact = self._walk.match(check, check.pattern, cursor, end)
        else:
            exact = self._walk.first_match(check, check.pattern, cursor, end)
        if exact:
            cost = self._cost_of_straying(check, cursor, exact)
            yield _Choice(cost, exact)
            yield from self._with_shorter_value(check, cursor, exact, cost)
            if cost == 0 and (is_tied or self._guide):
                if not is_tied and check.kind is not DirectiveKind.DAG:
                    yield _Choice(_MOVE, exact, None, True)
                return
        if is_tied:
            yield from self._near_choices(check, cursor)
        else:
            yield from self._far_choices(check, cursor, exact)
        if moved := self._move(check, state):
            yield moved
        elif not exact or check.is_follower:
            yield _Choice(self._cost_of_losing(check), None)

    def _with_shorter_value(self, check: HandCheck, cursor: Cursor, exact: Found, cost: int) -> Iterator[_Choice]:
        """A `[[NAME:.*]]` at the end of a check takes in whatever is new there, and then its uses fail."""
        if not check.defines or not self._walk.is_used_after(check, check.defines[-1]):
            return
        rewording = with_rest_of_value(check, cursor.values, exact, self._output)
        found = rewording and self._output.find(check, rewording.pattern, cursor.values, exact.start, exact.end)
        if found:
            yield _Choice(cost + _REWORD + OTHER_WORD, found, rewording)

    def _near_choices(self, check: HandCheck, cursor: Cursor) -> Iterator[_Choice]:
        """For a check that follows the match before it."""
        output = self._output
        here = output.line_of(cursor.at)
        if check.kind is DirectiveKind.SAME:
            yield from self._reworded(check, cursor, here, is_pinned=self._guide is not None)
            return
        target = self._guide.target(check) if self._guide else None
        farthest = max(here + 1 + _MOST_NEW_LINES, min(target or 0, here + 3 * _MOST_NEW_LINES))
        for line in range(here + 1, min(farthest + 1, self._lines.stop)):
            new_lines = line - here - 1
            cost = _cost_of_new_lines(new_lines)
            if self._guide and line == target:
                cost //= 3
            found = output.find_on_line(check, check.pattern, cursor.values, line)
            if found and found.end <= self._stretch.end:
                yield _Choice(cost + self._cost_of_straying(check, cursor, found), found)
            elif line == target or new_lines <= 1:
                at_its_line = cursor._replace(at=output.start_of(line))
                for choice in self._reworded(check, at_its_line, line, is_pinned=line == target or not new_lines):
                    yield choice._replace(cost=choice.cost + cost)

    def _far_choices(self, check: HandCheck, cursor: Cursor, exact: Found | None) -> Iterator[_Choice]:
        """For a check that may skip lines. If it matches as it is, only the lines before that match are of interest."""
        output = self._output
        first = output.line_of(cursor.at)
        if not BARE_WORD.search(output.text, cursor.at, output.end_of(first)):
            first += 1
        target = self._guide.target(check) if self._guide else None
        if target is not None and first <= target < self._lines.stop:
            at_target = list(self._reworded(check, cursor, target, is_pinned=True))
            yield from at_target
            if any(choice.rewording and choice.rewording.is_alike for choice in at_target):
                return
        slots = slots_of(check, cursor.values, output)
        words = [*check.words, *BARE_WORD.findall(b" ".join(s.text or b"" for s in slots if s.atom.block))]
        stop = output.line_of(exact.start) if exact and check.kind is not DirectiveKind.DAG else self._lines.stop
        taken = {output.line_of(found.start) for found in cursor.group}
        ranked = []
        for line in output.lines_sharing_words(words, range(first, stop)):
            if line != target and line not in taken and not (self._guide and self._guide.is_unchanged(line)):
                ranked.append((least_cost(slots, output.lines[line]), line))
        ranked.sort()
        for cost, line in ranked[:_CANDIDATES]:
            if cost <= (OTHER_WORD if exact else ranked[0][0] + OTHER_WORD):
                yield from self._reworded(check, cursor, line, is_pinned=False, is_needed=not exact)

    def _reworded(
        self, check: HandCheck, cursor: Cursor, line: int, *, is_pinned: bool, is_needed: bool = True
    ) -> Iterator[_Choice]:
        """`is_pinned` says that the line is known to be the check's, however much it has changed."""
        rewording = self._rewording(check, cursor, line, is_pinned, is_needed)
        if not rewording or not (is_pinned or rewording.is_alike):
            return
        found = self._walk.first_match(check, rewording.pattern, cursor, self._stretch.end)
        if found and self._output.line_of(found.start) != line and rewording.doubt:
            found = self._output.find_on_line(check, rewording.pattern, cursor.values, line)
        if not found or self._output.line_of(found.start) != line:
            return
        cost = _REWORD + rewording.fit.cost
        if self._guide and line == self._guide.target(check):
            cost = min(cost // 2, _DELETE - 2)
        elif self._guide:
            cost += _OFF_TARGET
        elif is_pinned and rewording.is_alike:
            cost = min(cost, _MOST_FOR_REWORDING)
        yield _Choice(cost, found, rewording)

    def _rewording(
        self, check: HandCheck, cursor: Cursor, line: int, is_pinned: bool, is_needed: bool
    ) -> Rewording | None:
        output = self._output
        start = output.start_of(line)
        if output.line_of(cursor.at) == line:
            start = cursor.at
        text = output.text[start : min(output.end_of(line), self._stretch.end)]
        slots = slots_of(check, cursor.values, output)
        key = (text, is_pinned, is_needed, *(slot.text for slot in slots if slot.atom.block))
        if key not in self._rewordings:
            size = len(check.words) + len(check.pattern.blocks)
            most_cost = 25 + OTHER_WORD * size // (1 if is_pinned else 2) if is_needed else 15
            if self._guide and is_pinned:
                most_cost += 40
            is_whole = check.pattern.edges is not None
            freedom = Freedom(most_cost, is_whole, self._guide is not None, output.ignores_case)
            if self._guide:
                slots = self._guide.with_old_matches(check, slots)
                starts_line, ends_line = self._guide.reaches_the_edges(check)
                freedom = freedom._replace(starts_line=starts_line, ends_line=ends_line)
            rewording = reword(check, slots, cursor.values, text, freedom) if text.strip() else None
            self._rewordings[key] = rewording if rewording and rewording.fit.cost else None
        return self._rewordings[key]

    def _move(self, check: HandCheck, state: _State) -> _Choice | None:
        """The check at a line out of order, which no check before it has taken."""
        if check.kind in (DirectiveKind.LABEL, DirectiveKind.EMPTY):
            return None
        cursor, output = state.cursor, self._output
        cost = _MOVE_IN_RUN if check.is_follower else _MOVE
        taken = _recent_matches(state.trail)
        target = self._guide.target(check) if self._guide else None
        if target is not None and target in self._lines:
            found, rewording = output.find_on_line(check, check.pattern, cursor.values, target), None
            if not found:
                at_its_line = Cursor(output.start_of(target), cursor.values)
                for choice in self._reworded(check, at_its_line, target, is_pinned=True):
                    found, rewording, cost = choice.found, choice.rewording, cost + choice.cost
            if found and not _overlaps(found, taken) and (not rewording or rewording.is_alike):
                return _Choice(cost, found, rewording, True)
        found = self._nearest_free_match(check, cursor.values, cursor.at, taken)
        if not found:
            return None
        if check.is_follower:
            cost = self._cost_of_moving_in_run(check, state, found)
        return _Choice(cost + self._cost_of_straying(check, cursor, found), found, None, True)

    def _cost_of_moving_in_run(self, check: HandCheck, state: _State, found: Found) -> int:
        """A move ahead is cheap only if the rest of the run has checks for the lines that it passes."""
        passed = self._output.line_of(found.start) - self._output.line_of(state.cursor.at) - 1
        if passed <= self._rest_of_run[check]:
            return _MOVE_IN_RUN
        return _MOVE_IN_RUN + _cost_of_new_lines(passed - self._rest_of_run[check])

    def _nearest_free_match(self, check: HandCheck, values: Values, near: int, taken: Sequence[Found]) -> Found | None:
        output, reach = self._output, _FARTHEST_MOVE_IN_RUN if check.is_follower else _FARTHEST_MOVE
        here = output.line_of(near)
        at = max(self._stretch.start, output.start_of(here - reach))
        end = min(self._stretch.end, output.end_of(here + reach))
        best = None
        while found := output.find(check, check.pattern, values, at, end):
            if not _overlaps(found, taken):
                if best is None or abs(found.start - near) < abs(best.start - near):
                    best = found
                if found.start >= near:
                    break
            at = max(found.end, output.start_of(output.line_of(found.start) + 1), at + 1)
        return best

    def _with_moves_settled(self, placements: list[Placement]) -> list[Placement]:
        """A check that was passed over may have had its eye on a line that a later check took."""
        taken = [each.found for each in placements if each.found and not each.has_moved]
        for index, placement in enumerate(placements):
            if not placement.has_moved or not placement.found:
                continue
            if _overlaps(placement.found, taken):
                check, values = placement.check, placement.values_before
                found = None if self._guide else self._nearest_free_match(check, values, placement.searched_from, taken)
                placement = placements[index] = placement._replace(found=found, rewording=None, has_moved=bool(found))
            if placement.found:
                taken.append(placement.found)
        return placements

    def _cost_of_straying(self, check: HandCheck, cursor: Cursor, found: Found) -> int:
        if not self._guide:
            return 0
        target, line = self._guide.target(check), self._output.line_of(found.start)
        if line == target:
            return 0
        if target is None:
            return _STRAY if self._guide.is_unchanged(line) else 1
        if self._output.find_on_line(check, check.pattern, cursor.values, target):
            return _STRAY // 2
        return _STRAY_TO_OLD_LINE if self._guide.is_unchanged(line) else _STRAY

    def _cost_of_losing(self, check: HandCheck) -> int:
        if check.kind not in (DirectiveKind.NEXT, DirectiveKind.EMPTY):
            return _LOSE // 2 if self._guide and self._guide.target(check) is None else _LOSE
        return _DELETE // 3 if self._guide and self._guide.target(check) is None else _DELETE


def _cost_of_new_lines(count: int) -> int:
    return _FIRST_NEW_LINE + _NEW_LINE * (count - 1) if count else 0


def _cheapest(states: list[_State]) -> list[_State]:
    """Of the states from which the rest would go alike, only the cheapest is kept."""
    states.sort(key=lambda state: state.cost)
    kept: dict[object, _State] = {}
    for state in states:
        if state.cost > states[0].cost + _BEAM_COST:
            break
        at, values, group = state.cursor
        spans = frozenset(found[:2] for found in group)
        key = (at, state.is_adrift, spans, frozenset(values.strings.items()), frozenset(values.numbers.items()))
        if key in kept:
            kept[key] = _merged(kept[key], state)
        elif len(kept) < _BEAM_STATES:
            kept[key] = state
    return list(kept.values())


def _merged(best: _State, other: _State) -> _State:
    if best.rival is None and other.cost < best.cost + _MARGIN:
        return best._replace(rival=other.trail if other.edits != best.edits else other.rival)
    return best


def _placements(trail: _Trail) -> list[Placement]:
    placements = []
    while trail:
        placement, trail = trail
        placements.append(placement)
    return placements[::-1]


def _first_difference(placements: Sequence[Placement], rivals: Sequence[Placement]) -> Placement | None:
    for ours, theirs in zip(placements, rivals, strict=False):
        if _text_after(ours) != _text_after(theirs):
            return theirs
    return None


def _text_after(placement: Placement) -> Sequence[bytes] | None:
    if not placement.found:
        return None
    return (placement.rewording or placement.check).pattern.pieces


def _recent_matches(trail: _Trail) -> list[Found]:
    matches: list[Found] = []
    while trail and len(matches) < _FARTHEST_MOVE:
        placement, trail = trail
        if placement.found:
            matches.append(placement.found)
    return matches


def _overlaps(found: Found, others: Sequence[Found]) -> bool:
    return any(other.start < found.end and found.start < other.end for other in others)


def _without(values: Values, names: Sequence[bytes]) -> Values:
    strings = {name: value for name, value in values.strings.items() if name not in names}
    return Values(strings, {name: value for name, value in values.numbers.items() if name not in names})
