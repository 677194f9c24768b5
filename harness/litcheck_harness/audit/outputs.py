"""Pairs each output that a test hands to FileCheck with the places where its checks matched."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from litcheck_harness.audit.matching import Checker, CheckMatch, load_checker
from litcheck_harness.audit.results import AuditRule, run_label
from litcheck_harness.audit.sections import SectionedOutline
from litcheck_harness.execution.transcript import LineRecord, Transcript
from litcheck_harness.reading.language import Language
from litcheck_harness.reading.resources import checks_resources
from litcheck_harness.reports.diagnostic import Diagnostic, Level
from litcheck_harness.shell.records import CheckCall


@dataclass
class CheckedOutput:
    run_line: int
    targets: tuple[str, ...]
    content: bytes
    languages: Sequence[Language]
    source_names: Collection[str]
    checks: list[tuple[Checker, list[CheckMatch]]] = field(default_factory=list)
    """More than one where several FileCheck commands read the same output."""

    @cached_property
    def lines(self) -> list[str]:
        return self.content.decode(errors="surrogateescape").removesuffix("\n").split("\n")

    @cached_property
    def functions(self) -> SectionedOutline:
        return SectionedOutline("\n".join(self.lines) + "\n", self.languages, self.source_names)

    @cached_property
    def matched(self) -> set[int]:
        lines: set[int] = set()
        for match in self.matches:
            if not match.forbids:
                lines.update(match.lines)
        return lines

    @cached_property
    def searched(self) -> set[int]:
        """The lines that a -NOT looks at."""
        ranges = {match.lines for match in self.matches if match.forbids}
        return set().union(*ranges)

    @property
    def label(self) -> str:
        return run_label(self.run_line, self.targets)

    @property
    def matches(self) -> Iterator[CheckMatch]:
        for _, matches in self.checks:
            yield from matches

    def finding(self, rule: AuditRule, line: int, message: str, function: str | None, level: Level) -> Diagnostic:
        """Its path is filled in later."""
        return Diagnostic(
            "", line, message, targets=self.targets, rule=rule, level=level, function=function, run_line=self.run_line
        )


def checked_outputs(
    transcript: Transcript, languages: Sequence[Language], source_names: Collection[str]
) -> list[CheckedOutput] | str:
    """Or why the test does not pass."""
    outputs: dict[object, CheckedOutput] = {}
    for record, call in _check_calls(transcript):
        checker = load_checker(call)
        if isinstance(checker, str):
            return f"its FileCheck at line {record.line.line} cannot start: {checker}"
        matches = checker.matches(call.input)
        if (matches is None) != call.negated:
            return f"it fails at line {record.line.line}"
        # Resource checks are about no code, and the line that they measure is audited.
        if matches is not None and not checks_resources(call.argv):
            # Two targets may give the same output, and each has findings of its own.
            targets = tuple(target for target in record.targets if target in transcript.processors)
            key = (call.input, tuple(producer.words for producer in call.producers), targets)
            output = CheckedOutput(record.line.line, record.targets, call.input, languages, source_names)
            outputs.setdefault(key, output).checks.append((checker, matches))
    return list(outputs.values())


def _check_calls(transcript: Transcript) -> Iterator[tuple[LineRecord, CheckCall]]:
    for record in transcript.lines:
        for call in record.checks:
            yield record, call
