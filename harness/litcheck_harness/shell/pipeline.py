"""Runs one pipeline.

Processes run side by side on real pipes. A command inside the worker first reads its whole input and lets the
commands before it end, and leaves its output in a spool. So one thread is enough, and no pipe can deadlock.
"""

import io
import os
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field
from typing import NamedTuple, Self

import lit.util
from lit.ShellEnvironment import ShellEnvironment

from litcheck_harness.builtin_programs.call import Call
from litcheck_harness.shell import streams
from litcheck_harness.shell.builtins import Utility, find_utility
from litcheck_harness.shell.checkers import input_file, is_checker
from litcheck_harness.shell.invocation import Invocation
from litcheck_harness.shell.records import CheckCall, CommandRecord, ShellError
from litcheck_harness.shell.streams import Streams
from litcheck_harness.shell.syntax import Command
from litcheck_harness.system.descriptors import pipe
from litcheck_harness.system.launch import Launch, Process, ProcessLost
from litcheck_harness.tools.toolbox import Toolbox
from litcheck_harness.tools.toolchain import EMBEDDED, Toolchain
from litcheck_harness.tools.warm.servers import WarmPolicy


class Tools(NamedTuple):
    toolbox: Toolbox
    toolchain: Toolchain
    warm: WarmPolicy


@dataclass
class _Stage:
    command: Command
    invocation: Invocation
    streams: Streams
    log: io.FileIO | None = None
    output: io.FileIO | None = None
    process: Process | None = None
    raw_status: int | None = None
    captured: bool = False
    checked_input: bytes | None = None
    stdout: bytes = b""
    stderr: bytes = b""

    def record(self) -> CommandRecord:
        status = None if self.raw_status is None else self.invocation.negate(self.raw_status)
        stderr = streams.read_spool(self.log) if self.log else self.stderr
        return CommandRecord(
            self.command.words,
            self.invocation.argv,
            0 if self.captured else status,
            self.stdout,
            stderr,
            self.streams.output_files,
        )


