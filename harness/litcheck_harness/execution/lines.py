"""Takes a test's lines through litcheck's own shell: in turn, side by side, and on after a failure.

Only a line that runs in its turn may change anything. The others are confined, and have no result if they try.
"""

import os
import re
import time
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import takewhile

from litcheck_harness.execution.extra_runs import Patience, run_without_trace
from litcheck_harness.execution.steps import Step, StepResult, ending_of, run_step
from litcheck_harness.execution.transcript import LineRecord
from litcheck_harness.shell.shell import Shell
from litcheck_harness.suite.script import Script
from litcheck_harness.suite.test import SuiteTest
from litcheck_harness.system.deadline import Deadline
from litcheck_harness.workers.spare_cores import CoresInPipe

_SLOW_TOOL = re.compile(r"(opt|llc|llvm-(as|dis|mc|mca)|mlir-(opt|translate)|clang(\+\+)?)(-\d+)?")


class LineRunner:
    def __init__(self, test: SuiteTest, script: Script, steps: Sequence[Step], shell: Shell, go_on: bool) -> None:
        self._test = test
        self._script = script
        self._steps = steps
        self._shell = shell
        self._go_on = go_on
        self._toolbox = shell.tools.toolbox
        self._deadline = Deadline(test.timeout)
        self._started = time.monotonic()
        self._records: list[LineRecord] = []
        self._patience: Patience | None = None
        """Set by the first failure, where lit would have stopped."""
        # A timeout is for the time of all lines in a row, and a group may stand for memory or for a device.
        self._may_spread = not (test.timeout or test.lit.config.parallelism_group or any(s.profile for s in steps))

    def run(self) -> list[LineRecord]:
        while rest := self._steps[len(self._records) :]:
            if batch := self._batch_to_spread(rest):
                self._spread(batch)
            elif self._patience:
                self._run_extra(rest, self._patience)
            else:
                self._run_in_turn(rest[0])
        self._wait_for_background()
        return self._records

    def _run_in_turn(self, step: Step) -> None:
        result = run_step(step, self._shell, self._deadline)
        if result.record.timed_out or result.trace.left_processes:
            self._toolbox.stop_everything()
        self._add(result)

    def _add(self, result: StepResult) -> None:
        self._records.append(result.record)
        if self._patience:
            self._patience.renew()
        if not result.record.failed:
            return
        self._patience = self._patience or Patience(self._started)
        end = len(self._records)
        if self._go_on and result.only_its_target_failed:
            end = max([end, *(place for place, step in enumerate(self._steps, 1) if step.targets)])
        self._steps = self._steps[:end]

    def _batch_to_spread(self, rest: Sequence[Step]) -> list[Step]:
        """Nothing unless a core has been borrowed for it."""
        if not (self._may_spread and len(rest) > 1 and self._toolbox.spare_cores.take(1)):
            return []
        batch = list(takewhile(self._is_worth_spreading, rest))
        if len(batch) > 1:
            return batch
        self._toolbox.spare_cores.give(1)
        return []

    def _is_worth_spreading(self, step: Step) -> bool:
        """A guess that the line is slow and changes nothing. A wrong one costs only time."""
        commands = step.line.commands
        if self._script.temp_path in step.line.text:
            return False
        if self._test.runs_in_bash and len(commands) == 1:
            return False  # bash remembers where it found the program.
        for command in commands:
            for redirect in command.redirects:
                if redirect.operator != ("<",) and redirect.target not in ("1", os.devnull):
                    return False
        return any(_SLOW_TOOL.fullmatch(os.path.basename(word)) for each in commands for word in each.words[:2])

    def _spread(self, batch: Sequence[Step]) -> None:
        from litcheck_harness.workers.side_by_side import SideBySide  # Only Linux has cores to borrow.

        cores = self._toolbox.spare_cores
        assert isinstance(cores, CoresInPipe)
        self._shell.preload()
        tasks = [partial(self._run_ahead, step) for step in batch]
        with SideBySide(tasks, cores, borrowed=1) as forks:
            for place in range(len(batch)):
                result = forks.result(place, self._patience.until if self._patience else None)
                if result is None:
                    # The line has changed nothing yet, so it can start again. Those after it ran too early.
                    self._may_spread = False
                    return
                self._add(result)
                if len(self._records) == len(self._steps):
                    return

    def _run_ahead(self, step: Step) -> StepResult | None:
        """In a fork. None if the line changes the shell itself, as `cd` does."""
        before = self._shell.state()
        result = run_step(step, self._shell.without_servers(), self._deadline)
        return result if self._shell.state() == before else None

    def _run_extra(self, rest: Sequence[Step], patience: Patience) -> None:
        scratch = self._shell.tools.stand_ins.folder
        work = partial(self._extra_records, rest)
        for record in run_without_trace(work, [self._script.temp_path], scratch, patience):
            # What it wrote is gone.
            commands = tuple(command._replace(output_files=()) for command in record.commands)
            self._records.append(replace(record, commands=commands))
        self._steps = self._steps[: len(self._records)]

    def _extra_records(self, rest: Sequence[Step], variables: dict[str, str]) -> Iterator[LineRecord]:
        """In a fork."""
        shell = self._shell.without_servers()
        for name, value in variables.items():
            shell.export(name, value)
        for step in rest:
            result = run_step(step.watched(), shell, Deadline(0))
            yield result.record
            if result.record.failed and not result.only_its_target_failed:
                return

    def _wait_for_background(self) -> None:
        if not self._shell.has_background:
            return
        ending = ending_of(self._shell.wait_for_background, self._deadline)
        if ending.timed_out:
            self._toolbox.stop_everything()
            last = next((place for place, record in enumerate(self._records) if record.failed), -1)
            self._records[last] = replace(self._records[last], **ending._asdict())
