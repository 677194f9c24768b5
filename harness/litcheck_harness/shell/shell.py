"""The shell of one test, which takes it from one RUN line to the next."""

from collections.abc import Sequence
from contextlib import ExitStack
from importlib import import_module

from litcheck_harness.llvm.identity import EMBEDDED
from litcheck_harness.shell.inner.calls import InnerCalls, Watch, blamed
from litcheck_harness.shell.invocation import Dialect
from litcheck_harness.shell.pipeline import PipelineRun
from litcheck_harness.shell.programs import ShellTools
from litcheck_harness.shell.records import CommandRecord, LineLog, ShellError
from litcheck_harness.shell.syntax import Pipeline
from litcheck_harness.shell.taps import Tap, pump
from litcheck_harness.tools.warm.policy import WarmPolicy


class Shell:
    def __init__(self, dialect: Dialect, tools: ShellTools, pipefail: bool) -> None:
        self._dialect = dialect
        self.tools = tools
        self._pipefail = pipefail
        self._lingering: list[Tap] = []

    def turn_to_line(self, position: int) -> None:
        self._dialect.turn_to_line(position)

    def export(self, name: str, value: str) -> None:
        self._dialect.export(name, value)

    def state(self) -> object:
        return self._dialect.state()

    @property
    def has_background(self) -> bool:
        return bool(self._lingering)

    def wait_for_background(self) -> int:
        """lit reads the output of bash to its end, so a test lasts as long as any process holds that."""
        pump(self._lingering)
        return 0

    def close(self) -> None:
        for tap in self._lingering:
            tap.source.close()

    def without_servers(self) -> "Shell":
        """For a fork of the worker, which cannot share the worker's connections."""
        return Shell(self._dialect, self.tools._replace(warm=WarmPolicy(enabled=False)), self._pipefail)

    def preload(self) -> None:
        """Loads what forks would each load."""
        import_module("litcheck_harness.builtin_programs.filecheck")
        if EMBEDDED in self.tools.toolchain.replacements.values():
            _ = self.tools.toolbox.llvm

    def run(self, pipelines: Sequence[Pipeline], trace: LineLog, watch: Watch) -> int:
        """The line's exit status. Raises ShellError."""
        if any(pipeline.joined_by == "&" for pipeline in pipelines):
            raise ShellError("unsupported shell operator: '&'", unresolved=True)
        status = 0
        for pipeline in pipelines:
            trace.reached_end = pipeline.joined_by == ";" or (pipeline.joined_by == "&&") == (status == 0)
            if trace.reached_end:
                status = self._run_pipeline(pipeline, trace, watch)
                if refusal := self.tools.stand_ins.take_refusal():
                    raise ShellError(refusal, unresolved=True)
        return status

    def _run_pipeline(self, pipeline: Pipeline, trace: LineLog, watch: Watch) -> int:
        inner = InnerCalls(self.tools.stand_ins)
        with ExitStack() as opened:
            run = PipelineRun(self._dialect, self.tools, opened, watch is Watch.CAPTURE, self._lingering)
            try:
                for place, command in enumerate(pipeline.commands, 1):
                    read = self._dialect.read(command, len(pipeline.commands) == 1, opened)
                    if isinstance(read, CommandRecord):
                        trace.commands.append(read)
                        return read.status or 0
                    watched = read._replace(argv=inner.watch_command(read.argv, watch))
                    run.add(command, watched, is_last=place == len(pipeline.commands))
                run.finish()
            finally:
                records = _write_down(run, inner, trace)
        if any(record.status for record in records):
            self._dialect.note_failure([stage.invocation for stage in run.stages])
        deciding = records if self._pipefail else records[-1:]
        return next((record.status for record in reversed(deciding) if record.status), 0)


def _write_down(run: PipelineRun, inner: InnerCalls, trace: LineLog) -> list[CommandRecord]:
    records = [stage.record() for stage in run.stages]
    records = [record._replace(argv=inner.as_written(record.argv)) for record in records]
    inner_calls = [call for _, call in inner.take()]
    calls = (stage.check_call(records[place], records[:place]) for place, stage in enumerate(run.stages))
    trace.checks += [*inner_calls, *filter(None, calls)]
    trace.commands += records
    if records and inner.as_written(run.stages[-1].invocation.argv) != run.stages[-1].invocation.argv:
        trace.commands += blamed(inner_calls, records[-1].status)
    trace.left_processes = any(stage.process for stage in run.stages)
    return records
