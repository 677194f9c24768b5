"""What a worker says about one test."""

import time
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from litcheck_harness.execution.transcript import Transcript
from litcheck_harness.lit_adapter.internals import TIMEOUT, UNRESOLVED, Result
from litcheck_harness.suite.test import SuiteTest
from litcheck_harness.targets.selection import Offer
from litcheck_harness.workers.pool import Lost

TargetResult = Literal["passed", "failed", "not run"]


class LineResult(NamedTuple):
    """Of one RUN line."""

    prefixes: tuple[str, ...]
    targets: tuple[str, ...]
    result: TargetResult


@dataclass(frozen=True)
class Outcome:
    result: Result
    targets: Mapping[str, TargetResult] = field(default_factory=dict)
    processors: Mapping[str, str] = field(default_factory=dict)
    """Of each of those targets that is more than a prefix."""
    lines: tuple[LineResult, ...] = ()
    offer: Offer = field(default_factory=Offer)
    """Under --target, what this test has to select from."""
    requires: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()
    """About this test, and worth showing even if it passed."""
    notices: tuple[str, ...] = ()
    """About the run. Other tests may bring the same ones."""
    used_servers: bool = False
    """Whether its worker has forked a command from a server."""
    explanation: Any = None
    """For a failure, what the run's `explain` made of it."""

    @property
    def code(self) -> str:
        return str(self.result.code.name)

    @property
    def is_failure(self) -> bool:
        return bool(self.result.code.isFailure)

    @property
    def was_updated(self) -> bool:
        return any(said and not said.startswith("not updated") for said in self.result.test_updater_outputs or ())

    @property
    def elapsed(self) -> float:
        return float(self.result.elapsed or 0)

    @property
    def output(self) -> str:
        """The text that lit's -v shows."""
        return str(self.result.output)


def take_outcome(test: SuiteTest, answer: Outcome | Lost) -> Outcome:
    """Also leaves the result in lit's own record of the test, from which lit's reports are made."""
    if isinstance(answer, Lost):
        code = TIMEOUT if answer.timed_out else UNRESOLVED
        answer = Outcome(Result(code, answer.reason, elapsed=0.0))
        answer.result.start = time.time()
    test.lit.result, test.lit.requires = answer.result, list(answer.requires)
    return answer


def results_by_target(transcript: Transcript) -> dict[str, TargetResult]:
    results: dict[str, TargetResult] = {name: "passed" for record in transcript.lines for name in record.targets}
    results.update((name, "not run") for _, names in transcript.not_reached for name in names)
    results.update((name, "failed") for record in transcript.lines if record.failed for name in record.targets)
    return results


def results_by_line(transcript: Transcript) -> tuple[LineResult, ...]:
    results = []
    for record in transcript.lines:
        results.append(LineResult(tuple(record.line.prefixes), record.targets, "failed" if record.failed else "passed"))
    for line, targets in transcript.not_reached:
        results.append(LineResult(tuple(line.prefixes), targets, "not run"))
    return tuple(results)
