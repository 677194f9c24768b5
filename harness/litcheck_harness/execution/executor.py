"""Takes a script through the shell, line by line."""

import os
from dataclasses import dataclass, replace

from litcheck_harness.execution.transcript import LineRecord, Transcript
from litcheck_harness.shell.pipeline import Tools
from litcheck_harness.shell.records import ShellError
from litcheck_harness.shell.shell import Shell, Trace
from litcheck_harness.suite.script import Script
from litcheck_harness.suite.test import SuiteTest
from litcheck_harness.system.deadline import Deadline, TimeIsUp
from litcheck_harness.targets.lines import assign_targets
from litcheck_harness.targets.selection import select_lines
from litcheck_harness.tools.toolbox import Toolbox
from litcheck_harness.tools.warm.servers import WarmPolicy

SHELL_ERROR = 127


@dataclass(frozen=True)
class Mode:
    capture: bool = False
    """Record what each FileCheck is given, and count it as passed."""
    targets: frozenset[str] = frozenset()
    """Run only these targets' lines, and those that prepare their input. Empty for all."""
    go_on: bool = False
    """After a line with a FileCheck has failed, run the later lines too, if one of them has a target."""
    cold: bool = False
    per_test_coverage: bool = False


def execute(test: SuiteTest, script: Script, toolbox: Toolbox, mode: Mode) -> Transcript:
    """To be called in a worker."""
    toolbox.turn_to(test.path)
    declared = test.suite.settings.targets
    targets = assign_targets(script, declared)
    every_line = dict.fromkeys(range(len(targets)), True)
    plan = select_lines(script, targets, declared, mode.targets) if mode.targets else every_line
    wanted_names = {name for position, wanted in plan.items() if wanted for name in targets[position].names}
    counted = [tuple(name for name in line.names if name in wanted_names) for line in targets]
    shell = _open_shell(test, script, toolbox, mode)
    last_targeted = max((position for position in plan if targets[position].names), default=-1)
    records: list[LineRecord] = []
    deadline = Deadline(test.timeout)
    for position, wanted in plan.items():
        line, trace = script.lines[position], Trace()
        if mode.per_test_coverage:
            shell.export("LLVM_PROFILE_FILE", f"{'_'.join(test.lit.path_in_suite)}-%p-%m{position}.profraw")
        record = LineRecord(line, counted[position], SHELL_ERROR, (), ())
        try:
            with deadline:
                record = replace(record, status=shell.run(line.pipelines, trace, mode.capture or not wanted))
        except ShellError as error:
            record = replace(record, error=str(error), unresolved=error.unresolved)
        except TimeIsUp:
            record = replace(record, error=f"Reached timeout of {test.timeout} seconds", timed_out=True)
        records.append(replace(record, commands=tuple(trace.commands), checks=tuple(trace.checks)))
        if record.timed_out or trace.left_processes:
            toolbox.stop_everything()
        if record.failed and not (mode.go_on and position < last_targeted and _only_its_target_failed(record, trace)):
            break
    not_reached = tuple((script.lines[position], counted[position]) for position in list(plan)[len(records) :])
    processors = {name: processor for line in targets for name, processor in line.processors.items()}
    return Transcript(tuple(records), not_reached, processors)


def _only_its_target_failed(record: LineRecord, trace: Trace) -> bool:
    # Later lines may count on everything in this one having run, a `cd` before an `rm` for instance.
    return bool(trace.checks or record.targets) and trace.reached_end and record.error is None


def _open_shell(test: SuiteTest, script: Script, toolbox: Toolbox, mode: Mode) -> Shell:
    temp_folder = os.path.dirname(script.temp_path)
    uses_temp_folder = any(os.path.basename(temp_folder) in line.text for line in script.lines)
    os.makedirs(temp_folder if uses_temp_folder or test.suite.configured_in_python else script.cwd, exist_ok=True)
    tools = Tools(toolbox, test.suite.toolchain, WarmPolicy(enabled=False) if mode.cold else test.suite.warm)
    config = test.lit.config
    return Shell(script.cwd, {**config.environment, "LIT_CURRENT_TESTCASE": test.name}, tools, config.pipefail)
