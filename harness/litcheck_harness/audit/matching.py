"""One FileCheck command with its checks parsed, to be put to many inputs."""

import os
from dataclasses import dataclass
from pathlib import Path

from litcheck_harness.filecheck import (
    CheckFile,
    DirectiveKind,
    Event,
    Outcome,
    Refusal,
    Source,
    Trace,
    match,
    parse_arguments,
    parse_checks,
)
from litcheck_harness.shell.records import CheckCall


@dataclass(frozen=True)
class Hit:
    """Where a check matched, or where a -NOT searched."""

    check_line: int
    """From 1, in the check file; 0 for `--implicit-check-not`."""
    kind: DirectiveKind
    pattern: bytes
    lines: range
    """From 0, in the output."""
    is_blank: bool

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

    def hits(self, content: bytes) -> list[Hit] | None:
        """None if the checks reject the content."""
        result = match(self.checks, content, Trace.MATCHES)
        if not (result.passed and self._takes(content)):
            return None
        events = (event for event in result.events if event.outcome in (Outcome.MATCHED, Outcome.ABSENT))
        return [_hit(event, result.input) for event in events if event.directive.kind is not DirectiveKind.EOF]

    def accepts(self, content: bytes) -> bool:
        return self._takes(content) and match(self.checks, content).passed

    def _takes(self, content: bytes) -> bool:
        return bool(content) or self.checks.options.allow_empty


def _hit(event: Event, output: Source) -> Hit:
    lines = output.lines(event.start, event.end)
    is_blank = event.outcome is Outcome.ABSENT and not output.text[event.start : event.end].strip()
    check = event.directive
    return Hit(check.line, check.kind, check.text, range(lines.start - 1, lines.stop - 1), is_blank)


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
