"""The shell of one test: its folder and environment last from one RUN line to the next."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from lit.ShellEnvironment import ShellEnvironment

from litcheck_harness.shell.builtins import is_shell_builtin, run_shell_builtin
from litcheck_harness.shell.invocation import read_invocation
from litcheck_harness.shell.pipeline import PipelineRun, Tools
from litcheck_harness.shell.records import CheckCall, CommandRecord, ShellError
from litcheck_harness.shell.syntax import Pipeline


@dataclass
class Trace:
    """Filled as a line runs, so that what came before an error or a timeout is kept."""

    commands: list[CommandRecord] = field(default_factory=list)
    checks: list[CheckCall] = field(default_factory=list)
    reached_end: bool = False
    """Whether the line's last pipeline ran."""
    left_processes: bool = False
    """Whether a pipeline was given up while some of its commands were running."""


class Shell:
    def __init__(self, cwd: str, env: Mapping[str, str], tools: Tools, pipefail: bool) -> None:
        self._state = ShellEnvironment(cwd, env)
        self._tools = tools
        self._pipefail = pipefail

    def export(self, name: str, value: str) -> None:
        self._state.env[name] = value

    def run(self, pipelines: Sequence[Pipeline], trace: Trace, capture: bool) -> int:
        """The line's exit status. Raises ShellError."""
        status = 0
        for pipeline in pipelines:
            if pipeline.joined_by == "&":
                raise ShellError("unsupported shell operator: '&'", unresolved=True)
            trace.reached_end = pipeline.joined_by == ";" or (pipeline.joined_by == "&&") == (status == 0)
            if trace.reached_end:
                status = self._run_pipeline(pipeline, trace, capture)
        return status

    def _run_pipeline(self, pipeline: Pipeline, trace: Trace, capture: bool) -> int:
        stages = [(c, read_invocation(c, self._state, self._tools.toolchain)) for c in pipeline.commands]
        for command, invocation in stages:
            if is_shell_builtin(invocation, alone=len(stages) == 1):
                if len(stages) > 1:
                    raise ShellError(f"'{invocation.argv[0]}' cannot be part of a pipeline")
                record = run_shell_builtin(command, invocation, self._state)
                trace.commands.append(record)
                return record.status or 0
        with PipelineRun(self._state, self._tools, capture) as run:
            try:
                for command, invocation in stages:
                    run.add(command, invocation)
                run.finish()
            finally:
                commands, checks = run.records()
                trace.commands += commands
                trace.checks += checks
                trace.left_processes = run.has_processes()
        deciding = commands if self._pipefail else commands[-1:]
        return next((record.status for record in reversed(deciding) if record.status), 0)
