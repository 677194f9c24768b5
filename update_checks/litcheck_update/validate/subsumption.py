"""Whether new checks guard the output that an old check guarded, and as tightly. It is judged on one real output.

output:     %r = shl i32 %x, 3
old check:  CHECK: shl i32 %x
subsumed:   CHECK: [[R:%.*]] = shl i32 [[X]], 3      every word is spelt out, or is a name that a variable holds
not:        CHECK: [[R:%.*]] = {{.*}} [[X]], 3       a wildcard stands for `shl i32`
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from litcheck_harness.causes.diff import common_lines
from litcheck_harness.filecheck import DirectiveKind, Event, MatchType
from litcheck_harness.filecheck.resuming import BOUND
from litcheck_update.running.matching import CheckTrace
from litcheck_update.validate import edges, links

PLACEHOLDER = b"{{.*}}"
"""The check that the list of unused prefixes gives each of them. It guards nothing."""
_WORD = re.compile(rb"\w+")
_BRACKETS_OR_ESCAPE = re.compile(rb"\[.*?\]|\\.|\{[\d,]+\}")
_NAME = re.compile(rb'\S*(?:[%@#!^$]|0x)\S*|\S+:.?|\S*"[^"]*"\S*')
_SCRUB = re.compile(rb"\{\{(?!\.[*+]\}\}|[$^]\}\})|\{\{\.\*\}\}(?:\{$|\(%rip\))")
"""Any regex but a bare wildcard or an anchor, and the two places where LLVM's scripts write a bare one."""
_INSTRUCTION = re.compile(rb"\W*\w.*(?<![{:])")
_FREE = (DirectiveKind.PLAIN, DirectiveKind.LABEL)


class OutputGap(NamedTuple):
    """The output between two neighbouring matches. None stands for its start or its end."""

    before: Event | None
    after: Event | None


