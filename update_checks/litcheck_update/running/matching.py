"""Matches the checks of a text against output that is already in hand."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from litcheck_harness.filecheck import (
    CheckFile,
    Directive,
    DirectiveKind,
    Event,
    MatchType,
    Options,
    Refusal,
    Source,
    match,
    parse_checks,
    scan,
)
from litcheck_harness.filecheck.result import FAILURES
from litcheck_harness.filecheck.resuming import BOUND, match_resuming
from litcheck_harness.filecheck.source import canonical
from litcheck_update.running.commands import CheckCommand
from litcheck_update.testfile.parts import only_part
from litcheck_update.testfile.saved import encode

_REASONS = {
    MatchType.NOT_FOUND: "matches nothing in the output",
    MatchType.WRONG_LINE: "matches on the wrong line of the output",
    MatchType.EXCLUDED: "matches text that it forbids",
}
_NO_INPUT = "FileCheck is given no input; the tool may print to standard error, or need -S"
_REGEX_BLOCK = re.compile(rb"\{\{.*?\}\}|\[\[\w+:.*?\]\]")
_CLASS_OR_ESCAPE = re.compile(rb"(?<!\[)\[(?!\[)[^]]*\]|\\.")
_PYTHON_CLASSES = {rb"\d": b"0-9", rb"\w": b"A-Za-z0-9_", rb"\s": b" "}


class CheckFailure(NamedTuple):
    at: int | None
    """The line of the check, from 0. None if the fault is in no line."""
    reason: str


class CheckTrace:
    """What each check of a text matches in one output. Matching goes on after a failure. Lines count from 0."""

    def __init__(self, directives: Sequence[Directive], output: Source, events: Sequence[Event]) -> None:
        self.directives, self.output = directives, output
        self.failures: list[CheckFailure] = []
        self.by_line: defaultdict[int, list[Event]] = defaultdict(list)
        """For each check that holds: its matches, or the range in which a `-NOT` found nothing."""
        self._labels = [directive.line - 1 for directive in directives if directive.kind is DirectiveKind.LABEL]
        self._broken: set[int] = set()
        matched: list[Directive] = []
        for event in events:
            if event.outcome in FAILURES:
                self._add_failure(event, matched)
            elif event.outcome is not MatchType.LABEL_FOUND and event.directive.kind is not DirectiveKind.EOF:
                if event.directive.line:
                    self.by_line[event.directive.line - 1].append(event)
                if event.outcome is MatchType.MATCHED:
                    matched.append(event.directive)

    def _add_failure(self, event: Event, matched: list[Directive]) -> None:
        directive = event.directive
        self.failures.append(_failure_in(event))
        if event.outcome is MatchType.WRONG_LINE:
            self.by_line.pop(matched.pop().line - 1, None)
        was_tried = not event.faults
        if was_tried and directive.kind in BOUND and matched and matched[-1].kind is not DirectiveKind.LABEL:
            # That match may be an accident, as when the check of a deleted block finds some other line with a colon.
            self.by_line.pop(matched[-1].line - 1, None)
        line = directive.line or (matched[-1].line if matched else 0)
        self._broken.add(self._block_of(line - 1))
        if directive.kind is DirectiveKind.LABEL:
            self._broken.add(self._block_of(line - 2))

    def _block_of(self, at: int) -> int:
        return bisect_right(self._labels, at)

    def is_intact(self, at: int) -> bool:
        """Whether all checks hold between the labels around this line. Only then are its matches FileCheck's own."""
        return self._block_of(at) not in self._broken

    def has_failed(self, at: int) -> bool:
        """Not if it only lacks a variable, which a stale check above may have failed to define."""
        return at in self._reasons and "undefined variable" not in self._reasons[at]

    @cached_property
    def _reasons(self) -> dict[int | None, str]:
        return dict(self.failures)

    @cached_property
    def lines_read(self) -> set[int]:
        return {directive.line - 1 for directive in self.directives}

    @cached_property
    def matches(self) -> list[Event]:
        """In the order of the output."""
        found = []
        for events in self.by_line.values():
            found += [event for event in events if event.outcome is MatchType.MATCHED]
        return sorted(found, key=lambda event: (event.start, event.end))

    @cached_property
    def captures(self) -> dict[bytes, list[tuple[int, int]]]:
        """The ranges that each variable has held, in the order of the output."""
        found: dict[bytes, list[tuple[int, int]]] = {}
        for event in self.matches:
            for name, start, end in event.captures:
                found.setdefault(name, []).append((start, end))
        return found

    @cached_property
    def on_output_line(self) -> dict[int, list[Event]]:
        """The matches that touch each line of the output, counted from 1."""
        found: dict[int, list[Event]] = {}
        for event in self.matches:
            for line in self.output.lines(event.start, event.end):
                found.setdefault(line, []).append(event)
        return found


