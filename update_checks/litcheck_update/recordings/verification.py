"""Matches a test's checks against the output already in hand."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from litcheck_harness.filecheck import CheckFile, Event, Options, Refusal, match, parse_checks
from litcheck_update.recordings.bench import Checked
from litcheck_update.testfile.parts import only_part
from litcheck_update.testfile.saved import decode, encode


@dataclass(frozen=True)
class Failure:
    checked: Checked
    line: int | None
    """Of the check, in the text that was matched."""
    reason: str


def failures(content: bytes, commands: Sequence[Checked]) -> list[Failure]:
    parts = dict.fromkeys(checked.run.check_part for checked in commands)
    found = []
    for part in parts:
        visible = encode("\n".join(only_part(decode(content).split("\n"), part))) if part else content
        found += _failures(visible, [checked for checked in commands if checked.run.check_part == part])
    return found


def _failures(content: bytes, commands: Sequence[Checked]) -> list[Failure]:
    parsed: dict[Options, CheckFile | Refusal] = {}
    passed: set[tuple[Options, bytes, bool]] = set()
    found: list[Failure] = []
    for checked in commands:
        if isinstance(checked.arguments, Refusal):
            found += [] if checked.run.has_foreign_checker else refusals(checked, checked.arguments)
            continue
        options = checked.arguments.options
        if (case := (options, checked.call.input, checked.call.negated)) in passed:
            continue
        if options not in parsed:
            parsed[options] = parse_checks(content, options, "")
        faults = list(_faults(checked, parsed[options], options))
        if checked.call.negated:
            faults = [] if faults else [Failure(checked, None, "FileCheck passes, and is expected to fail")]
        found += faults
        if not faults:
            passed.add(case)
    return found


def _faults(checked: Checked, checks: CheckFile | Refusal, options: Options) -> Iterator[Failure]:
    if isinstance(checks, Refusal):
        yield from refusals(checked, checks)
    elif not checked.call.input and not options.allow_empty:
        yield Failure(checked, None, "FileCheck is given no input; the tool may print to standard error, or need -S")
    else:
        yield from (failure_in(checked, event) for event in match(checks, checked.call.input).failures)


def failure_in(checked: Checked, event: Event) -> Failure:
    reason = "; ".join(fault.message for fault in event.faults) or _REASONS.get(event.outcome.name, "")
    return Failure(checked, event.directive.line or None, f"{event.directive.name} {reason}")


_REASONS = {
    "NOT_FOUND": "matches nothing in the output",
    "WRONG_LINE": "matches on the wrong line of the output",
    "EXCLUDED": "matches text that it forbids",
}


def refusals(checked: Checked, refusal: Refusal) -> list[Failure]:
    complaint = refusal.complaints[0]
    return [Failure(checked, complaint.line or None, complaint.message.removeprefix("error: "))]
