"""One command of a running pipeline, and what has been seen of it so far."""

import io
import os
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from litcheck_harness.builtin_programs.files import read_bounded
from litcheck_harness.shell.checkers import input_file, is_checker
from litcheck_harness.shell.invocation import Invocation
from litcheck_harness.shell.records import CheckCall, CommandRecord, ShellError
from litcheck_harness.shell.syntax import Command
from litcheck_harness.shell.taps import MAX_LOGGED_BYTES, Tap
from litcheck_harness.system.current import host
from litcheck_harness.system.descriptors import read_start_of
from litcheck_harness.system.launch import Process


@dataclass
class Stage:
    command: Command
    invocation: Invocation
    process: Process | None = None
    raw_status: int | None = None
    is_captured: bool = False
    input: Tap | None = None
    checked_input: bytes | None = None
    """What FileCheck read, if that was a file."""
    output: io.FileIO | None = None
    """The pipe after it."""
    stdout: bytes = b""
    stdout_tap: Tap | None = None
    stderr: bytes = b""
    stderr_tap: Tap | None = None
    stderr_file: io.FileIO | None = None

    @cached_property
    def is_checker(self) -> bool:
        return is_checker(self.invocation.argv[0])

    @property
    def checks_stdin(self) -> bool:
        return self.is_checker and self._input_file is None

    @cached_property
    def _input_file(self) -> str | None:
        name = input_file(self.invocation.argv) if self.is_checker else None
        path = name and os.path.join(self.invocation.cwd, name)
        return path if path and host.is_plain_path(path) else None

    def read_input_file(self) -> None:
        if self._input_file is None:
            return
        try:
            with open(self._input_file, "rb") as file:
                self.checked_input = read_bounded(file.fileno())
        except OSError as error:
            if self.is_captured:
                raise ShellError(f"{self._input_file}: {error.strerror}") from None
            self.checked_input = b""  # FileCheck will report it.

    def record(self) -> CommandRecord:
        status = None if self.raw_status is None else self.invocation.negate(self.raw_status)
        stdout = self.stdout_tap.data if self.stdout_tap else self.stdout
        stderr = self.stderr_tap.data if self.stderr_tap else self.stderr
        if self.stderr_file:
            stderr = read_start_of(self.stderr_file.fileno(), MAX_LOGGED_BYTES)
        written = tuple(path for _, mode, path in self.invocation.streams.opened if mode != "r")
        words, argv = self.command.words, self.invocation.argv
        return CommandRecord(words, argv, 0 if self.is_captured else status, stdout, stderr, written)

    def check_call(self, record: CommandRecord, producers: Sequence[CommandRecord]) -> CheckCall | None:
        given = self.input.data if self.checks_stdin and self.input else self.checked_input
        if given is None:
            return None
        invocation, status = self.invocation, self.raw_status
        if status is not None and len(invocation.wrappers) % 2:
            status = int(not status)
        argv, negated = invocation.argv, invocation.is_negated
        return CheckCall(argv, invocation.cwd, invocation.env, given, negated, tuple(producers), status, record.stderr)