@dataclass
class PipelineRun:
    """A context in which commands are added from left to right. What is known can be read at any point."""

    shell: ShellEnvironment
    tools: Tools
    capture: bool
    """Whether FileCheck is only given its input, and counts as passed."""
    _stages: list[_Stage] = field(default_factory=list)
    _open: ExitStack = field(default_factory=ExitStack)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._open.close()

    def add(self, command: Command, invocation: Invocation) -> None:
        stage = _Stage(command, invocation, streams.redirect(command, invocation.state, self._open))
        stdin = self._input_of(stage)
        self._stages.append(stage)
        utility = find_utility(invocation, self.tools.toolchain)
        checks = bool(invocation.argv) and is_checker(invocation.argv[0])
        if checks and self.capture:
            self._gather_input(stage, stdin)
            stage.captured = True
        elif utility:
            self._call(stage, utility, self._gather_input(stage, stdin))
        elif checks:
            self._start_checker(stage, stdin)
        else:
            self._start_on_pipe(stage, stdin)

    def finish(self) -> None:
        last = self._stages[-1]
        if last.output:
            last.stdout = streams.read_up_to(last.output.fileno(), streams.MAX_KEPT_BYTES)
            while last.output.read(streams.MAX_KEPT_BYTES >> 8):
                pass
        self._settle(self._stages)

    def has_processes(self) -> bool:
        return any(stage.process for stage in self._stages)

    def records(self) -> tuple[list[CommandRecord], list[CheckCall]]:
        commands = [stage.record() for stage in self._stages]
        checks = [
            CheckCall(
                argv=stage.invocation.argv,
                cwd=stage.invocation.state.cwd,
                env=dict(stage.invocation.state.env),
                input=stage.checked_input,
                negated=len(stage.invocation.negations) % 2 == 1,
                producers=tuple(commands[:position]),
                status=stage.raw_status,
                stderr=commands[position].stderr,
            )
            for position, stage in enumerate(self._stages)
            if stage.checked_input is not None
        ]
        return commands, checks

    def _input_of(self, stage: _Stage) -> int:
        if stage.streams.stdin is not None:
            return stage.streams.stdin
        before = self._stages[-1].output if self._stages else None
        return (before or self._open.enter_context(streams.spool())).fileno()

    def _gather_input(self, stage: _Stage, stdin: int) -> bytes:
        content = streams.read_input(stdin)
        self._settle(self._stages[:-1])
        argv = stage.invocation.argv
        if argv and is_checker(argv[0]):
            stage.checked_input = content
            if path := input_file(argv):
                stage.checked_input = self._read_input_file(os.path.join(stage.invocation.state.cwd, path))
        return content

    def _read_input_file(self, path: str) -> bytes:
        try:
            with open(path, "rb") as file:
                return streams.read_input(file.fileno())
        except OSError as error:
            if self.capture:
                raise ShellError(f"{path}: {error.strerror}") from None
            return b""  # FileCheck is about to report it.

    def _settle(self, stages: Sequence[_Stage]) -> None:
        # From the right: what is left in a pipe may be taken only once its reader has ended.
        lost = None
        for stage in reversed(stages):
            if stage.output and not stage.output.closed:
                # As under lit, a reader that stops early causes no broken pipe, unless the output is endless.
                stage.stdout += streams.read_up_to(stage.output.fileno(), streams.MAX_KEPT_BYTES)
                stage.output.close()
            if process := stage.process:
                stage.process = None
                try:
                    stage.raw_status = process.wait()
                except ProcessLost as error:
                    lost = ShellError(str(error))
        if lost:
            raise lost

    def _call(self, stage: _Stage, utility: Utility, content: bytes) -> None:
        argv, state = stage.invocation.argv, stage.invocation.state
        if any(word.endswith("/dev/stdin") for word in argv):
            # Inside the worker, that path would name the worker's own input.
            path = f"/dev/fd/{self._open.enter_context(streams.spool(content)).fileno()}"
            argv = tuple(word.replace("/dev/stdin", path) for word in argv)
        with ExitStack() as restore:
            if state.umask != -1:
                restore.callback(os.umask, os.umask(state.umask))
            reply = utility(Call(argv, state.cwd, state.env, lambda: content))
        piped = b""
        if stage.streams.stdout is None:
            piped = reply.stdout
        else:
            streams.write_all(stage.streams.stdout, reply.stdout)
        if stage.streams.stderr_to_pipe:
            piped += reply.stderr
        elif stage.streams.stderr is None:
            stage.stderr = reply.stderr
        else:
            streams.write_all(stage.streams.stderr, reply.stderr)
        stage.output = self._open.enter_context(streams.spool(piped)) if piped else None
        stage.raw_status = reply.status

    def _start_on_pipe(self, stage: _Stage, stdin: int) -> None:
        reader, writer = pipe()
        stage.output = self._open.enter_context(reader)
        with writer:
            self._start(stage, stdin, writer.fileno())

    def _start_checker(self, stage: _Stage, stdin: int) -> None:
        """Starts the suite's FileCheck, and passes its input on by hand, since reports need a copy."""
        reader, writer = pipe()
        output = self._open.enter_context(streams.spool())
        with writer:
            with reader:
                self._start(stage, reader.fileno(), output.fileno())
            content = self._gather_input(stage, stdin)
            with suppress(BrokenPipeError):
                streams.write_all(writer.fileno(), content)
        self._settle([stage])
        output.seek(0)
        stage.output = output

    def _start(self, stage: _Stage, stdin: int, piped: int) -> None:
        argv, state, chosen = stage.invocation.argv, stage.invocation.state, stage.streams
        stderr = piped if chosen.stderr_to_pipe else chosen.stderr
        if stderr is None:
            stage.log = self._open.enter_context(streams.spool())
            stderr = stage.log.fileno()
        replacement = self.tools.toolchain.replacement(argv[0])
        launch = Launch(
            executable=EMBEDDED if replacement == EMBEDDED else self._find(replacement or argv[0], state),
            argv=argv,
            cwd=state.cwd,
            env=state.env,
            stdin=stdin,
            stdout=piped if chosen.stdout is None else chosen.stdout,
            stderr=stderr,
            umask=None if state.umask == -1 else state.umask,
            limits=dict(state.ulimit),
        )
        try:
            if replacement == EMBEDDED:
                stage.process = self.tools.toolbox.start_embedded(os.path.basename(argv[0]), launch)
            else:
                stage.process = self.tools.toolbox.start(launch, self.tools.warm)
        except (OSError, ValueError, ProcessLost) as error:
            raise ShellError(f"could not start {argv[0]}: {error}") from None

    def _find(self, program: str, state: ShellEnvironment) -> str:
        beside = os.path.join(state.cwd, program)
        if program.startswith(".") and os.path.isfile(beside):
            return str(beside)
        found: str | None = lit.util.which(program, state.env.get("PATH", self.shell.env.get("PATH", "")))
        if not found:
            raise ShellError(f"{program!r}: command not found")
        return found
