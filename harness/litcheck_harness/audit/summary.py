"""The audits of many tests, added up."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from litcheck_harness.audit.results import Audit, OutputAudit, Score, Weakness


@dataclass(frozen=True)
class Summary:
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
    def counts(self) -> dict[Weakness, int]:
        found = Counter(finding.kind for _, audit in self.tests for finding in audit.findings)
        return {kind: found[kind] for kind in Weakness}

    def score(self, generated: bool | None = None) -> Score:
        audits = (audit for _, audit in self.tests if generated in (None, audit.generated))
        return Score.of(output for audit in audits for output in audit.outputs)

    @property
    def by_target(self) -> dict[str, Score]:
        """The targets with the most mutations first."""
        outputs: dict[str, list[OutputAudit]] = {}
        for output in (output for _, audit in self.tests for output in audit.outputs):
            for target in output.targets:
                outputs.setdefault(target, []).append(output)
        scores = {target: Score.of(own) for target, own in sorted(outputs.items())}
        return dict(sorted(scores.items(), key=lambda entry: -entry[1].mutations))
