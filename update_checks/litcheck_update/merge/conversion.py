"""Decides what becomes of an old check that passes, by what it and the new checks match in the output.

    output            old check                new check                  the old check
    define @f(        CHECK: @f                CHECK-LABEL: define @f(    goes, since it is subsumed
      ret i32 3       CHECK: i32 3{{$}}        CHECK-NEXT: ret i32 3      leaves its `{{$}}` to the new one
    !0 = !{i32 7}     CHECK: !{i32 7}          none                       stays, below the last new check

This is how a hand-written test becomes a generated one. It runs on a generated test only for lines that are going.
"""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from litcheck_harness.filecheck import DirectiveKind, Event
from litcheck_harness.filecheck.resuming import BOUND
from litcheck_harness.filecheck.source import as_text, canonical
from litcheck_update.merge.anchors import Anchor
from litcheck_update.running.commands import CheckCommand
from litcheck_update.running.result import RunResult
from litcheck_update.testfile.code import LINE_START
from litcheck_update.testfile.saved import encode
from litcheck_update.validate import links
from litcheck_update.validate.subsumption import OutputGap, Subsumption, spelt_out

_WORD = re.compile(rb"\w+")
_REGEX_OR_VARIABLE = re.compile(rb"\{\{.*?\}\}+|\[\[.*?\]\]")
_VARIABLE_OR_CLASS = re.compile(rb"\[\[.*?\]\]+|\[.*?\]")


class _Positions(NamedTuple):
    """In the base, both included."""

    first: int
    last: int

    def nearest(self, position: int) -> int:
        return max(self.first, min(position, self.last))


