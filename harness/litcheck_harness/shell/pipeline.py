"""Runs one pipeline: processes side by side, on real pipes.

A built-in command is a process too, which Linux forks from the worker. It runs inside the worker only where nothing
could tell the difference: it is the last of its pipeline, and names none but ordinary files. There too it starts at
once, and waits for the commands before it only when it reads their output.
"""

import io
import os
from contextlib import ExitStack
from dataclasses import dataclass, field

from litcheck_harness.builtin_programs.call import Call, Reply
from litcheck_harness.shell.invocation import Dialect, Invocation
from litcheck_harness.shell.programs import Program, ShellTools, choose_program, needs_a_process, start
from litcheck_harness.shell.records import ShellError
from litcheck_harness.shell.stage import Stage
from litcheck_harness.shell.syntax import Command
from litcheck_harness.shell.taps import PIPE_BYTES, Tap, drain, pump
from litcheck_harness.system.current import host
from litcheck_harness.system.descriptors import nameless_file, peek, write_all
from litcheck_harness.system.launch import Launch, ProcessLost


@dataclass
class PipelineRun:
    """Commands are added from left to right. What is known of them can be read at any point."""

    dialect: Dialect
    tools: ShellTools
    opened: ExitStack
    capture: bool
    """Whether FileCheck is only given its input, and counts as passed."""
    lingering: list[Tap]
    """The logs of the test's earlier commands that a background process still holds. This pipeline adds its own."""
    stages: list[Stage] = field(default_factory=list)
    _taps: list[Tap] = field(default_factory=list)

    def add(self, command: Command, invocation: Invocation, is_last: bool) -> None:
        before = self.stages[-1].output if self.stages else None
        stdin = invocation.streams.stdin or before or self._empty_pipe()
        stage = Stage(command, invocation)
        self.stages.append(stage)
        stage.read_input_file()
        if stage.is_checker and self.capture:
            stage.input, stage.is_captured = self._tap(stdin), True
        else:
            program = choose_program(invocation, self.dialect, self.tools, follows_another=len(self.stages) > 1)
            self._run(stage, program, stdin, is_last)
        if before and self.dialect.breaks_pipes and not any(tap.source is before for tap in self._taps):
            before.close()

    def finish(self) -> None:
        if self.dialect.breaks_pipes:
            self._pump_as_bash()
        else:
            pump(self._taps)
        lost = None
        # From the right: what is left in a pipe may be taken only once its reader has ended.
        for stage in reversed(self.stages):
            if stage.output and not stage.output.closed and not self.dialect.breaks_pipes:
                stage.stdout = drain(stage.output)
            if process := stage.process:
                try:
                    stage.raw_status = process.wait()
                except ProcessLost as error:
                    lost = ShellError(str(error), unresolved=True)
                stage.process = None
        if lost:
            raise lost

    def _pump_as_bash(self) -> None:
        """bash waits for its commands, and not for a process that one of them has left holding a pipe."""
        pump([*self._taps, *self.lingering], has_settled=self._have_ended)
        for tap in self._taps:
            if tap.is_log and not tap.source.closed:
                self.lingering.append(Tap(io.FileIO(os.dup(tap.source.fileno())), is_log=True))
            tap.source.close()

    def _have_ended(self) -> bool:
        for stage in self.stages:
            if stage.process and stage.process.pid and not host.has_ended(stage.process.pid):
                return False
            if stage.is_captured and stage.input and not stage.input.source.closed:
                return False
        return True

    def _run(self, stage: Stage, program: Program, stdin: io.FileIO, is_last: bool) -> None:
        invocation = stage.invocation
        if not program.executable and not os.path.isdir(invocation.cwd):
            raise ShellError(f"could not start {program.argv[0]}: there is no folder {invocation.cwd}")
        # The worker would take all of the input, and so spare its writer a broken pipe.
        may_break_pipe = self.dialect.breaks_pipes and len(self.stages) > 1 and not stage.checks_stdin
        if program.builtin and is_last and not may_break_pipe and not needs_a_process(invocation):
            if self._call(stage, program, stdin):
                return
            program = Program(program.argv, program.installed)
        with ExitStack() as childs_ends:
            if stage.checks_stdin:
                stdin = self._copy_input(stage, stdin, childs_ends)
            stdout, stderr = self._outputs(stage, is_last, childs_ends)
            descriptors = (stdin.fileno(), stdout.fileno(), stderr.fileno())
            cwd, env = invocation.cwd, invocation.env
            launch = Launch(program.executable, program.argv, cwd, env, *descriptors, invocation.umask)
            stage.process = start(program, launch, self.dialect, self.tools)

    def _outputs(self, stage: Stage, is_last: bool, childs_ends: ExitStack) -> tuple[io.FileIO, io.FileIO]:
        streams = stage.invocation.streams
        stdout, stderr = streams.stdout, streams.stderr
        if stdout is None or streams.stderr_to_pipe:
            stage.output, writer = self._pipe()
            childs_ends.enter_context(writer)
            stdout, stderr = stdout or writer, writer if streams.stderr_to_pipe else stderr
            if is_last:
                stage.stdout_tap = self._tap(stage.output, is_log=True)
        # lit gives a pipe for errors to the last command only, and a file to the others.
        if stderr is None and (is_last or self.dialect.breaks_pipes):
            reader, stderr = self._pipe()
            childs_ends.enter_context(stderr)
            stage.stderr_tap = self._tap(reader, is_log=True)
        elif stderr is None:
            stderr = stage.stderr_file = self.opened.enter_context(nameless_file())
        return stdout, stderr

    def _copy_input(self, stage: Stage, stdin: io.FileIO, childs_ends: ExitStack) -> io.FileIO:
        """Reports need what FileCheck was given. A file stays a file, and a pipe becomes two."""
        stage.checked_input = peek(stdin.fileno())
        if stage.checked_input is not None:
            return stdin
        reader, writer = self._pipe()
        childs_ends.enter_context(reader)
        stage.input = self._tap(stdin)
        stage.input.pass_on(writer, may_break=self.dialect.breaks_pipes)
        return reader

    def _call(self, stage: Stage, program: Program, stdin: io.FileIO) -> bool:
        """False if the installed program has to take the built-in's place. Nothing has been read or written then."""
        assert program.builtin
        invocation, streams = stage.invocation, stage.invocation.streams
        given = Tap(stdin)

        def read_stdin() -> bytes:
            stage.input = given
            pump([*self._taps, *self.lingering, given], is_done=lambda: stdin.closed)
            return given.data

        with ExitStack() as restore:
            if invocation.umask is not None:
                restore.callback(os.umask, os.umask(invocation.umask))
            limit = None if streams.stderr or streams.stderr_to_pipe else self.tools.log_limit
            reply = program.builtin(Call(invocation.argv, invocation.cwd, invocation.env, read_stdin, limit))
        # Whether a writer gets SIGPIPE from a reader that reads nothing depends on how soon that reader ends.
        leaves_writer = self.dialect.breaks_pipes and len(self.stages) > 1
        if stage.input is None and program.installed and (reply.gave_up or leaves_writer):
            return False
        if reply.gave_up:
            raise ShellError(reply.gave_up, unresolved=True)
        stage.input = given
        if self.dialect.breaks_pipes:
            pump([*self._taps, *self.lingering, given], is_done=lambda: stdin.closed or given.size > PIPE_BYTES)
        else:
            self._taps.append(given)
        self._deliver(stage, reply)
        return True

    def _deliver(self, stage: Stage, reply: Reply) -> None:
        streams = stage.invocation.streams
        stage.raw_status = reply.status
        stage.stdout = b"" if streams.stdout else reply.stdout
        if streams.stderr_to_pipe:
            stage.stdout += reply.stderr
        elif not streams.stderr:
            stage.stderr = reply.stderr
        try:
            for file, content in ((streams.stdout, reply.stdout), (streams.stderr, reply.stderr)):
                if file:
                    write_all(file.fileno(), content)
        except OSError as error:
            stage.raw_status, stage.stderr = 1, os.fsencode(f"could not write the output: {error.strerror}\n")

    def _tap(self, source: io.FileIO, is_log: bool = False) -> Tap:
        self._taps.append(Tap(source, is_log))
        return self._taps[-1]

    def _pipe(self) -> tuple[io.FileIO, io.FileIO]:
        reader, writer = host.pipe()
        return self.opened.enter_context(reader), self.opened.enter_context(writer)

    def _empty_pipe(self) -> io.FileIO:
        reader, writer = self._pipe()
        writer.close()
        return reader
