"""Makes one text of a candidate's new checks and the old checks that must stay."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from litcheck_harness.reading.checks import CheckLine
from litcheck_update.generators.candidate import Candidate
from litcheck_update.merge.anchors import Alignment, Anchor
from litcheck_update.merge.conversion import Conversion
from litcheck_update.merge.tightening import respelt, tightened
from litcheck_update.running.matching import CheckTrace
from litcheck_update.running.result import RunResult
from litcheck_update.testfile.code import LINE_END, ParsedTest, with_old_code, wording
from litcheck_update.testfile.trailer import listed_prefix
from litcheck_update.validate.proposal import Permissions


class _KeptCheck(NamedTuple):
    at: int
    """Its line in the old text, from 0."""
    line: str
    anchor: Anchor
    must_stay: bool
    """Otherwise it is left out if it fails here, and the validator says whether that is a loss."""


class _Woven(NamedTuple):
    lines: list[str]
    origins: dict[int, _KeptCheck | int]
    """For each line that is not the candidate's: the old check, or the position of the new one that was tightened."""


def merge(
    candidate: Candidate,
    old: RunResult,
    with_output: Callable[[Sequence[str]], RunResult],
    permissions: Permissions,
    *,
    was_generated: bool,
) -> Sequence[str]:
    """`with_output` gives any text of the test together with the output to match it against."""
    if candidate.lines == old.lines:
        return old.lines
    source, prefixes = candidate.task.source, candidate.task.all_prefixes
    parsed = ParsedTest(old.lines, prefixes, source.leader)
    lines = _Merge(Alignment(candidate, parsed), old, with_output, permissions, was_generated).lines()
    if permissions.rearranges:
        return lines
    return with_old_code(source.path, parsed, ParsedTest(lines, prefixes, source.leader))