class Conversion:
    """Old checks are named by their lines in the old text, from 0."""

    def __init__(self, old: RunResult, base: RunResult, commands: Sequence[CheckCommand], *, is_first: bool) -> None:
        """The commands are those of `old` that read generated checks. `is_first` if the test had none."""
        self._size = len(base.lines)
        self._sides: dict[CheckCommand, Subsumption] = {}
        for key, command in old.by_key.items():
            if command in commands and key in base.by_key:
                traces = old.trace(command), base.trace(base.by_key[key])
                full_lines = command.run.flags.match_full_lines
                self._sides[command] = Subsumption(*traces, full_lines=full_lines, is_conversion=is_first)

    def has_passed(self, at: int) -> bool:
        readers = self._readers(at)
        return bool(readers) and all(at in side.old.by_line for side in readers)

    def has_failed(self, at: int) -> bool:
        """A check that neither passed nor failed was not reached."""
        return any(side.old.has_failed(at) for side in self._readers(at))

    def is_certain(self, at: int) -> bool:
        """Whether it passed with all the checks around it, so that its match is no accident."""
        return self.has_passed(at) and all(side.old.is_intact(at) for side in self._readers(at))

    def is_subsumed(self, at: int) -> bool:
        return all(side.holds_for(event) for side, event in self._matches(at))

    def is_spelt_out(self, at: int) -> bool:
        """Then it asks at most that its line start or end where it does."""
        return all(side.is_spelt_out(event) for side, event in self._matches(at))

    def checks_to_bind(self, at: int) -> set[int]:
        """The lines of the base that must become a `-NEXT` to subsume it."""
        found = [side.unbound_check(event) for side, event in self._matches(at)]
        return {event.directive.line - 1 for event in found if event}

    def ends_to_anchor(self, at: int) -> set[int]:
        """The lines of the base that need a `{{$}}` to subsume it."""
        found: set[int] = set()
        for side, event in self._matches(at):
            found.update(match.directive.line - 1 for match in side.unanchored_checks(event, at_end=True))
        return found

    def starts_to_anchor(self, at: int) -> dict[int, str]:
        """Those that need a `{{^}}`, each with the text to put before it."""
        found = {}
        for side, event in self._matches(at):
            output = side.new.output
            for match in side.unanchored_checks(event, at_end=False):
                margin = output.text[output.line_span(match.start)[0] : match.start]
                if not margin.strip():
                    found[match.directive.line - 1] = LINE_START + as_text(margin)
        return found

    def text_around(self, at: int) -> Iterator[tuple[int, str, str]]:
        """Where it spelt out more of a line than the one new check there: that line of the base, and the rest.

        For `Alias sets for function 'f':` and a new label `'f'`, that is `Alias sets for function ` and `:`.
        """
        for side, event in self._matches(at):
            output = side.old.output
            matches = side.new_matches_on(output.line(event.start))
            if (
                len(matches) != 1
                or len(output.lines(event.start, event.end)) > 1
                or output.text != side.new.output.text
            ):
                continue
            spans = (event.start, matches[0].start), (matches[0].end, event.end)
            words = [word for span in spans for word in _WORD.finditer(output.text, *span)]
            # What a regex matched may be a path or an address.
            if spelt_out(event, output.text, with_names=False).issuperset(word.start() for word in words):
                before, after = (as_text(output.text[start:end]) for start, end in spans)
                yield matches[0].directive.line - 1, before, after

    def anchors_of_match(self, at: int, home: Anchor) -> list[Anchor]:
        """Where it can match what it did. None if new checks have taken that text."""
        gaps = []
        for side in self._readers(at):
            events = side.old.by_line[at]
            gap = side.gap_around(events[0].start, events[-1].end)
            if gap is None:
                return []
            gaps.append(gap)
        shared = list(_fewest(map(self._positions, gaps)))
        if len(shared) == 1:
            return [Anchor(shared[0].nearest(home.position), home.prefix)]
        return self._anchors_in(gaps, home)

    def anchors_of_not(self, at: int, home: Anchor) -> list[Anchor]:
        """The new checks cut the range of a `-NOT` into pieces, and each needs it."""
        gaps = [gap for side, event in self._matches(at) for gap in side.gaps_to_guard(event)]
        return self._anchors_in(gaps, home)

    def anchors_between(self, first: int, last: int, home: Anchor) -> list[Anchor]:
        """The same for a `-NOT` that was not reached, whose range is known only as positions."""
        gaps = []
        for side in self._sides_with(home.prefix):
            for index in range(_matches_above(side, first), _matches_above(side, last) + 1):
                gap = side.gap_before(index)
                if not gap.after or gap.after.directive.kind not in BOUND:
                    gaps.append(gap)
        return self._anchors_in(gaps, home)

    def may_match_at(self, pattern: str, anchor: Anchor) -> bool:
        """For a check that was not reached: whether its longest piece of text is in the output that is free there."""
        text = canonical(encode(pattern), False)
        piece = max(map(bytes.strip, _REGEX_OR_VARIABLE.split(text)), key=len)
        if not _WORD.search(piece) and piece != text:
            piece = max(_WORD.findall(_VARIABLE_OR_CLASS.sub(b" ", text)), key=len, default=b"")
        sides = self._sides_with(anchor.prefix)
        for side in sides:
            before, after = side.gap_before(_matches_above(side, anchor.position))
            output = side.new.output.text
            if output.find(piece, before.end if before else 0, after.start if after else len(output)) < 0:
                return False
        return bool(sides) and bool(piece or not pattern)

    def with_new_variables(self, at: int, line: str) -> str:
        """Where the check that defined a variable has gone, the new check of that text may call it otherwise."""
        for side, event in self._matches(at)[:1]:
            for name, _ in event.values:
                for old_use, new_use in _renamings(side, name, event.start):
                    line = line.replace(old_use, new_use)
        return line

    def with_links(self, at: int, line: str) -> str:
        """Ties a check that stays to the new checks, as it was tied to old ones that go. See `validate/links.py`."""
        for side, event in self._matches(at)[:1]:
            if side.old.output.text != side.new.output.text:
                break
            for name in links.numbered_names([event]):
                if side.is_conversion and (use := _use_in_place_of(name, side, event)):
                    line = re.sub(rf"{as_text(name)}\b", use, line)
            for name, start, end in event.captures:
                if _is_spelt_out_where_used((name, start, end), side):
                    pinned = b"[[%s:%s]]" % (name, links.as_regex(side.old.output.text[start:end]))
                    for piece in event.pattern.pieces[1::2]:
                        if piece.startswith(b"[[%s:" % name):
                            line = line.replace(as_text(piece), as_text(pinned))
        return line

    def _readers(self, at: int) -> list[Subsumption]:
        return [side for side in self._sides.values() if at in side.old.lines_read]

    def _matches(self, at: int) -> list[tuple[Subsumption, Event]]:
        return [(side, event) for side in self._readers(at) for event in side.old.by_line.get(at, ())]

    def _positions(self, gap: OutputGap) -> _Positions:
        first = gap.before.directive.line if gap.before else 0
        return _Positions(first, gap.after.directive.line - 1 if gap.after else self._size)

    def _anchors_in(self, gaps: Sequence[OutputGap], home: Anchor) -> list[Anchor]:
        """Inside a block that only some of its commands read, a check takes that block's prefix."""
        by_prefix: defaultdict[str, list[_Positions]] = defaultdict(list)
        for gap in gaps:
            prefix, positions = home.prefix, self._positions(gap)
            block = _prefix_around(gap)
            is_at_home = positions.nearest(home.position) == home.position and len(gaps) == 1
            if block and not is_at_home and set(self._sides_with(block)) < set(self._sides_with(prefix)):
                prefix = block
            by_prefix[prefix].append(positions)
        anchors = []
        for prefix, ranges in by_prefix.items():
            anchors += [Anchor(positions.nearest(home.position), prefix) for positions in _fewest(ranges)]
        return anchors

    def _sides_with(self, prefix: str) -> list[Subsumption]:
        return [side for command, side in self._sides.items() if prefix in command.run.prefixes]


