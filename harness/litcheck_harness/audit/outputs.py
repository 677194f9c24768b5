"""Pairs each output that a test hands to FileCheck with the places where its checks matched."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from litcheck_harness.audit.matching import Checker, Hit, load_checker
from litcheck_harness.audit.results import Finding, Weakness, run_label
from litcheck_harness.execution.transcript import LineRecord, Transcript
from litcheck_harness.reading.functions import Outline
from litcheck_harness.reading.language import Language
from litcheck_harness.reading.resources import checks_resources
from litcheck_harness.shell.records import CheckCall


@dataclass
class CheckedOutput:
    run_line: int
    targets: tuple[str, ...]
    content: bytes
    languages: Sequence[Language]
    source_names: Collection[str]
    checks: list[tuple[Checker, list[Hit]]] = field(default_factory=list)
    """More than one where several FileCheck commands read the same output."""

    @cached_property
    def lines(self) -> list[str]:
        return self.content.decode(errors="surrogateescape").removesuffix("\n").split("\n")

    @cached_property
    def functions(self) -> Outline:
        return Outline("\n".join(self.lines) + "\n", self.languages, self.source_names)

    @cached_property
    def matched(self) -> set[int]:
        return {line for hit in self.hits if not hit.forbids for line in hit.lines}

    @cached_property
    def searched(self) -> set[int]:
        """The lines that a -NOT looks at."""
        return {line for lines in {hit.lines for hit in self.hits if hit.forbids} for line in lines}

    @property
    def label(self) -> str:
        return run_label(self.run_line, self.targets)

    def finding(self, kind: Weakness, line: int, message: str, function: str | None, is_sure: bool) -> Finding:
        return Finding(kind, line, message, self.run_line, self.targets, function, is_sure)

    @property
    def hits(self) -> Iterator[Hit]:
        return (hit for _, hits in self.checks for hit in hits)


def checked_outputs(
    transcript: Transcript, languages: Sequence[Language], source_names: Collection[str]
) -> list[CheckedOutput] | str:
    """Or why the test does not pass."""
    outputs: dict[object, CheckedOutput] = {}
    for record, call in check_calls(transcript):
        checker = load_checker(call)
        if isinstance(checker, str):
            return f"its FileCheck at line {record.line.line} cannot start: {checker}"
        hits = checker.hits(call.input)
        if (hits is None) != call.negated:
            return f"it fails at line {record.line.line}"
        # Resource checks are about no code, and the line that they measure is audited.
        if hits is not None and not checks_resources(call.argv):
            # Two targets may give the same output, and each has findings of its own.
            targets = tuple(target for target in record.targets if target in transcript.processors)
            key = (call.input, tuple(producer.words for producer in call.producers), targets)
            output = CheckedOutput(record.line.line, record.targets, call.input, languages, source_names)
            outputs.setdefault(key, output).checks.append((checker, hits))
    return list(outputs.values())


def check_calls(transcript: Transcript) -> Iterator[tuple[LineRecord, CheckCall]]:
    return ((record, call) for record in transcript.lines for call in record.checks)
