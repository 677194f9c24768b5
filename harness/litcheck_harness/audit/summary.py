"""The audits of many tests, added up."""

from collections.abc import Sequence
from dataclasses import dataclass

from litcheck_harness.audit.results import Audit, OutputAudit, Score
from litcheck_harness.reports.diagnostic import Diagnostic


@dataclass(frozen=True)
class AuditSummary:
    banner: str
    tests: Sequence[tuple[str, Audit]]
    """Each with its path."""

    @property
    def audited(self) -> list[tuple[str, Audit]]:
        return [(path, audit) for path, audit in self.tests if not audit.skipped]

    @property
    def skipped(self) -> list[tuple[str, Audit]]:
        return [(path, audit) for path, audit in self.tests if audit.skipped]

    @property
    def broken(self) -> int:
        return sum(audit.is_broken for _, audit in self.tests)

    @property
    def findings(self) -> list[Diagnostic]:
        findings: list[Diagnostic] = []
        for _, audit in self.tests:
            findings += audit.findings
        return findings

    def score(self, generated: bool | None = None) -> Score:
        """Of all tests, or only of those that are generated, or of those that are not."""
        outputs: list[OutputAudit] = []
        for _, audit in self.tests:
            if generated is None or generated == audit.generated:
                outputs += audit.outputs
        return Score.of(outputs)

    @property
    def by_target(self) -> dict[str, Score]:
        """The targets with the most mutations first."""
        outputs: dict[str, list[OutputAudit]] = {}
        for _, audit in self.tests:
            for output in audit.outputs:
                for target in output.targets:
                    outputs.setdefault(target, []).append(output)
        scores = {target: Score.of(own) for target, own in sorted(outputs.items())}
        return dict(sorted(scores.items(), key=lambda entry: -entry[1].mutations))