class Subsumption:
    """Compares the checks of two texts for one command. Its two outputs differ at most where they quote the test."""

    def __init__(self, old: CheckTrace, new: CheckTrace, *, full_lines: bool, is_conversion: bool) -> None:
        """A generated test keeps the bytes of LLVM's script, which may make a variable of `!0` and anchors no line."""
        self.is_conversion = is_conversion
        self.old, self.new, self._full_lines = old, new, full_lines
        self._starts = [event.start for event in new.matches]
        self._ends = sorted(event.end for event in new.matches)
        self._is_same_output = old.output.text == new.output.text

    def holds_for(self, event: Event) -> bool:
        """For a match of an old check, or for the range in which an old `-NOT` found nothing."""
        if event.outcome is MatchType.ABSENT:
            return self._is_still_forbidden(event) and self._is_anchored(event)
        if self._is_matched_alike(event):
            return True
        if not self.is_spelt_out(event) or self.unbound_check(event):
            return False
        return self._is_anchored(event) and self._keeps_links(event)

    def is_spelt_out(self, event: Event) -> bool:
        """Whether new checks match each line of an old match, and leave none of its words to a wildcard."""
        if self._spell_out(event):
            return True
        return any(map(self._spell_out, self._recurrences(event)))

    def is_scrubbed(self, event: Event) -> bool:
        """Whether a new check matches all that the old one did, with a pattern such as generators put for what varies.

        So it is when a newer script writes `vpternlogq {{.*#+}} zmm0 = ~zmm0`, where the old one gave the operands.
        """
        for match in self.new_matches_on(self.old.output.line(event.start)):
            if match.start <= self._moved(event.start) and self._moved(event.end) <= match.end:
                return bool(_SCRUB.search(match.directive.text)) and not self.unbound_check(event)
        return False

    def unbound_check(self, event: Event) -> Event | None:
        """The new check of the line on which an old `-NEXT` matched, if it would also match further down."""
        matches = self.new_matches_on(self.old.output.line(event.start))
        if event.directive.kind is DirectiveKind.NEXT and matches and matches[0].directive.kind is DirectiveKind.PLAIN:
            return matches[0]
        return None

    def unanchored_checks(self, event: Event, *, at_end: bool) -> Iterator[Event]:
        """The new checks that let a line grow at its end, or at its start, where the old check did not."""
        if self._full_lines or (event.outcome is MatchType.ABSENT and not self.is_conversion):
            return
        if event.outcome is MatchType.ABSENT:
            lines = self._lines_within(event, at_end=at_end)
        else:
            lines = edges.pinned_lines(event, self.old.output, at_end=at_end)
        for matches in filter(None, map(self.new_matches_on, lines)):
            outermost = matches[-1] if at_end else matches[0]
            is_anchored = any(edges.has_anchor(match, at_end=at_end) for match in matches)
            if not is_anchored and (at_end or outermost.directive.kind is not DirectiveKind.LABEL):
                yield outermost

    def gaps_to_guard(self, event: Event) -> Iterator[OutputGap]:
        """The gaps into which new checks cut the range of an old `-NOT`. Each needs a copy of it.

        No line can come between a check and its `-NEXT`. Such a gap counts only at either end of the range.
        """
        first = bisect_left(self._starts, self._moved(event.start))
        last = bisect_right(self._ends, self._moved(event.end))
        for index in range(first, last + 1):
            gap = self.gap_before(index)
            if gap.after and gap.after.directive.text == PLACEHOLDER:
                continue
            follows_label = gap.before and gap.before.directive.kind in (DirectiveKind.LABEL, DirectiveKind.SAME)
            is_at_an_end = index == last or (index == first and not follows_label)
            if is_at_an_end or not gap.after or gap.after.directive.kind not in BOUND:
                yield gap

    def gap_around(self, start: int, end: int) -> OutputGap | None:
        """None if a new check matches a part of that range."""
        gap = self.gap_before(bisect_right(self._ends, start))
        return None if gap.after and gap.after.start < end else gap

    def gap_before(self, index: int) -> OutputGap:
        matches = self.new.matches
        return OutputGap(matches[index - 1] if index else None, matches[index] if index < len(matches) else None)

    def new_matches_on(self, old_line: int) -> list[Event]:
        line = old_line if self._is_same_output else self._new_line_of.get(old_line, 0)
        return self.new.on_output_line.get(line, [])

    def _is_anchored(self, event: Event) -> bool:
        unanchored = [*self.unanchored_checks(event, at_end=True), *self.unanchored_checks(event, at_end=False)]
        return not unanchored

    def _lines_within(self, event: Event, *, at_end: bool) -> Iterator[int]:
        """The instructions that new checks match in the range of an old `-NOT`, if that kept them from growing."""
        old, new = self.old.output, self.new.output
        lines = []
        for line in old.lines(event.start, event.end):
            start, end = old.line_span(old.line_start(line))
            matches = self.new_matches_on(line)
            if not matches or start < event.start or end > event.end or not _INSTRUCTION.fullmatch(old.text[start:end]):
                continue
            # What the new checks leave of a line is a comment. An assignment has its modifiers in the middle.
            is_whole = matches[-1].end == new.line_span(matches[-1].start)[1]
            if is_whole if at_end else b" = " not in old.text[start:end]:
                lines.append(line)
        if lines and edges.forbids_growth(event, self._opcodes, at_end=at_end):
            yield from lines

    @cached_property
    def _opcodes(self) -> set[bytes]:
        """Those of the test, and of its output."""
        return edges.opcodes_in(self.old.directives[0].source.text) | edges.opcodes_in(self.old.output.text)

    def _keeps_links(self, event: Event) -> bool:
        if not self._is_same_output:
            return True
        here = self.new_matches_on(self.old.output.line(event.start))
        unnamed = links.numbered_names([event]) - links.numbered_names(here)
        if self.is_conversion and unnamed & self._new_numbered_names:
            return False
        used = {name for match in here for name, _ in match.values}
        for name, start, end in links.definitions_used_by(event, self.old):
            value = self.old.output.text[start:end]
            is_literal = any(value in piece for match in here for piece in match.pattern.pieces[::2])
            for match in self.new_matches_on(self.old.output.line(start)):
                has_stayed = (name, start, end) in match.captures
                if has_stayed and name not in used and not (is_literal and links.is_pinned(name, value, match)):
                    return False
        return True

    @cached_property
    def _new_numbered_names(self) -> set[bytes]:
        """Those that one new check spells out, and another leaves to a variable."""
        text = self.new.output.text
        captured = set()
        for ranges in self.new.captures.values():
            for start, end in ranges:
                captured |= {text[start:end], text[start - 1 : end]}
        return captured & links.numbered_names(self.new.matches)

    def _is_matched_alike(self, event: Event) -> bool:
        """The usual case, and a quick one: the check is still there, and matches the same text."""
        if not self._is_same_output:
            return False
        index = bisect_left(self._starts, event.start)
        if index == len(self._starts):
            return False
        old, new = event.directive, self.new.matches[index].directive
        return self._starts[index] == event.start and (old.kind, old.text) == (new.kind, new.text)

    def _spell_out(self, event: Event) -> bool:
        old, new = self.old.output, self.new.output
        asked = spelt_out(event, old.text, with_names=False)
        for line in old.lines(event.start, event.end):
            if not self._is_same_output and line not in self._new_line_of:
                continue  # The line quoted an old check, and has gone with it.
            matches = self.new_matches_on(line)
            if not matches:
                return False
            new_line = line if self._is_same_output else self._new_line_of[line]
            if old.line_text(line) != new.line_text(new_line):
                continue  # It quotes a line number that has moved, so its columns cannot be compared.
            start, shift = old.line_start(line), new.line_start(new_line) - old.line_start(line)
            wanted = {offset + shift for offset in asked if start <= offset < start + len(old.line_text(line))}
            for match in matches:
                wanted -= spelt_out(match, new.text, with_names=True)
            if wanted:
                return False
        return True

    def _recurrences(self, event: Event) -> Iterator[Event]:
        """The later places at which the old check could have matched as well, as `f` in `.globl f` and then `f:`."""
        text, directive = self.old.output.text, event.directive
        if directive.kind not in _FREE or directive.times > 1 or event.pattern.blocks or self._full_lines:
            return
        index = bisect_right(self.old.matches, event.start, key=lambda match: match.start)
        limit = len(text)
        if index < len(self.old.matches):
            following = self.old.matches[index]
            limit = following.start if following.directive.kind in _FREE else 0
        found = text[event.start : event.end]
        at = text.find(found, event.end, limit)
        while at >= 0:
            yield event._replace(start=at, end=at + len(found))
            at = text.find(found, at + len(found), limit)

    def _is_still_forbidden(self, event: Event) -> bool:
        guarded = self._absences.get(_with_values(event), [])
        for before, after in self.gaps_to_guard(event):
            start = max(self._moved(event.start), before.end if before else 0)
            end = min(self._moved(event.end), after.start if after else len(self.new.output.text))
            index = bisect_right(guarded, start, key=lambda guard: guard.start)
            if not index or guarded[index - 1].end < end:
                return False
        return True

    @cached_property
    def _absences(self) -> dict[bytes, list[Event]]:
        """The ranges of the new `-NOT` checks, by what they forbid."""
        found: dict[bytes, list[Event]] = {}
        for events in self.new.by_line.values():
            if events[0].outcome is MatchType.ABSENT:
                found.setdefault(_with_values(events[0]), []).append(events[0])
        for events in found.values():
            events.sort(key=lambda event: (event.start, event.end))
        return found

    @cached_property
    def _new_line_of(self) -> dict[int, int]:
        old, new = (re.sub(rb"\d+|\S*/", b"", trace.output.text).split(b"\n") for trace in (self.old, self.new))
        if len(old) == len(new):
            return {line: line for line in range(1, len(old) + 1)}
        return {was + 1: now + 1 for was, now in common_lines(old, new)}

    def _moved(self, offset: int) -> int:
        """The place in the new output that is as far from the end of the same line."""
        if self._is_same_output:
            return offset
        old, new = self.old.output, self.new.output
        line = old.line(offset)
        while line > 1 and line not in self._new_line_of:
            line -= 1
        start, end = new.line_span(new.line_start(self._new_line_of.get(line, 1)))
        old_start, old_end = old.line_span(offset)
        return start if offset == old_start else max(start, end - (old_end - offset))


