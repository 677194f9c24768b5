"""Takes a script through the shell, line by line."""

import os
from collections.abc import Callable, Generator, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, closing, nullcontext
from dataclasses import dataclass
from functools import cache, partial
from typing import NamedTuple

from litcheck_harness.execution.independence import is_independent
from litcheck_harness.execution.transcript import LineRecord, Transcript
from litcheck_harness.shell.bash import BashLine, BashRun
from litcheck_harness.shell.bash_dialect import BashDialect
from litcheck_harness.shell.bash_subset import leaves_bash_as_it_is
from litcheck_harness.shell.invocation import Dialect
from litcheck_harness.shell.lit_dialect import LitDialect
from litcheck_harness.shell.programs import Tools
from litcheck_harness.shell.records import ShellError, Trace
from litcheck_harness.shell.shell import Shell
from litcheck_harness.suite.script import RunLine, Script
from litcheck_harness.suite.test import SuiteTest
from litcheck_harness.system.deadline import Deadline, TimeIsUp
from litcheck_harness.targets.lines import assign_targets
from litcheck_harness.targets.selection import select_lines
from litcheck_harness.tools.toolbox import Toolbox
from litcheck_harness.tools.warm.servers import WarmPolicy
from litcheck_harness.workers.pool import Lost
from litcheck_harness.workers.side_by_side import SideBySide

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
    log_limit: int | None = None
    """How many characters of a command's errors will be shown."""


class _Step(NamedTuple):
    line: RunLine
    targets: tuple[str, ...]
    capture: bool
    profile: str | None


class _Ending(NamedTuple):
    status: int
    error: str | None = None
    unresolved: bool = False
    timed_out: bool = False


def execute(test: SuiteTest, script: Script, toolbox: Toolbox, mode: Mode) -> Transcript:
    """To be called in a worker."""
    suite_folders = (test.lit.suite.source_root, test.lit.suite.exec_root)
    toolbox.turn_to(test.path, suite_folders, [line.text for line in script.lines], test.suite.warm)
    declared = test.suite.settings.targets
    targets = assign_targets(script, declared)
    every_line = dict.fromkeys(range(len(targets)), True)
    plan = select_lines(script, targets, declared, mode.targets) if mode.targets else every_line
    wanted_names = {name for position, wanted in plan.items() if wanted for name in targets[position].names}
    steps = [
        _Step(
            script.lines[position],
            tuple(name for name in targets[position].names if name in wanted_names),
            mode.capture or not wanted,
            f"{'_'.join(test.lit.path_in_suite)}-%p-%m{position}.profraw" if mode.per_test_coverage else None,
        )
        for position, wanted in plan.items()
    ]
    _make_folders(test, script)
    stand_ins = toolbox.stand_ins(test.suite.toolchain)
    stand_ins.take_refusal()  # That of a test that was cut short.
    warm = WarmPolicy(enabled=False) if mode.cold else test.suite.warm
    tools = Tools(toolbox, test.suite.toolchain, warm, stand_ins, mode.log_limit)
    env = {**stand_ins.added_to(test.lit.config.environment), "LIT_CURRENT_TESTCASE": test.name}
    if test.runs_in_bash and (script.needs_bash or not test.suite.bash or not leaves_bash_as_it_is(env)):
        records = _run_in_bash(test, script, steps, tools, env)
    else:
        with _dialect(test, script.cwd, env) as dialect:
            shell = Shell(dialect, tools, test.lit.config.pipefail)
            records = _run_here(test, script, steps, shell, toolbox, mode.go_on)
    processors = {name: processor for line in targets for name, processor in line.processors.items()}
    return Transcript(tuple(records), tuple((step.line, step.targets) for step in steps[len(records) :]), processors)


def _dialect(test: SuiteTest, cwd: str, env: Mapping[str, str]) -> AbstractContextManager[Dialect]:
    return closing(BashDialect(cwd, env, test.suite.bash)) if test.runs_in_bash else nullcontext(LitDialect(cwd, env))


def _run_here(
    test: SuiteTest, script: Script, steps: Sequence[_Step], shell: Shell, toolbox: Toolbox, go_on: bool
) -> list[LineRecord]:
    last_targeted = max((place for place, step in enumerate(steps) if step.targets), default=-1)
    records: list[LineRecord] = []
    with closing(_results(test, script, steps, shell, toolbox)) as results:
        for place, (ending, trace) in enumerate(results):
            record = _record(steps[place], trace, ending)
            records.append(record)
            if record.failed and not (go_on and place < last_targeted and _only_its_target_failed(record, trace)):
                break
    if records and (ending.timed_out or trace.left_processes):
        toolbox.stop_everything()
    return records


