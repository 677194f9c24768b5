"""Takes the hand-written checks out of a new text, and finds where each would stand if it stayed beside."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from litcheck_harness.causes.diff import hunks
from litcheck_harness.reading.checks import CheckLine
from litcheck_update.edits.code import Text, gaps
from litcheck_update.generators.candidate import Candidate
from litcheck_update.keeping.authorship import BlockKey, Blocks, new_blocks, old_blocks, stale_blocks, wording
from litcheck_update.keeping.tightening import first_of_body, respelt, with_anchors


class Place(NamedTuple):
    position: int
    """In the base: the line before which the check goes."""
    prefix: str


@dataclass(frozen=True)
class OldCheck:
    at: int
    """Its line in the old text, from 0."""
    check: CheckLine
    line: str
    """Without any code before it."""
    usual: int
    """The position in the base that has the same code and comments around it."""
    places: tuple[Place, ...]
    """More than one where it stands within a block that has become several."""
    group: int | None = None
    """Set if the generator could have written it, to the first line of its group.

    It then stays only if its group passes where nothing is checked.
    """
    supplants: bool = False
    """Whether it is a stricter form of the new check at its place, and stands in its stead."""


class Homes:
    """The `base` is the candidate with nothing but code, filler, new checks and the checks that must not be touched."""

    def __init__(
        self,
        candidate: Candidate,
        old: Text,
        new: Text,
        *,
        is_generated: bool,
        demoted: Collection[str | None] = (),
        patched: Collection[str | None] = (),
        failing: Collection[int] = (),
        loosened: bool = False,
    ) -> None:
        """The blocks of `demoted` functions are hand-written. In `patched` ones, hand-written lines replace others."""
        self.candidate, self.old, self._new = candidate, old, new
        self.is_generated, self._patched = is_generated, patched
        runs = [*candidate.task.runs, *candidate.task.others]
        self._mates = {
            p: {q for run in runs if p in run.prefixes for q in run.prefixes} for p in candidate.task.all_prefixes
        }
        self._gaps = list(gaps(old, new))
        self.left_alone = dict(self._left_alone())
        fresh = new_blocks(candidate, new)
        blocks = old_blocks(candidate, old, new, fresh, self.left_alone) if is_generated else {}
        blocks |= stale_blocks(candidate, old, new, fresh, set(failing) - self.left_alone.keys()) if failing else {}
        self.old_blocks = {key: lines for key, lines in blocks.items() if key.subject not in demoted}
        self._block_of = {at: key for key, lines in self.old_blocks.items() for at in lines}
        self._lifted = {at: there for at, there in self.left_alone.items() if self._is_movable(at)}
        lifted = set(self._lifted.values())
        kept = [at for at in range(len(new.lines)) if at not in lifted or at in new.code]
        self._kept = kept
        self.base = [new.code[at] if at in lifted else new.lines[at] for at in kept]
        self.new_checks = {self.position(at): new.checks[at] for at in new.checks if at not in lifted}
        self.new_blocks: Blocks = {key: list(map(self.position, lines)) for key, lines in fresh.items()}
        self.bindings: dict[int, int] = {}
        """The new checks that are a `-NEXT` only because that old line was."""
        self._keep_tight(candidate.task.source.keeps_note and not loosened)
        self.hand_written = [
            at for at in old.checks if at not in self._block_of and (at in self._lifted or at not in self.left_alone)
        ]

    def position(self, line_of_draft: int) -> int:
        return bisect_left(self._kept, line_of_draft)

    @cached_property
    def unprecedented(self) -> set[int]:
        """The lines of the base that check what no generated block did before."""
        had = {BlockKey(subject, mate) for subject, prefix in self.old_blocks for mate in self._mates[prefix]}
        return {*self._replaced(), *(at for key, lines in self.new_blocks.items() if key not in had for at in lines)}

    @cached_property
    def old_numbers(self) -> list[int]:
        """For each line of the base, what `@LINE` would be if the code above it had not moved."""
        numbers = [gap.old.start + 1 + offset for gap in self._gaps for offset in range(len(gap.new) + 1)]
        return [numbers[at] for at in self._kept]

    def subject_near(self, at: int) -> str | None:
        return next((self._block_of[line].subject for line in self._neighbours(at) if line is not None), None)

    def old_checks(self) -> list[OldCheck]:
        found = []
        for at in self.hand_written:
            line = self._new.check_alone(self._lifted[at]) if at in self._lifted else self.old.check_alone(at)
            places = tuple(self._places(at, usual := self._usual(at)))
            found.append(OldCheck(at, self.old.checks[at], line, usual, places))
        return found

    def binding(self, check: OldCheck, position: int) -> OldCheck:
        """What stays of an old `-NEXT` whose line a plain new check spells out."""
        plain = self.new_checks[position]
        bound = plain._replace(suffix="NEXT")
        line = respelt(self.base[position], plain, bound)
        return OldCheck(check.at, bound, line, position, (Place(position, bound.prefix),), supplants=True)

    def doubtful_checks(self) -> Iterator[list[OldCheck]]:
        """Runs of checks in the generator's form that the new blocks lack. One may yet have been added by hand.

        Its places are alternatives: below the lines that came in its stead, or above them.
        """
        filtered = bool(self.candidate.generator.options.filters)
        for key, lines in self.old_blocks.items():
            successor = next(iter(self._successors(key)), None)
            for gone, come in self._hunks(key, successor):
                group = []
                for at in lines[gone.start : gone.stop]:
                    check, usual = self.old.checks[at], self._usual(at)
                    ends = [self._position_in(successor, end) for end in (come.stop, come.start)] if successor else []
                    places = tuple(Place(position, key.prefix) for position in dict.fromkeys(ends or [usual]))
                    group.append(
                        OldCheck(at, check, self.old.lines[at], usual, places, (at if successor else lines[0]) + 1)
                    )
                if not successor:
                    yield group
                else:
                    yield from ([each] for each in group if not (filtered and each.check.suffix))

    def _replaced(self) -> Iterator[int]:
        """The new lines that have come where a block has hand-written ones, beyond those for its stale lines."""
        patches = defaultdict(list)
        for at in self.hand_written if self._patched else ():
            patches[self.subject_near(at)].append(at)
        for key, lines in self.old_blocks.items():
            for successor in self._successors(key) if key.subject in self._patched else ():
                breaks = {bisect_left(lines, at) for at in patches[key.subject]}
                for gone, come in self._hunks(key, successor):
                    if not breaks.isdisjoint(range(gone.start, gone.stop + 1)):
                        yield from self.new_blocks[successor][come.start + len(gone) : come.stop]

    def _keep_tight(self, keeps_bindings: bool) -> None:
        """Where the first line below a label was made a `-NEXT`, so is whatever comes there now."""
        for key, lines in self.old_blocks.items():
            old = [self.old.checks[at] for at in lines]
            for places in map(self.new_blocks.__getitem__, self._successors(key)):
                new = with_anchors(old, [self.new_checks[at] for at in places])
                was, now = first_of_body(old) if keeps_bindings else None, first_of_body(new)
                if was is not None and now is not None and (old[was].suffix, new[now].suffix) == ("NEXT", ""):
                    new[now], self.bindings[places[now]] = new[now]._replace(suffix="NEXT"), lines[was]
                for at, tight in zip(places, new, strict=True):
                    self.base[at], self.new_checks[at] = respelt(self.base[at], self.new_checks[at], tight), tight

    def _left_alone(self) -> Iterator[tuple[int, int]]:
        """The checks that the candidate has from the old text: their lines there and here."""
        old, new = self.old, self._new
        for gap in self._gaps:
            candidates = (at for at in range(gap.old.start, gap.old.stop + 1) if at in old.checks)
            for there in range(gap.new.start, gap.new.stop + 1):
                if there in new.checks and there not in self.candidate.inserted:
                    at = next((at for at in candidates if old.checks[at] == new.checks[there]), None)
                    yield from [] if at is None else [(at, there)]

    def _is_movable(self, at: int) -> bool:
        task = self.candidate.task
        is_enabled = task.source.options_at[
            min(bisect_left(task.source.numbers, at + 1), len(task.source.lines) - 1)
        ].enabled
        return is_enabled and self.old.checks[at].prefix in task.prefixes

    def _usual(self, at: int) -> int:
        if at in self._lifted:
            return self.position(self._lifted[at]) + (at in self.old.code)
        return self._usual_positions[at]

    @cached_property
    def _usual_positions(self) -> dict[int, int]:
        """In its gap, a check stays after as many of the other lines as before, or else of the lines of filler."""
        by_hand, generated = set(self.hand_written), {at for lines in self.new_blocks.values() for at in lines}
        positions = {}
        for gap in self._gaps:
            room = range(self.position(gap.new.start), self.position(gap.new.stop))
            is_alike = sum(at not in by_hand for at in gap.old) == len(room) and bool(self.old_blocks)
            stops = [room.start, *(at + 1 for at in room if is_alike or at not in generated)]
            passed = 0
            for at in gap.old:
                positions[at] = stops[min(passed, len(stops) - 1)]
                passed += at not in by_hand and (is_alike or at not in self._block_of)
            positions[gap.old.stop] = room.stop + 1
        return positions

    def _places(self, at: int, usual: int) -> Iterator[Place]:
        prefix = self.old.checks[at].prefix
        before, after = self._neighbours(at)
        if before is not None and after is not None and (key := self._block_of[before]) == self._block_of[after]:
            successors = [other for other in self._successors(key) if other.prefix in self._mates[prefix]]
            for other in successors:
                position = self._position_in(other, self._image(key, other, bisect_left(self.old_blocks[key], at)))
                yield Place(position, other.prefix if len(successors) > 1 and prefix == key.prefix else prefix)
            if successors:
                return
        above, below = ([] if line is None else self._successors(self._block_of[line]) for line in (before, after))
        first = max((self.new_blocks[key][-1] + 1 for key in above), default=0)
        last = min((self.new_blocks[key][0] for key in below), default=len(self.base))
        yield Place(max(first, min(usual, last)), prefix)

    def _neighbours(self, at: int) -> tuple[int | None, int | None]:
        """The generated checks before and after a line, of those that some command matches together with it."""
        lines = self._generated_beside[self.old.checks[at].prefix]
        index = bisect_left(lines, at)
        return lines[index - 1] if index else None, lines[index] if index < len(lines) else None

    @cached_property
    def _generated_beside(self) -> dict[str, list[int]]:
        lines = sorted(self._block_of)
        return {p: [at for at in lines if self._block_of[at].prefix in mates] for p, mates in self._mates.items()}

    def _successors(self, key: BlockKey) -> list[BlockKey]:
        if key in self.new_blocks:
            return [key]
        others = (BlockKey(key.subject, prefix) for prefix in sorted(self._mates[key.prefix]))
        return [other for other in others if other in self.new_blocks]

    def _hunks(self, key: BlockKey, successor: BlockKey | None) -> Sequence[tuple[range, range]]:
        before = [wording(self.old.checks[at]) for at in self.old_blocks[key]]
        return hunks(before, [wording(self.new_checks[at]) for at in self.new_blocks[successor]] if successor else [])

    def _image(self, key: BlockKey, successor: BlockKey, count: int) -> int:
        """How many lines of the new block come before the place that had so many of the old block before it."""
        shift = 0
        for gone, come in self._hunks(key, successor):
            if count <= gone.start:
                break
            if count < gone.stop:
                return come.start + min(count - gone.start, len(come))
            shift = come.stop - gone.stop
        return count + shift

    def _position_in(self, key: BlockKey, count: int) -> int:
        lines = self.new_blocks[key]
        return lines[count - 1] + 1 if count else lines[0]
