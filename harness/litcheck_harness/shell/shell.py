"""The shell of one test, which takes it from one RUN line to the next."""

from collections.abc import Sequence
from contextlib import ExitStack

from litcheck_harness.llvm.embedded import Unavailable
from litcheck_harness.shell.inner.calls import InnerCalls, blamed
from litcheck_harness.shell.invocation import Dialect
from litcheck_harness.shell.pipeline import PipelineRun
from litcheck_harness.shell.programs import Tools, choose_program
from litcheck_harness.shell.records import CommandRecord, ShellError, Trace
from litcheck_harness.shell.syntax import Command, Pipeline
from litcheck_harness.tools.origin import is_compiled
from litcheck_harness.tools.toolchain import EMBEDDED
from litcheck_harness.tools.warm.servers import WarmPolicy


class Shell:
    def __init__(self, dialect: Dialect, tools: Tools, pipefail: bool) -> None:
        self._dialect = dialect
        self._tools = tools
        self._pipefail = pipefail

    def export(self, name: str, value: str) -> None:
        self._dialect.export(name, value)

    def without_servers(self) -> "Shell":
        """For a fork of the worker, which cannot share the worker's connections."""
        return Shell(self._dialect, self._tools._replace(warm=WarmPolicy(enabled=False)), self._pipefail)

    def prepare(self, program: str) -> bool:
        """Loads what forks would each load for the program. False unless it is litcheck's own, or compiled."""
        with ExitStack() as opened:
            try:
                read = self._dialect.read(Command((program, "true"), ()), True, opened)
                # A wrapper would reach the embedded tools through stand-ins, whose notes do not tell lines apart.
                if isinstance(read, CommandRecord) or read.wrappers or read.limiter:
                    return False
                if read.negations:
                    return True
                chosen = choose_program(read, self._dialect, self._tools)
            except ShellError:
                return False
        if chosen.executable == EMBEDDED:
            return not isinstance(self._tools.toolbox.llvm, Unavailable)
        return chosen.argv[0] == program and (chosen.builtin is not None or is_compiled(chosen.executable))

    def run(self, pipelines: Sequence[Pipeline], trace: Trace, capture: bool) -> int:
        """The line's exit status. Raises ShellError."""
        if any(pipeline.joined_by == "&" for pipeline in pipelines):
            raise ShellError("unsupported shell operator: '&'", unresolved=True)
        status = 0
        for pipeline in pipelines:
            trace.reached_end = pipeline.joined_by == ";" or (pipeline.joined_by == "&&") == (status == 0)
            if trace.reached_end:
                status = self._run_pipeline(pipeline, trace, capture)
                if refusal := self._tools.stand_ins.take_refusal():
                    raise ShellError(refusal, unresolved=True)
        return status

    def _run_pipeline(self, pipeline: Pipeline, trace: Trace, capture: bool) -> int:
        inner = InnerCalls(self._tools.stand_ins)
        with ExitStack() as opened:
            run = PipelineRun(self._dialect, self._tools, opened, capture)
            try:
                for place, command in enumerate(pipeline.commands, 1):
                    read = self._dialect.read(command, len(pipeline.commands) == 1, opened)
                    if isinstance(read, CommandRecord):
                        trace.commands.append(read)
                        return read.status or 0
                    watched = read._replace(argv=inner.watch_command(read.argv, capture))
                    run.add(command, watched, is_last=place == len(pipeline.commands))
                run.finish()
            finally:
                records = _write_down(run, inner, trace)
        if any(record.status for record in records):
            self._dialect.note_failure([stage.invocation for stage in run.stages])
        deciding = records if self._pipefail else records[-1:]
        return next((record.status for record in reversed(deciding) if record.status), 0)


def _write_down(run: PipelineRun, inner: InnerCalls, trace: Trace) -> list[CommandRecord]:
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