def _matches_above(side: Subsumption, position: int) -> int:
    return bisect_right(side.new.matches, position, key=lambda match: match.directive.line)


def _prefix_around(gap: OutputGap) -> str | None:
    before, after = gap
    if not before or not after or after.directive.kind is DirectiveKind.LABEL:
        return None
    return after.directive.prefix if before.directive.prefix == after.directive.prefix else None


def _fewest(ranges: Iterable[_Positions]) -> Iterator[_Positions]:
    """As few as possible, such that each of the ranges holds one."""
    held = None
    for positions in sorted(ranges, key=lambda positions: positions.last):
        if held and positions.first <= held.last:
            held = _Positions(max(held.first, positions.first), held.last)
            continue
        if held:
            yield held
        held = positions
    if held:
        yield held


def _use_in_place_of(name: bytes, side: Subsumption, event: Event) -> str | None:
    """`#[[ATTR0]]` for `#0`, if a new check above has made a variable of it where an old one spelt it out."""
    output = side.new.output
    for other in side.old.matches:
        if other.end > event.start or name not in other.directive.text or name not in links.numbered_names([other]):
            continue
        for match in side.new_matches_on(output.line(other.start)):
            captured = [(variable, output.text[start:end]) for variable, start, end in match.captures]
            for variable, value in (*captured, *match.values):
                sigil = name.removesuffix(value)
                if len(sigil) < 2 and b"%s[[%s" % (sigil, variable) in match.directive.text:
                    return as_text(b"%s[[%s]]" % (sigil, variable))
    return None


def _is_spelt_out_where_used(capture: tuple[bytes, int, int], side: Subsumption) -> bool:
    """Whether a new check has the value as text, on a line where an old one used that variable."""
    value = side.old.output.text[capture[1] : capture[2]]
    for use in side.old.matches:
        if capture[0] in use.directive.text and capture in links.definitions_used_by(use, side.old):
            matches = side.new_matches_on(side.old.output.line(use.start))
            if any(value in piece for match in matches for piece in match.pattern.pieces[::2]):
                return True
    return False


def _renamings(side: Subsumption, name: bytes, before: int) -> Iterator[tuple[str, str]]:
    """A use of the old variable, and what it becomes. One of the two variables may take in a sigil, as of `%0`."""
    spans = [(start, end) for match in side.old.matches for own, start, end in match.captures if own == name]
    for start, end in [span for span in spans if span[0] < before][-1:]:
        output = side.old.output.text
        for match in side.new_matches_on(side.old.output.line(start)):
            for new_name, new_start, new_end in match.captures:
                if new_end == end and abs(new_start - start) <= 1:
                    old_use = b"%s[[%s]]" % (output[new_start:start], name)
                    new_use = b"%s[[%s]]" % (output[start:new_start], new_name)
                    yield as_text(old_use), as_text(new_use)