def _results(
    test: SuiteTest, script: Script, steps: Sequence[_Step], shell: Shell, toolbox: Toolbox
) -> Generator[tuple[_Ending, Trace], None, None]:
    """In the order of the steps, however they were run."""
    deadline, cores = Deadline(test.timeout), toolbox.spare_cores
    # A timeout is for the time of all lines in a row, and a group may stand for memory or for a device.
    may_spread = not (test.timeout or test.lit.config.parallelism_group or any(step.profile for step in steps))
    obstacle = -1 if may_spread else len(steps)
    for place, step in enumerate(steps):
        # Only the lines that end a test are spread, so that no later one can see what they did.
        if obstacle < place < len(steps) - 1 and cores.take(1):
            is_genuine, rest = cache(shell.prepare), range(place, len(steps))
            obstacle = next((at for at in rest if not is_independent(steps[at].line, script, is_genuine)), -1)
            if obstacle < 0:
                tasks = [partial(_run_step, test, steps[at], shell.without_servers(), deadline) for at in rest]
                yield from _spread(SideBySide(tasks, cores, borrowed=1), len(tasks))
                return
            cores.give(1)
        yield _run_step(test, step, shell, deadline)


def _spread(helpers: SideBySide[tuple[_Ending, Trace]], count: int) -> Iterator[tuple[_Ending, Trace]]:
    with helpers:
        for result in map(helpers.result, range(count)):
            if isinstance(result, Lost):
                yield _Ending(SHELL_ERROR, result.reason, unresolved=True), Trace(left_processes=True)
            else:
                yield result


def _run_step(test: SuiteTest, step: _Step, shell: Shell, deadline: Deadline) -> tuple[_Ending, Trace]:
    trace = Trace()
    if step.profile:
        shell.export("LLVM_PROFILE_FILE", step.profile)
    return _attempt(partial(shell.run, step.line.pipelines, trace, step.capture), deadline, test), trace


def _run_in_bash(
    test: SuiteTest, script: Script, steps: Sequence[_Step], tools: Tools, env: Mapping[str, str]
) -> list[LineRecord]:
    lines = []
    for step in steps:
        text = f"export LLVM_PROFILE_FILE={step.profile}; {step.line.text}" if step.profile else step.line.text
        lines.append(BashLine(text, f"RUN: at line {step.line.line}", step.capture))
    run = BashRun(lines, tools.stand_ins)
    bash, path = test.suite.bash or "/bin/sh", f"{script.temp_path.removesuffix('.tmp')}.script"
    start = partial(run.run, bash, path, script.cwd, env, test.lit.config.pipefail)
    ending = _attempt(start, Deadline(test.timeout), test)
    if ending.timed_out:
        tools.toolbox.stop_everything()
    traces = run.traces(None if ending.error else ending.status)
    endings = [*[_Ending(0)] * (len(traces) - 1), ending]
    return list(map(_record, steps, traces, endings))


def _attempt(work: Callable[[], int], deadline: Deadline, test: SuiteTest) -> _Ending:
    try:
        with deadline:
            return _Ending(work())
    except ShellError as error:
        return _Ending(SHELL_ERROR, str(error), error.unresolved)
    except TimeIsUp:
        return _Ending(SHELL_ERROR, f"Reached timeout of {test.timeout} seconds", timed_out=True)


def _record(step: _Step, trace: Trace, ending: _Ending) -> LineRecord:
    commands, checks = tuple(trace.commands), tuple(trace.checks)
    return LineRecord(step.line, step.targets, commands=commands, checks=checks, **ending._asdict())


def _only_its_target_failed(record: LineRecord, trace: Trace) -> bool:
    # Later lines may count on everything in this one having run, a `cd` before an `rm` for instance.
    return bool(trace.checks or record.targets) and trace.reached_end and record.error is None


def _make_folders(test: SuiteTest, script: Script) -> None:
    temp_folder = os.path.dirname(script.temp_path)
    uses_temp_folder = any(os.path.basename(temp_folder) in line.text for line in script.lines)
    os.makedirs(temp_folder if uses_temp_folder or test.suite.configured_in_python else script.cwd, exist_ok=True)
