"""Lines up the old text with a candidate, by code and by generated checks, to find where each old check belongs.

The `base` is the candidate without any old check that may move. A position is the line of the base, from 0, before
which a check goes.
"""

from bisect import bisect_left
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from litcheck_harness.causes.diff import Hunk, hunks
from litcheck_update.generators.candidate import Candidate
from litcheck_update.merge.classify import BlockKey, Blocks, blocks_in, classify
from litcheck_update.testfile.code import ParsedTest, code_gaps, wording


class Anchor(NamedTuple):
    position: int
    prefix: str


class Alignment:
    def __init__(self, candidate: Candidate, old: ParsedTest) -> None:
        self.candidate, self.old = candidate, old
        task = candidate.task
        new = self._new = ParsedTest(candidate.without_trailer, task.all_prefixes, task.source.leader)
        self._gaps = list(code_gaps(old, new))
        untouched = dict(self._untouched_checks())
        self._lifted = {at: there for at, there in untouched.items() if self._may_move(at)}
        """Old checks that the candidate still has, and that are taken out of the base: their lines there and here."""
        lifted = set(self._lifted.values())
        self._in_base = [at for at in range(len(new.lines)) if at not in lifted or at in new.code]
        self.base = [new.code[at] if at in lifted else new.lines[at] for at in self._in_base]
        self.base_checks = {self._position(at): new.checks[at] for at in new.checks if at not in lifted}

        written = blocks_in(candidate, new, candidate.inserted)
        replaced = {at for at, check in old.checks.items() if at not in untouched and check.prefix in task.prefixes}
        self.new_blocks: Blocks = {key: list(map(self._position, lines)) for key, lines in written.items()}
        self.old_blocks = classify(candidate, old, blocks_in(candidate, old, replaced), new, written)
        self._block_of = {at: key for key, lines in self.old_blocks.items() for at in lines}
        self.hand_written = [
            at for at in old.checks if at in self._lifted or (at not in untouched and at not in self._block_of)
        ]
        self._hunks: dict[tuple[BlockKey, BlockKey], list[Hunk]] = {}

    @property
    def has_new_blocks(self) -> bool:
        """Whether some block succeeds no old one."""
        return not {new for old in self.old_blocks for new in self.successors(old)}.issuperset(self.new_blocks)

    def line_of(self, at: int) -> str:
        """An old check, without any code before it."""
        if at in self._lifted:
            return self._new.check_alone(self._lifted[at])
        return self.old.check_alone(at)

    def home(self, at: int) -> int:
        """The position that has the same code and comments around it as that old check had."""
        if at in self._lifted:
            return self._position(self._lifted[at]) + (at in self.old.code)
        return self._homes[at]

    def anchors(self, at: int) -> list[Anchor]:
        """Between the successors of the generated checks around it. Several, if its block has become several."""
        prefix = self.old.checks[at].prefix
        above, below = self._blocks_around(at)
        if above and above == below:
            successors = [key for key in self.successors(above) if key.prefix in self.read_with[prefix]]
            is_split = len(successors) > 1 and prefix == above.prefix
            count = bisect_left(self.old_blocks[above], at)
            anchors = []
            for key in successors:
                position = self.position_in(key, self._count_in(above, key, count))
                anchors.append(Anchor(position, key.prefix if is_split else prefix))
            if anchors:
                return anchors
        first, last = self._between(above, below)
        return [Anchor(max(first, min(self.home(at), last)), prefix)]

    def range_of_not(self, at: int) -> tuple[int, int] | None:
        """The first and last position, if it lay between two generated blocks with no other match between them."""
        above, below = self._blocks_around(at)
        if above == below or any(key and not self.successors(key) for key in (above, below)):
            return None
        start = self.old_blocks[above][-1] if above else 0
        end = self.old_blocks[below][0] if below else len(self.old.lines)
        prefixes = self.read_with[self.old.checks[at].prefix]
        for line in range(start + 1, end):
            check = self.old.checks.get(line)
            if check and check.prefix in prefixes and check.suffix != "NOT":
                return None
        return self._between(above, below)

    def successors(self, key: BlockKey | None) -> list[BlockKey]:
        """The new blocks that take the place of an old one."""
        if key is None:
            return []
        if key in self.new_blocks:
            return [key]
        others = [BlockKey(key.function, prefix) for prefix in sorted(self.read_with[key.prefix])]
        return [other for other in others if other in self.new_blocks]

    def hunks(self, key: BlockKey, successor: BlockKey) -> list[Hunk]:
        """They count the lines of the two blocks."""
        if (key, successor) not in self._hunks:
            before = [wording(self.old.checks[at].text) for at in self.old_blocks[key]]
            after = [wording(self.base_checks[at].text) for at in self.new_blocks[successor]]
            self._hunks[key, successor] = hunks(before, after)
        return self._hunks[key, successor]

    def with_other_suffix(self, key: BlockKey, successor: BlockKey) -> Iterator[int]:
        """The old checks whose text the new block has, but as another directive."""
        hunks, old, new = self.hunks(key, successor), self.old_blocks[key], self.new_blocks[successor]
        gone = {old[index] for hunk in hunks for index in hunk.gone}
        come = {new[index] for hunk in hunks for index in hunk.come}
        for was, now in zip(sorted(set(old) - gone), sorted(set(new) - come), strict=True):
            if self.old.checks[was].suffix != self.base_checks[now].suffix:
                yield was

    def position_in(self, key: BlockKey, count: int) -> int:
        """After so many lines of a new block."""
        lines = self.new_blocks[key]
        return lines[count - 1] + 1 if count else lines[0]

    def _between(self, above: BlockKey | None, below: BlockKey | None) -> tuple[int, int]:
        first = max((self.new_blocks[key][-1] + 1 for key in self.successors(above)), default=0)
        last = min((self.new_blocks[key][0] for key in self.successors(below)), default=len(self.base))
        return first, last

    def _count_in(self, key: BlockKey, successor: BlockKey, count: int) -> int:
        """How many lines of the new block come before the place that had so many of the old block before it."""
        shift = 0
        for gone, come in self.hunks(key, successor):
            if count <= gone.start:
                break
            if count < gone.stop:
                return come.start + min(count - gone.start, len(come))
            shift = come.stop - gone.stop
        return count + shift

    def _position(self, line_of_candidate: int) -> int:
        return bisect_left(self._in_base, line_of_candidate)

    def _untouched_checks(self) -> Iterator[tuple[int, int]]:
        old, new = self.old, self._new
        for gap in self._gaps:
            remaining = (at for at in range(gap.old.start, gap.old.stop + 1) if at in old.checks)
            for there in range(gap.new.start, gap.new.stop + 1):
                if there in new.checks and there not in self.candidate.inserted:
                    at = next((at for at in remaining if old.checks[at] == new.checks[there]), None)
                    if at is not None:
                        yield at, there

    def _may_move(self, at: int) -> bool:
        task, source = self.candidate.task, self.candidate.task.source
        if self.old.checks[at].prefix not in task.prefixes:
            return False
        if source.options.function and not task.kind.is_about(self._function_of.get(at), source.options.function):
            return False
        index = min(bisect_left(source.numbers, at + 1), len(source.lines) - 1)
        return source.options_at[index].enabled

    def _blocks_around(self, at: int) -> tuple[BlockKey | None, BlockKey | None]:
        """Those of the generated checks above and below a line that some command reads together with it."""
        lines = self._generated_beside[self.old.checks[at].prefix]
        index = bisect_left(lines, at)
        above = self._block_of[lines[index - 1]] if index else None
        below = self._block_of[lines[index]] if index < len(lines) else None
        return above, below

    @cached_property
    def _function_of(self) -> dict[int, str | None]:
        blocks = blocks_in(self.candidate, self.old, self.old.checks)
        return {at: key.function for key, lines in blocks.items() for at in lines}

    @cached_property
    def _homes(self) -> dict[int, int]:
        """Between two lines of code, a check stays below as many other lines as before, or else of bare comments."""
        hand_written = set(self.hand_written)
        generated = {at for lines in self.new_blocks.values() for at in lines}
        homes = {}
        for gap in self._gaps:
            room = range(self._position(gap.new.start), self._position(gap.new.stop))
            others = [at for at in gap.old if at not in hand_written]
            has_same_size = len(others) == len(room) and bool(self.old_blocks)
            stops = [room.start, *(at + 1 for at in room if has_same_size or at not in generated)]
            passed = 0
            for at in gap.old:
                homes[at] = stops[min(passed, len(stops) - 1)]
                if at not in hand_written and (has_same_size or at not in self._block_of):
                    passed += 1
            homes[gap.old.stop] = room.stop + 1
        return homes

    @cached_property
    def read_with(self) -> dict[str, set[str]]:
        """For each prefix, those that share a command with it."""
        task = self.candidate.task
        found: dict[str, set[str]] = {prefix: set() for prefix in task.all_prefixes}
        for run in (*task.runs, *task.others):
            for prefix in run.prefixes:
                found[prefix].update(run.prefixes)
        return found

    @cached_property
    def _generated_beside(self) -> dict[str, list[int]]:
        lines = sorted(self._block_of)
        found = {}
        for prefix, others in self.read_with.items():
            found[prefix] = [at for at in lines if self._block_of[at].prefix in others]
        return found
