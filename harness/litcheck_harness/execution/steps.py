"""A RUN line as the executor takes it, and what became of it."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from litcheck_harness.execution.transcript import LineRecord
from litcheck_harness.shell.inner.calls import Watch
from litcheck_harness.shell.records import LineLog, ShellError
from litcheck_harness.shell.shell import Shell
from litcheck_harness.suite.script import RunLine
from litcheck_harness.system.deadline import Deadline, TimeIsUp

SHELL_ERROR = 127


class Step(NamedTuple):
    position: int
    line: RunLine
    targets: tuple[str, ...]
    watch: Watch
    profile: str | None

    def watched(self) -> "Step":
        return self._replace(watch=Watch.RUN) if self.watch is Watch.NOTHING else self


class Ending(NamedTuple):
    status: int
    error: str | None = None
    unresolved: bool = False
    timed_out: bool = False


class StepResult(NamedTuple):
    record: LineRecord
    trace: LineLog

    @property
    def only_its_target_failed(self) -> bool:
        # Later lines may count on everything in this one having run, a `cd` before an `rm` for instance.
        is_for_a_target = bool(self.trace.checks or self.record.targets)
        return is_for_a_target and self.trace.reached_end and self.record.error is None


def run_step(step: Step, shell: Shell, deadline: Deadline) -> StepResult:
    trace = LineLog()
    shell.turn_to_line(step.position)
    if step.profile:
        shell.export("LLVM_PROFILE_FILE", step.profile)
    ending = ending_of(partial(shell.run, step.line.pipelines, trace, step.watch), deadline)
    return StepResult(record_of(step, trace, ending), trace)


def ending_of(work: Callable[[], int], deadline: Deadline) -> Ending:
    try:
        with deadline:
            return Ending(work())
    except ShellError as error:
        return Ending(SHELL_ERROR, str(error), error.unresolved)
    except TimeIsUp:
        return Ending(SHELL_ERROR, f"Reached timeout of {deadline.seconds} seconds", timed_out=True)
    except MemoryError:
        return Ending(SHELL_ERROR, "litcheck ran out of memory for the output of this line", unresolved=True)


def record_of(step: Step, trace: LineLog, ending: Ending) -> LineRecord:
    commands, checks = tuple(trace.commands), tuple(trace.checks)
    return LineRecord(step.line, step.targets, commands=commands, checks=checks, **ending._asdict())
