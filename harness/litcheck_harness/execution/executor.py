"""Takes a script through the shell, line by line."""

import os
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass, replace
from functools import partial

from litcheck_harness.execution.extra_runs import Patience, run_without_trace
from litcheck_harness.execution.lines import LineRunner
from litcheck_harness.execution.steps import Ending, Step, ending_of, record_of
from litcheck_harness.execution.transcript import LineRecord, Transcript
from litcheck_harness.shell.bash import BashLine, BashRun
from litcheck_harness.shell.bash_environment import exported_names
from litcheck_harness.shell.inner.calls import Watch
from litcheck_harness.shell.invocation import Dialect
from litcheck_harness.shell.lit_dialect import LitDialect
from litcheck_harness.shell.programs import ShellTools
from litcheck_harness.shell.shell import Shell
from litcheck_harness.suite.script import Script
from litcheck_harness.suite.test import SuiteTest
from litcheck_harness.system.current import host
from litcheck_harness.system.deadline import Deadline
from litcheck_harness.targets.lines import assign_targets
from litcheck_harness.targets.selection import select_lines
from litcheck_harness.tools.toolbox import Toolbox
from litcheck_harness.tools.warm.policy import WarmPolicy


@dataclass(frozen=True)
class Mode:
    capture: bool = False
    """Record what each FileCheck is given, and count it as passed."""
    targets: frozenset[str] = frozenset()
    """Run only these targets' lines, and those that prepare their input. Empty for all."""
    go_on: bool = False
    """After a line with a FileCheck has failed, run the later targets' lines too, as far as that leaves no trace."""
    unwatched: bool = False
    """Give bash and `sh -c` their text as it is. With `go_on`, a line that fails there still gets its checks."""
    cold: bool = False
    counts_as: str = ""
    """Another name than the test's, for runs that give no verdict and so may use a server that has served the test."""
    per_test_coverage: bool = False
    log_limit: int | None = None
    """How many characters of a command's errors will be shown."""


def execute(test: SuiteTest, script: Script, toolbox: Toolbox, mode: Mode) -> Transcript:
    """To be called in a worker."""
    suite_folders = (test.lit.suite.source_root, test.lit.suite.exec_root)
    toolbox.turn_to(mode.counts_as or test.path, suite_folders, [line.text for line in script.lines], test.suite.warm)
    declared = test.suite.settings.targets
    targets = assign_targets(script, declared)
    every_line = dict.fromkeys(range(len(targets)), True)
    plan = select_lines(script, targets, declared, mode.targets) if mode.targets else every_line
    wanted_names = {name for position, wanted in plan.items() if wanted for name in targets[position].names}
    watch = Watch.NOTHING if mode.unwatched else Watch.RUN
    steps = [
        Step(
            position,
            script.lines[position],
            tuple(name for name in targets[position].names if name in wanted_names),
            Watch.CAPTURE if mode.capture or not wanted else watch,
            f"{'_'.join(test.lit.path_in_suite)}-%p-%m{position}.profraw" if mode.per_test_coverage else None,
        )
        for position, wanted in plan.items()
    ]
    _make_folders(test, script)
    stand_ins = toolbox.stand_ins(test.suite.toolchain)
    stand_ins.take_refusal()  # That of a test that was cut short.
    warm = WarmPolicy(enabled=False) if mode.cold else test.suite.warm
    tools = ShellTools(toolbox, test.suite.toolchain, warm, stand_ins, mode.log_limit)
    env = {**stand_ins.added_to(test.lit.config.environment), "LIT_CURRENT_TESTCASE": test.name}
    started = time.monotonic()
    records = _run(test, script, steps, tools, env, mode.go_on)
    if mode.unwatched and mode.go_on:
        records = _with_hidden_checks(test, script, steps, tools, env, records, Patience(started))
    processors = {name: processor for line in targets for name, processor in line.processors.items()}
    return Transcript(tuple(records), tuple((step.line, step.targets) for step in steps[len(records) :]), processors)


def _run(
    test: SuiteTest, script: Script, steps: Sequence[Step], tools: ShellTools, env: Mapping[str, str], go_on: bool
) -> list[LineRecord]:
    with ExitStack() as opened:
        dialect: Dialect
        if not test.runs_in_bash:
            dialect = LitDialect(script.cwd, env)
        elif host.has_fast_paths and not script.needs_bash and (names := exported_names(test.suite.bash, env)):
            from litcheck_harness.shell.bash_dialect import BashDialect  # It needs Linux's /proc.

            dialect = BashDialect(script.cwd, env, test.suite.bash, names, _script_path(script))
            opened.callback(dialect.close)
        else:
            return _run_in_bash(test, script, steps, tools, env)
        shell = opened.enter_context(closing(Shell(dialect, tools, test.lit.config.pipefail)))
        return LineRunner(test, script, steps, shell, go_on).run()


def _run_in_bash(
    test: SuiteTest, script: Script, steps: Sequence[Step], tools: ShellTools, env: Mapping[str, str]
) -> list[LineRecord]:
    lines = []
    for step in steps:
        text = f"export LLVM_PROFILE_FILE={step.profile}; {step.line.text}" if step.profile else step.line.text
        place = f"RUN: at line {step.line.line}" if step.line.line else "preamble command line"
        lines.append(BashLine(text, place, step.watch))
    if not lines:
        return []
    run = BashRun(lines, tools.stand_ins)
    start = partial(
        run.run, test.suite.bash or "/bin/sh", _script_path(script), script.cwd, env, test.lit.config.pipefail
    )
    ending = ending_of(start, Deadline(test.timeout))
    if ending.timed_out:
        tools.toolbox.stop_everything()
    traces = run.traces(None if ending.error else ending.status)
    endings = [*[Ending(0)] * (len(traces) - 1), ending]
    return list(map(record_of, steps, traces, endings))


def _with_hidden_checks(
    test: SuiteTest,
    script: Script,
    steps: Sequence[Step],
    tools: ShellTools,
    env: Mapping[str, str],
    records: list[LineRecord],
    patience: Patience,
) -> list[LineRecord]:
    """A failure inside another shell needs FileCheck's input for its report, so the test is run again to see that."""
    place = next((place for place, record in enumerate(records) if record.failed), None)
    if place is None or records[place].error or not records[place].checks_in_another_shell:
        return records
    failure = records[place]

    def run_again(variables: dict[str, str]) -> Iterator[LineRecord]:
        cold = tools._replace(warm=WarmPolicy(enabled=False))
        tools.toolbox.spare_cores.forgo()
        yield _run(test, script, [*steps[:place], steps[place].watched()], cold, {**env, **variables}, go_on=False)[-1]

    own_files = (script.temp_path, _script_path(script))
    for again in run_without_trace(run_again, own_files, tools.stand_ins.folder, patience):
        if (again.line, again.status) == (failure.line, failure.status):
            commands = (*failure.commands, *(command for command in again.commands[-1:] if command.is_inner))
            records[place] = replace(failure, commands=commands, checks=again.checks)
    return records


def _script_path(script: Script) -> str:
    return f"{script.temp_path.removesuffix('.tmp')}.script"


def _make_folders(test: SuiteTest, script: Script) -> None:
    temp_folder = os.path.dirname(script.temp_path)
    uses_temp_folder = any(os.path.basename(temp_folder) in line.text for line in script.lines)
    os.makedirs(temp_folder if uses_temp_folder or test.suite.configured_in_python else script.cwd, exist_ok=True)
