"""Matches parsed checks against an input: labels first, then the checks between them, in order."""

import re
from bisect import bisect_right
from collections.abc import Sequence

from litcheck_harness.filecheck.check_file import Check, CheckFile, Step
from litcheck_harness.filecheck.directives import Directive, DirectiveKind
from litcheck_harness.filecheck.pattern import Pattern
from litcheck_harness.filecheck.result import Event, MatchType, Result, Trace
from litcheck_harness.filecheck.searcher import Searcher
from litcheck_harness.filecheck.source import Source, canonical


def match(checks: CheckFile, text: bytes, trace: Trace = Trace.FAILURES, name: str = "<stdin>") -> Result:
    """An empty input is matched like any other: refusing it, unless `allow_empty`, is left to the caller."""
    source = Source(name, canonical(text, checks.options.strict_whitespace))
    matcher = _Matcher(checks, source.text, trace)
    matcher.run()
    return Result(source, matcher.events)


def line_breaks(text: bytes, start: int, end: int) -> list[int]:
    """Where each line that begins within a range does so. CR and LF both end a line, and so does a pair of them."""
    return [found.end() for found in re.compile(rb"\n\r?|\r\n?").finditer(text, start, end)]


class _Matcher:
    def __init__(self, checks: CheckFile, text: bytes, trace: Trace) -> None:
        self._checks, self._text, self._trace = checks, text, trace
        self._searcher = Searcher(text, checks.options.ignore_case, checks.strings, checks.numbers)
        self._searcher.notes_every_line = any(pattern.computes for _, pattern in checks.implicit)
        self._variables = self._searcher.variables
        self._has_returns = b"\r" in text
        self.events: list[Event] = []

    def run(self) -> None:
        steps, label = self._checks.steps, DirectiveKind.LABEL
        bounds = [index + 1 for index, step in enumerate(steps) if step[0].kind is label]
        first, start = 0, 0
        for bound in bounds:
            directive, pattern, _ = steps[bound - 1]
            span = self._searcher.find(directive, pattern, start, len(self._text))
            if not span:
                self._record(MatchType.NOT_FOUND, directive, pattern, (start, len(self._text)))
                return
            if self._trace:
                self._record(MatchType.LABEL_FOUND, directive, pattern, span)
            self._match_block(steps[first:bound], start, span[1], is_first=first == 0)
            first, start = bound, span[1]
        self._match_block(steps[first:], start, len(self._text), is_first=first == 0)

    def _match_block(self, steps: Sequence[Step], at: int, end: int, is_first: bool) -> None:
        """Stops at the first failure."""
        if self._checks.options.enable_var_scope and not is_first:
            self._variables.forget_locals()
        find, text, trace, has_returns = self._searcher.find, self._text, self._trace, self._has_returns
        next_line, empty_line, same_line, end_of_file = (
            DirectiveKind.NEXT,
            DirectiveKind.EMPTY,
            DirectiveKind.SAME,
            DirectiveKind.EOF,
        )
        for directive, pattern, unordered in steps:
            excluded: Sequence[Check] = ()
            if unordered:
                if not (rest := self._match_unordered(unordered, at, end)):
                    return
                at, excluded = rest
            kind = directive.kind
            span = (end, end) if kind is end_of_file else find(directive, pattern, at, end)
            if not span:
                self._record(MatchType.NOT_FOUND, directive, pattern, (at, end))
                return
            if trace:
                self._record(MatchType.MATCHED, directive, pattern, span)
            start, stop = span
            if kind is next_line or kind is empty_line or kind is same_line:
                breaks = len(line_breaks(text, at, start)) if has_returns else text.count(b"\n", at, start)
                if breaks != (kind is not same_line):
                    self._record(MatchType.WRONG_LINE, directive, pattern, span, other=(at, start))
                    return
            elif directive.times > 1 and (stop := self._match_again(directive, pattern, stop, end)) < 0:
                return
            if excluded and not self._are_absent(excluded, at, start):
                return
            at = stop

    def _match_again(self, directive: Directive, pattern: Pattern, at: int, end: int) -> int:
        """Finds the rest of a `-COUNT`'s matches, and returns where the last ends, or -1."""
        for ordinal in range(2, directive.times + 1):
            span = self._searcher.find(directive, pattern, at, end)
            if not span:
                self._record(MatchType.NOT_FOUND, directive, pattern, (at, end), ordinal)
                return -1
            if self._trace:
                self._record(MatchType.MATCHED, directive, pattern, span, ordinal)
            elif span[1] == at and not _feeds_itself(pattern):
                break  # Every further match would be this empty one.
            at = span[1]
        return at

    def _are_absent(self, checks: Sequence[Check], start: int, end: int) -> bool:
        absent = True
        for directive, pattern in checks:
            if span := self._searcher.find(directive, pattern, start, end):
                self._record(MatchType.EXCLUDED, directive, pattern, span)
                absent = False
            elif pattern.blocks and self._variables.faults(directive, pattern):
                self._record(MatchType.INVALID, directive, pattern, (start, end))
                absent = False
            elif self._trace:
                self._record(MatchType.ABSENT, directive, pattern, (start, end))
        return absent

    def _match_unordered(self, checks: Sequence[Check], at: int, end: int) -> tuple[int, list[Check]] | None:
        """Matches each group of `-DAG`s. Returns where the last group ends, and the `-NOT`s that follow it."""
        excluded: list[Check] = []
        group = _Group()
        for index, (directive, pattern) in enumerate(checks, 1):
            if directive.kind is DirectiveKind.NOT:
                excluded.append((directive, pattern))
                continue
            if not self._join(group, directive, pattern, at, end):
                return None
            if index == len(checks) or checks[index][0].kind is DirectiveKind.NOT:
                if not self._are_absent(excluded, at, min(group.starts)):
                    return None
                at, excluded, group = max(group.ends), [], _Group()
        return at, excluded

    def _join(self, group: "_Group", directive: Directive, pattern: Pattern, at: int, end: int) -> bool:
        """Adds to the group the first match that overlaps none of its matches."""
        overlap_allowed = self._checks.options.allow_deprecated_dag_overlap
        may_resume, key = self._trace is not Trace.EVERYTHING, None
        while span := self._searcher.find(directive, pattern, at, end):
            index = len(group.ends) if overlap_allowed else bisect_right(group.ends, span[0])
            if index == len(group.ends) or span[1] <= group.starts[index]:
                group.starts.insert(index, span[0])
                group.ends.insert(index, span[1])
                if self._trace:
                    self._record(MatchType.MATCHED, directive, pattern, span)
                return True
            earlier = group.starts[index], group.ends[index]
            if self._trace is Trace.EVERYTHING:
                self._record(MatchType.DISCARDED, directive, pattern, span, other=earlier)
            if may_resume and key is None and not _feeds_itself(pattern):
                key = self._searcher.regex(pattern)
            # A match that lies within an earlier one would be discarded in the same way by every later search.
            may_resume = may_resume and earlier[0] <= span[0] and span[1] <= earlier[1]
            if may_resume and key and (resume := group.resume.get(key, at)) > at:
                at = resume
                continue
            if may_resume and key:
                group.resume[key] = at
            at = earlier[1]
        self._record(MatchType.NOT_FOUND, directive, pattern, (at, end))
        return False

    def _record(
        self,
        outcome: MatchType,
        directive: Directive,
        pattern: Pattern,
        span: tuple[int, int],
        ordinal: int = 1,
        other: tuple[int, int] = (0, 0),
    ) -> None:
        event = Event(outcome, directive, pattern, *span, ordinal, self._variables.used_by(pattern), other=other)
        if outcome in (MatchType.NOT_FOUND, MatchType.INVALID):
            if faults := self._variables.faults(directive, pattern):
                event = event._replace(outcome=MatchType.INVALID, faults=faults)
        elif outcome is not MatchType.ABSENT and (
            names := {b.defines: bool(b.format) for b in pattern.blocks if b.defines}
        ):
            captures = [(name, *self._searcher.captured[name]) for name in sorted(names, key=lambda n: (names[n], n))]
            event = event._replace(captures=tuple(sorted(captures, key=lambda capture: capture[1])))
        self.events.append(event)


class _Group:
    """The matches of consecutive `-DAG`s, in the order of the input."""

    def __init__(self) -> None:
        self.starts: list[int] = []
        self.ends: list[int] = []
        self.resume: dict[bytes, int] = {}
        """How far a regex's matches are known to be taken, so that many equal lines do not take quadratic time."""


def _feeds_itself(pattern: Pattern) -> bool:
    """Whether one match of the pattern may change what the next looks for."""
    defined = {block.defines for block in pattern.blocks if block.defines}
    return bool(defined) and any(block.expression or block.uses in defined for block in pattern.blocks)
