"""What the old compiler's output says of each check: the line that it was about, and what became of that line."""

from collections.abc import Sequence

from litcheck_harness.mending.checks import HandCheck, HandChecks
from litcheck_harness.mending.counterparts import counterparts
from litcheck_harness.mending.fitting import Freedom, PlacedAtom, fit
from litcheck_harness.mending.output import ToolOutput
from litcheck_harness.mending.placement import Placement, Walk
from litcheck_harness.mending.rewording import slots_of
from litcheck_harness.mending.words import without_serial_numbers


class Guide:
    def __init__(self, checks: HandChecks, old: ToolOutput, new: ToolOutput) -> None:
        self._old = old
        self._placements: dict[HandCheck, Placement] = {}
        walk, values = Walk(checks, old), checks.values
        for stretch in walk.stretches():
            if walked := walk.through(stretch, walk.enter(stretch, values)):
                values = walked[1].values
                self._placements.update((each.check, each) for each in [stretch.label, *walked[0]] if each)
        self._became = counterparts(old.lines, new.lines)
        self._unchanged = {
            now
            for was, now in self._became.items()
            if without_serial_numbers(old.lines[was]) == without_serial_numbers(new.lines[now])
        }

    def reaches_the_edges(self, check: HandCheck) -> tuple[bool, bool]:
        """Whether its old match began with its line, and whether it ended with it."""
        placement, old = self._placements.get(check), self._old
        if not placement or not placement.found:
            return False, False
        start, end, _ = placement.found
        before = old.text[old.start_of(old.line_of(start)) : start]
        after = old.text[end : old.end_of(old.line_of(end))]
        return not before.strip(), not after.strip()

    def target(self, check: HandCheck) -> int | None:
        """The line of the new output that the check is about. None if that line is gone."""
        line = self._old_number(check)
        return None if line is None else self._became.get(line)

    def is_unchanged(self, line: int) -> bool:
        """Whether the old output had this line of the new one, but for the numbers of values and registers."""
        return line in self._unchanged

    def with_old_matches(self, check: HandCheck, slots: Sequence[PlacedAtom]) -> tuple[PlacedAtom, ...]:
        """The slots, each with what its regex matched in the old output."""
        placement = self._placements.get(check)
        if not placement or not placement.found:
            return tuple(slots)
        matched = self._old.text[placement.found.start : placement.found.end].partition(b"\n")[0]
        old_slots = slots_of(check, placement.values_before, self._old)
        exact = fit(old_slots, matched, Freedom(0, whole_line=True, ignores_case=self._old.ignores_case))
        if not exact:
            return tuple(slots)
        return tuple(slot._replace(was=piece.text) for slot, piece in zip(slots, exact.pieces, strict=True))

    def _old_number(self, check: HandCheck) -> int | None:
        placement = self._placements.get(check)
        return self._old.line_of(placement.found.start) if placement and placement.found else None