class _Merge:
    def __init__(
        self,
        alignment: Alignment,
        old: RunResult,
        with_output: Callable[[Sequence[str]], RunResult],
        permissions: Permissions,
        was_generated: bool,
    ) -> None:
        self._alignment, self._old, self._with_output = alignment, old, with_output
        self._permissions, self._was_generated = permissions, was_generated
        self._candidate, self._old_checks = alignment.candidate, alignment.old.checks
        self._kept: list[_KeptCheck] = []
        self._stricter: dict[int, CheckLine] = {}
        """The new checks that take over a demand of an old one, by their positions."""
        prefixes = self._candidate.task.prefixes
        self._commands = [
            command
            for command in old.commands
            if not command.call.negated and not prefixes.isdisjoint(command.run.prefixes)
        ]

    def lines(self) -> list[str]:
        if self._was_generated:
            self._tighten_blocks()
        if not (self._was_generated and self._keep_all_at_their_anchors()):
            for at in self._alignment.hand_written:
                self._keep_hand_written(at)
        # With other flags the generator may be meant to check less.
        if not (self._was_generated and self._permissions.new_flags and not self._candidate.task.source.keeps_note):
            for at, anchors in self._vanishing_checks():
                self._keep_if_it_holds(at, anchors)
        # First go the checks that fail. If that is not enough, so do those that may make a neighbour fail.
        self._leave_out(with_neighbours=False)
        self._leave_out(with_neighbours=True)
        return self._with_trailer(self._weave())

    # Which old checks stay, and where.

    def _tighten_blocks(self) -> None:
        alignment, same_flags = self._alignment, self._candidate.task.source.keeps_note
        for key, lines in alignment.old_blocks.items():
            old = [self._old_checks[at] for at in lines]
            for successor in alignment.successors(key):
                positions = alignment.new_blocks[successor]
                new = [alignment.base_checks[position] for position in positions]
                for position, check in zip(positions, tightened(old, new, same_flags=same_flags), strict=True):
                    if check != alignment.base_checks[position]:
                        self._stricter[position] = check

    def _keep_all_at_their_anchors(self) -> bool:
        """The usual case. False, with none kept, if one fails there or a function gets its first generated checks."""
        alignment = self._alignment
        if not alignment.hand_written or alignment.has_new_blocks:
            return False
        for at in alignment.hand_written:
            self._kept += [_KeptCheck(at, self._spelt(at, each), each, False) for each in alignment.anchors(at)]
        if any(trace.failures for trace in self._traces(self._weave())):
            self._kept = []
        return bool(self._kept)

    def _keep_hand_written(self, at: int) -> None:
        conversion, check, anchors = self._conversion, self._old_checks[at], self._alignment.anchors(at)
        home = Anchor(anchors[0].position, check.prefix)
        if check.suffix == "NOT" and conversion.has_passed(at):
            self._keep(at, conversion.anchors_of_not(at, home) or anchors)
            self._anchor(at)
        elif check.suffix == "NOT" and (span := self._alignment.range_of_not(at)):
            self._keep(at, conversion.anchors_between(*span, home) or anchors, must_stay=True)
        elif not conversion.has_passed(at):
            if conversion.has_failed(at) or not self._is_replaced_by_twin(at, anchors):
                self._keep(at, anchors, must_stay=True)
        elif not conversion.is_certain(at) and all(conversion.may_match_at(check.text, each) for each in anchors):
            self._keep(at, anchors, must_stay=True)
        elif self._was_generated and (free := conversion.anchors_of_match(at, home)):
            self._keep(at, free)
        else:
            self._convert(at, home)

    def _is_replaced_by_twin(self, at: int, anchors: Sequence[Anchor]) -> bool:
        """For a `-NEXT` that was not reached. It may be a generated one that hangs on a hand-written check."""
        check = self._old_checks[at]
        if check.suffix != "NEXT" or any(self._conversion.may_match_at(check.text, anchor) for anchor in anchors):
            return False
        return wording(check.text) in self._new_wordings

    @cached_property
    def _new_wordings(self) -> set[str]:
        return {wording(check.text) for check in self._alignment.base_checks.values()}

    def _vanishing_checks(self) -> Iterator[tuple[int, list[Anchor]]]:
        """Those in the generator's form that the new blocks lack. Someone may yet have added one by hand.

        Each comes with the places where it might stand: below the lines that came in its stead, or above them.
        """
        alignment = self._alignment
        for key, lines in alignment.old_blocks.items():
            successors = alignment.successors(key)
            if not successors or not self._was_generated:
                yield from ((at, []) for at in lines)
                continue
            going: dict[int, list[Anchor]] = {}
            for successor in successors:
                for gone, come in alignment.hunks(key, successor):
                    ends = [alignment.position_in(successor, count) for count in (come.stop, come.start)]
                    for at in lines[gone.start : gone.stop]:
                        going.setdefault(at, [Anchor(position, key.prefix) for position in ends])
                for at in alignment.with_other_suffix(key, successor):
                    going.setdefault(at, [])
            yield from going.items()

    def _keep_if_it_holds(self, at: int, anchors: Sequence[Anchor]) -> None:
        conversion, check = self._conversion, self._old_checks[at]
        if conversion.has_passed(at):
            self._convert(at, anchors[0] if anchors else Anchor(self._alignment.home(at), check.prefix))
        elif not conversion.has_failed(at) and not (check.suffix and self._candidate.generator.options.filters):
            self._keep(at, [anchor for anchor in anchors if conversion.may_match_at(check.text, anchor)][:1])

    def _convert(self, at: int, home: Anchor) -> None:
        """For a check that passed."""
        conversion = self._conversion
        if conversion.is_subsumed(at):
            return
        if not conversion.is_spelt_out(at):
            if anchors := conversion.anchors_of_match(at, home):
                self._keep(at, anchors)
                return
            for position, before, after in conversion.text_around(at):
                self._tighten(position, before=before, after=after)
        for position in conversion.checks_to_bind(at):
            self._tighten(position, suffix="NEXT")
        self._anchor(at)

    def _anchor(self, at: int) -> None:
        for position in self._conversion.ends_to_anchor(at):
            self._tighten(position, after=LINE_END)
        for position, start in self._conversion.starts_to_anchor(at).items():
            self._tighten(position, before=start)

    def _tighten(self, position: int, *, suffix: str = "", before: str = "", after: str = "") -> None:
        check = self._stricter.get(position) or self._alignment.base_checks.get(position)
        if check and check.text:
            text = check.text if check.text.startswith(before) else before + check.text
            text = text if text.endswith(after) else text + after
            self._stricter[position] = check._replace(suffix=suffix or check.suffix, text=text)

    def _keep(self, at: int, anchors: Sequence[Anchor], *, must_stay: bool = False) -> None:
        for anchor in anchors:
            line = self._conversion.with_new_variables(at, self._spelt(at, anchor))
            line = self._conversion.with_links(at, line)
            self._kept.append(_KeptCheck(at, line, anchor, must_stay and not self._permissions.force))

    def _leave_out(self, *, with_neighbours: bool) -> None:
        if not self._stricter and all(kept.must_stay for kept in self._kept):
            return
        woven = self._weave()
        failing = set()
        for trace in self._traces(woven):
            # A hand-written check that fails is the news. Its neighbours are not to blame.
            if any(_must_stay(woven.origins.get(at)) for at, _ in trace.failures if at is not None):
                continue
            for at in trace.lines_read.intersection(woven.origins):
                if (with_neighbours and not trace.is_intact(at)) or (
                    at not in trace.by_line and (trace.has_failed(at) or not _is_not(woven.lines[at]))
                ):
                    failing.add(woven.origins[at])
        self._kept = [kept for kept in self._kept if kept.must_stay or kept not in failing]
        self._stricter = {position: check for position, check in self._stricter.items() if position not in failing}

    def _traces(self, woven: _Woven) -> list[CheckTrace]:
        result, keys = self._with_output(woven.lines), self._old.keys_of(self._commands)
        return [result.trace(command) for key, command in result.by_key.items() if key in keys]

    @cached_property
    def _conversion(self) -> Conversion:
        base = self._with_output(self._alignment.base)
        return Conversion(self._old, base, self._commands, is_first=not self._was_generated)

    # The text.

    def _weave(self) -> _Woven:
        alignment, woven = self._alignment, _Woven([], {})
        waiting: defaultdict[int, list[_KeptCheck]] = defaultdict(list)
        for kept in sorted(self._kept):
            waiting[kept.anchor.position].append(kept)
        for position in range(len(alignment.base) + 1):
            for kept in waiting.get(position, ()):
                line, is_at_home = kept.line, position == alignment.home(kept.at)
                if is_at_home and kept.at in alignment.old.code and woven.lines[-1:] == [alignment.base[position - 1]]:
                    # It followed code on its line, and does so again.
                    woven.lines.pop()
                    line = alignment.old.lines[kept.at].replace(alignment.line_of(kept.at), kept.line)
                elif not is_at_home and line in woven.lines[-1:] and _is_not(line):
                    continue
                woven.origins[len(woven.lines)] = kept
                woven.lines.append(line)
            if position in self._stricter:
                woven.origins[len(woven.lines)] = position
                check = alignment.base_checks[position]
                woven.lines.append(respelt(alignment.base[position], check, self._stricter[position]))
            elif position < len(alignment.base):
                woven.lines.append(alignment.base[position])
        return woven

    def _spelt(self, at: int, anchor: Anchor) -> str:
        """A check that moves among the new ones takes their comment leader, since another may start none there."""
        alignment, check = self._alignment, self._old_checks[at]
        lead, _, rest = alignment.line_of(at).partition(check.prefix)
        neighbours = [line for line in (anchor.position - 1, anchor.position) if line in alignment.base_checks]
        if neighbours and anchor.position != alignment.home(at):
            line, neighbour = alignment.base[neighbours[0]], alignment.base_checks[neighbours[0]]
            if neighbour.leader != check.leader or (line.startswith(" ") and not lead.startswith(" ")):
                lead = line.partition(neighbour.prefix)[0]
        return lead + anchor.prefix + rest

    def _with_trailer(self, woven: _Woven) -> list[str]:
        """A `-NOT` that guarded the end of the output goes below the trailer, whose checks would cut its range."""
        lines = self._candidate.with_trailer(woven.lines)
        unused = {listed_prefix(line) for line in lines[len(woven.lines) :]}
        if not unused or not self._kept:
            return lines
        old_trailer = max((at for at, line in enumerate(self._old.lines) if listed_prefix(line)), default=-1)
        below: list[str] = []
        followed: set[str] = set()
        """The prefixes of the commands that match something further down."""
        for at in reversed(range(len(woven.lines))):
            check, origin = self._alignment.old.reader.read(woven.lines[at]), woven.origins.get(at)
            if check is None:
                continue
            read_with = self._alignment.read_with[check.prefix]
            if check.suffix != "NOT":
                followed |= read_with
                continue
            was_last = isinstance(origin, _KeptCheck) and origin.at > old_trailer
            if was_last and check.prefix not in followed and read_with & unused:
                below.insert(0, lines.pop(at))
        return lines + below


def _must_stay(origin: _KeptCheck | int | None) -> bool:
    return isinstance(origin, _KeptCheck) and origin.must_stay


def _is_not(line: str) -> bool:
    return "-NOT" in line.partition(":")[0]