def spelt_out(event: Event, output: bytes, *, with_names: bool) -> set[int]:
    """The offsets of the letters and digits that a check pins down: by its text, or by the value of a variable.

    `with_names` adds what the check captures, if that is the name of a value or a block, since names are free.
    """
    captures = {name: (start, end) for name, start, end in event.captures}
    values = {name: output[start:end] for name, (start, end) in captures.items()} | dict(event.values)
    matched = output[event.start : event.end].lower()
    spans, at = [], 0
    for index, piece in enumerate(event.pattern.pieces):
        block = event.pattern.blocks[index // 2] if index % 2 else None
        texts = [piece.strip()]
        if block and block.defines in captures:
            start, end = (offset - event.start for offset in captures[block.defines])
            # The sigil or the colon that makes it a name may lie just outside the variable.
            if with_names and _NAME.fullmatch(matched[max(start - 1, 0) : end + 1].strip()):
                spans.append((start, end))
            # The regex may spell some of it out, as in `[[EXIT:label %.*]]`.
            for word in _WORD.findall(_BRACKETS_OR_ESCAPE.sub(b" ", piece[2:-2].partition(b":")[2])):
                found = matched.find(word.lower(), start, end)
                if found >= 0 and b"|" not in piece:
                    spans.append((found, found + len(word)))
            at = max(at, end)
            continue
        if block and block.uses:
            texts = [values.get(block.uses, b"")]
        elif block and not (with_names and b"|" in piece):
            texts = _WORD.findall(_BRACKETS_OR_ESCAPE.sub(b" ", piece[2:-2]))
        for text in texts:
            start = matched.find(text.lower(), at)
            if start >= 0:
                at = start + len(text)
                spans.append((start, at))
    offsets: set[int] = set()
    for start, end in spans:
        for word in _WORD.finditer(matched, start, end):
            offsets.update(range(event.start + word.start(), event.start + word.end()))
    return offsets


def _with_values(event: Event) -> bytes:
    """The pattern, with each variable that it uses replaced by its value."""
    values, pieces = dict(event.values), list(event.pattern.pieces)
    for index, block in enumerate(event.pattern.blocks):
        if block.uses in values and b"@LINE" not in block.uses:
            pieces[2 * index + 1] = values[block.uses]
    return b"".join(pieces)