class CheckMatcher:
    """Remembers its answers, since an update asks about one text and one output several times."""

    def __init__(self) -> None:
        self._parsed: dict[tuple[bytes, Options], CheckFile | Refusal] = {}
        self._traces: dict[tuple[bytes, Options, bytes], CheckTrace] = {}
        self._failures: dict[tuple[bytes, Options, bytes], list[CheckFailure]] = {}

    def failures(self, lines: Sequence[str], command: CheckCommand) -> list[CheckFailure]:
        """Empty if the command passes. A `not` before FileCheck is heeded."""
        if isinstance(command.arguments, Refusal):
            return [] if command.run.has_foreign_checker else [_refused(command.arguments)]
        key = _check_text(lines, command), command.run.flags, command.call.input
        if key not in self._failures:
            self._failures[key] = self._verdict(*key)
        if not command.call.negated:
            return self._failures[key]
        return [] if self._failures[key] else [CheckFailure(None, "FileCheck passes, and is expected to fail")]

    def trace(self, lines: Sequence[str], command: CheckCommand) -> CheckTrace:
        key = _check_text(lines, command), command.run.flags, command.call.input
        if key not in self._traces:
            self._traces[key] = self._new_trace(*key)
        return self._traces[key]

    def _verdict(self, text: bytes, options: Options, output: bytes) -> list[CheckFailure]:
        checks = self._parse(text, options)
        if isinstance(checks, Refusal):
            return [_refused(checks)]
        if not output and not options.allow_empty:
            return [CheckFailure(None, _NO_INPUT)]
        known = self._traces.get((text, options, output))
        if known and not known.failures:
            return []
        return [_failure_in(event) for event in match(checks, output).failures]

    def _new_trace(self, text: bytes, options: Options, output: bytes) -> CheckTrace:
        checks = self._parse(text, options)
        if isinstance(checks, Refusal):
            checks = self._parse(text, options._replace(allow_unused_prefixes=True))
        if isinstance(checks, CheckFile):
            result = match_resuming(checks, output)
            return CheckTrace(checks.directives, result.input, result.events)
        # The checks cannot be parsed, so none of them is known to hold.
        found = scan(Source("", canonical(text, options.strict_whitespace)), options.prefixes, options.comments)
        directives = [each for each in found if each.kind not in (DirectiveKind.COMMENT, DirectiveKind.EOF)]
        trace = CheckTrace(directives, Source("", canonical(output, options.strict_whitespace)), ())
        if directives:
            trace.failures.append(_refused(checks))
            trace._broken.update(range(len(directives) + 1))
        return trace

    def _parse(self, text: bytes, options: Options) -> CheckFile | Refusal:
        if (text, options) not in self._parsed:
            self._parsed[text, options] = parse_checks(text, options, "")
        return self._parsed[text, options]


def _check_text(lines: Sequence[str], command: CheckCommand) -> bytes:
    text = encode("\n".join(only_part(lines, command.run.check_part)) + "\n")
    if command.run.has_foreign_checker:
        # PyPI's filecheck has Python's regexes. That program itself gives the verdict on the final text.
        return _REGEX_BLOCK.sub(lambda block: _CLASS_OR_ESCAPE.sub(_as_posix, block[0]), text)
    return text


def _as_posix(found: re.Match[bytes]) -> bytes:
    """`\\d` gives `[0-9]`, and `[\\d.]` gives `[0-9.]`."""
    text = found[0]
    if text in _PYTHON_CLASSES:
        return b"[%s]" % _PYTHON_CLASSES[text]
    for escape, members in _PYTHON_CLASSES.items():
        text = text.replace(escape, members)
    return text


def _failure_in(event: Event) -> CheckFailure:
    reason = "; ".join(fault.message for fault in event.faults) or _REASONS.get(event.outcome, "")
    at = event.directive.line - 1 if event.directive.line else None
    return CheckFailure(at, f"{event.directive.name} {reason}")


def _refused(refusal: Refusal) -> CheckFailure:
    complaint = refusal.complaints[0]
    at = complaint.line - 1 if complaint.line else None
    return CheckFailure(at, complaint.message.removeprefix("error: "))
