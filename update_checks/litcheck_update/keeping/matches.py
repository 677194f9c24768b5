"""What the checks of a text match in one command's output, and whether they imply another check."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from litcheck_harness.filecheck import CheckFile, DirectiveKind, Event, Outcome, Source, Trace, match, parse_checks
from litcheck_harness.filecheck.source import canonical
from litcheck_update.recordings.bench import Checked
from litcheck_update.recordings.verification import Failure, failure_in, refusals
from litcheck_update.testfile.parts import only_part, parts_of
from litcheck_update.testfile.saved import encode

_WORD = re.compile(rb"\w+")
_NO_TEXT = re.compile(rb"\{\{.*?\}\}+|\[\[.*?\]\]")
_VARIABLE_OR_CLASS = re.compile(rb"\[\[.*?\]\]+|\[.*?\]")
_ANCHOR = re.compile(rb"\{\{\^|\$\}\}")
_BOUND = (DirectiveKind.NEXT, DirectiveKind.SAME, DirectiveKind.EMPTY)


class Span(NamedTuple):
    """Positions in a text, both included. A position is that of the line before which a check would go."""

    first: int
    last: int

    def nearest(self, position: int) -> int:
        return max(self.first, min(position, self.last))


class Matches:
    def __init__(self, lines: Sequence[str], command: Checked) -> None:
        options = command.run.flags._replace(allow_unused_prefixes=True)
        self.command, self._size = command, len(lines)
        self.output = Source("", canonical(command.call.input, options.strict_whitespace))
        self.by_line: defaultdict[int, list[Event]] = defaultdict(list)
        """For each check that holds, by its line from 0: its matches, or the range in which a `-NOT` found none."""
        self.found: list[Event] = []
        part = command.run.check_part
        self._read = parts_of(lines).get(part, range(0)) if part else range(len(lines))
        visible = only_part(lines, part)
        checks = parse_checks(encode("".join(f"{line}\n" for line in visible)), options, "")
        if not isinstance(checks, CheckFile):
            self.failures: list[Failure] = [failure for failure in refusals(command, checks) if failure.line]
            return
        result = match(checks, command.call.input, Trace.MATCHES)
        self.failures = [failure_in(command, event) for event in result.failures]
        failed = {failure.line for failure in self.failures}
        for event in result.events:
            is_check = event.directive.kind is not DirectiveKind.EOF and event.directive.line
            if event.outcome in (Outcome.MATCHED, Outcome.ABSENT) and is_check and event.directive.line not in failed:
                self.by_line[event.directive.line - 1].append(event)
                self.found += [event] if event.outcome is Outcome.MATCHED else []
        self.found.sort(key=lambda event: event.start)

    def reads(self, line: int, prefix: str) -> bool:
        """Whether the command heeds a check there."""
        return prefix in self.command.run.prefixes and line in self._read

    def cover(self, old: Event) -> Event | None:
        """The check that matches the end of what an older one matched, if these checks spell out all that it does."""
        asked = set(_WORD.findall(old.directive.text))
        lines = self.output.lines(old.start, old.end)
        if not all(line in self._on_line for line in lines):
            return None
        spelt = {word for line in lines for event in self._on_line[line] for word in _spelt(event)}
        is_whole = asked.intersection(_WORD.findall(self.output.text[old.start : old.end])) <= spelt
        return self._on_line[lines[-1]][-1] if is_whole else None

    def loose_start(self, old: Event) -> Event | None:
        """The check of the line where an older `-NEXT` matched, if it would also match further down."""
        if old.directive.kind is not DirectiveKind.NEXT:
            return None
        events = self._on_line.get(self.output.lines(old.start, old.end)[0], [])
        return events[0] if events and events[0].directive.kind is DirectiveKind.PLAIN else None

    def covers_recurrence(self, old: Event, limit: int) -> bool:
        """Whether they check a later line, before that offset, that would have done for the older check as well."""
        text = self.output.text[old.start : old.end]
        is_anchored = _ANCHOR.search(old.directive.text) or self.command.run.flags.match_full_lines
        at = self.output.text.find(text, old.end, limit) if text and not is_anchored else -1
        while at >= 0 and not self.cover(old._replace(start=at, end=at + len(text))):
            at = self.output.text.find(text, at + len(text), limit)
        return at >= 0

    def room_for(self, start: int, end: int) -> Span | None:
        """Where a check of that range can stand. None if part of the range is matched already."""
        index = bisect_right(self._ends, start)
        return None if index < len(self.found) and self.found[index].start < end else self._gap(index)

    def gaps_within(self, start: int, end: int) -> Iterator[tuple[Span, Event | None]]:
        """Where a `-NOT` must stand to guard that range, with the check after each place if a chain goes on there.

        Between the lines of a chain no line can come, so there only the two lines that bounded the range are guarded.
        """
        first, last = bisect_left(self._starts, start), bisect_right(self._ends, end)
        for index in range(first, last + 1):
            before = self.found[index - 1] if index else None
            after = self.found[index] if index < len(self.found) else None
            is_inside = after is not None and after.directive.kind is not DirectiveKind.LABEL and before is not None
            follows_heading = before and before.directive.kind in (DirectiveKind.LABEL, DirectiveKind.SAME)
            if (
                not after
                or after.directive.kind not in _BOUND
                or index == last
                or (index == first and not follows_heading)
            ):
                is_chain = is_inside and before and after and before.directive.prefix == after.directive.prefix
                yield self._gap(index), after if is_chain else None

    def has_room_for_text(self, pattern: str, position: int) -> bool:
        """Whether the longest piece of text in a pattern is in the output that is unchecked at that position."""
        spelt = canonical(encode(pattern), False)
        piece = max(map(bytes.strip, _NO_TEXT.split(spelt)), key=len)
        if not _WORD.search(piece):
            words_of_regexes = _WORD.findall(_VARIABLE_OR_CLASS.sub(b" ", spelt))
            piece = max(words_of_regexes, key=len, default=piece if piece == spelt else b"")
        index = bisect_right(self._lines, position)
        start = self._ends[index - 1] if index else 0
        end = self._starts[index] if index < len(self.found) else len(self.output.text)
        return bool(piece) and self.output.text.find(piece, start, end) >= 0

    def after(self, event: Event) -> Event | None:
        index = bisect_left(self._starts, max(event.end, event.start + 1))
        return self.found[index] if index < len(self.found) else None

    def _gap(self, index: int) -> Span:
        return Span(
            self._lines[index - 1] if index else 0, self._lines[index] - 1 if index < len(self.found) else self._size
        )

    @cached_property
    def _starts(self) -> list[int]:
        return [event.start for event in self.found]

    @cached_property
    def _ends(self) -> list[int]:
        return [event.end for event in self.found]

    @cached_property
    def _lines(self) -> list[int]:
        return [event.directive.line for event in self.found]

    @cached_property
    def _on_line(self) -> dict[int, list[Event]]:
        events: dict[int, list[Event]] = {}
        for event in self.found:
            for line in self.output.lines(event.start, event.end):
                events.setdefault(line, []).append(event._replace(values=self._values(event)))
        return events

    def _values(self, event: Event) -> tuple[tuple[bytes, bytes], ...]:
        return (*event.values, *((name, self.output.text[start:end]) for name, start, end in event.captures))


def _spelt(event: Event) -> list[bytes]:
    """The words that a check pins down. A variable's value counts, since names are free; a wildcard's does not."""
    return _WORD.findall(b" ".join([event.directive.text, *(value for _, value in event.values)]))
