"""One FileCheck command with its checks parsed, to be put to many inputs."""

import os
from dataclasses import dataclass
from pathlib import Path

from litcheck_harness.filecheck import (
    CheckFile,
    DirectiveKind,
    Event,
    MatchType,
    Refusal,
    Source,
    Trace,
    match,
    parse_arguments,
    parse_checks,
)
from litcheck_harness.shell.records import CheckCall


@dataclass(frozen=True)
class CheckMatch:
    """Where a check matched, or where a -NOT searched."""

    event: Event
    output: Source
    """As FileCheck sees it. The event's offsets are into this."""
    lines: range
    """From 0, in the output."""

    @property
    def check_line(self) -> int:
        """From 1, in the check file; 0 for `--implicit-check-not`."""
        return self.event.directive.line

    @property
    def kind(self) -> DirectiveKind:
        return self.event.directive.kind

    @property
    def pattern(self) -> bytes:
        return self.event.directive.text

    @property
    def text(self) -> bytes:
        """What was matched or searched."""
        return self.output.text[self.event.start : self.event.end]

    @property
    def forbids(self) -> bool:
        return self.kind is DirectiveKind.NOT

    @property
    def is_next_line(self) -> bool:
        return self.kind in (DirectiveKind.NEXT, DirectiveKind.EMPTY)


@dataclass(frozen=True)
class Checker:
    path: str
    checks: CheckFile

    def matches(self, content: bytes) -> list[CheckMatch] | None:
        """In the order in which FileCheck makes them. None if the checks reject the content."""
        result = match(self.checks, content, Trace.MATCHES)
        if not (result.passed and self._takes(content)):
            return None
        matches = []
        for event in result.events:
            if event.outcome in (MatchType.MATCHED, MatchType.ABSENT) and event.directive.kind is not DirectiveKind.EOF:
                lines = result.input.lines(event.start, event.end)
                matches.append(CheckMatch(event, result.input, range(lines.start - 1, lines.stop - 1)))
        return matches

    def accepts(self, content: bytes) -> bool:
        return self._takes(content) and match(self.checks, content).passed

    def _takes(self, content: bytes) -> bool:
        return bool(content) or self.checks.options.allow_empty


def load_checker(call: CheckCall) -> Checker | str:
    """Or why FileCheck would refuse the command."""
    arguments = parse_arguments(call.argv, call.env)
    if isinstance(arguments, Refusal):
        return _reason(arguments)
    path = os.path.join(call.cwd, arguments.check_file)
    try:
        checks = parse_checks(Path(path).read_bytes(), arguments.options, path)
    except OSError as error:
        return f"{arguments.check_file}: {error.strerror}"
    return _reason(checks) if isinstance(checks, Refusal) else Checker(path, checks)


def _reason(refusal: Refusal) -> str:
    return "; ".join(complaint.message.removeprefix("error: ") for complaint in refusal.complaints)
