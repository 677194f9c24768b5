"""The record of one run through a test's RUN lines."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from litcheck_harness.shell.checkers import is_checker
from litcheck_harness.shell.inner.calls import hides_a_check
from litcheck_harness.shell.records import CheckCall, CommandRecord
from litcheck_harness.suite.script import RunLine


@dataclass(frozen=True)
class LineRecord:
    line: RunLine
    targets: tuple[str, ...]
    status: int
    commands: tuple[CommandRecord, ...]
    checks: tuple[CheckCall, ...]
    error: str | None = None
    """Why the shell gave up, if it did."""
    unresolved: bool = False
    timed_out: bool = False

    @property
    def failed(self) -> bool:
        return self.status != 0

    @property
    def checks_in_another_shell(self) -> bool:
        """Then `checks` is complete only if the line was watched."""
        return any(hides_a_check(command.argv) for command in self.commands)

    @property
    def only_checks_failed(self) -> bool:
        """Whether its other commands passed, and did just what they would have done had every FileCheck passed too."""
        if all((call.status == 0) != call.negated for call in self.checks):
            return not self.failed
        others = (command for command in self.commands if not (command.argv and is_checker(command.argv[0])))
        return not self.error and len(self.line.pipelines) == 1 and all(command.status == 0 for command in others)


@dataclass(frozen=True)
class Transcript:
    lines: tuple[LineRecord, ...]
    """Those that were started."""
    not_reached: tuple[tuple[RunLine, tuple[str, ...]], ...]
    """Those after a failure that were not, each with its targets."""
    processors: Mapping[str, str] = field(default_factory=dict)
    """Of each target that is more than a prefix."""

    @property
    def first_failure(self) -> LineRecord | None:
        return next((record for record in self.lines if record.failed), None)

    @property
    def only_checks_failed(self) -> bool:
        return all(record.only_checks_failed for record in self.lines)
