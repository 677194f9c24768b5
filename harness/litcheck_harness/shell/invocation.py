"""A command as a shell has read it, and what differs from one shell to another."""

import io
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from typing import Any, NamedTuple, Protocol

from litcheck_harness.builtin_programs.call import Call, Reply
from litcheck_harness.shell.records import CommandRecord
from litcheck_harness.shell.syntax import Command
from litcheck_harness.system.current import host

Builtin = Callable[[Call], Reply]


class Streams(NamedTuple):
    """A command's three files. None is the default: the pipe before it, the pipe after it, the log."""

    stdin: io.FileIO | None = None
    stdout: io.FileIO | None = None
    stderr: io.FileIO | None = None
    stderr_to_pipe: bool = False
    opened: tuple[tuple[str, str, str], ...] = ()
    """Each file's name as written, its mode and its path."""


class Invocation(NamedTuple):
    argv: tuple[str, ...]
    cwd: str
    env: dict[str, str]
    streams: Streams
    umask: int | None = None
    negations: tuple[str, ...] = ()
    """The `not` and `!` that the shell itself applies."""
    wrappers: tuple[str, ...] = ()
    """The `not` and `not --crash` that are programs, and start the command."""
    limiter: tuple[str, ...] = ()
    """A program that starts all of these under the limits of `ulimit`."""
    builtin: Builtin | None = None

    @property
    def is_negated(self) -> bool:
        return sum(word != "--crash" for word in (*self.negations, *self.wrappers)) % 2 == 1

    def negate(self, status: int) -> int:
        if self.negations == ("not",):
            return int(status <= 0)
        # lit folds a run of negations without asking whether the command crashed.
        return int(bool(status) != bool(len(self.negations) % 2)) if self.negations else status


class Dialect(Protocol):
    """A shell's rules, with the folder and the environment that last from one RUN line to the next."""

    breaks_pipes: bool
    """Whether a command that writes on after its reader has gone gets SIGPIPE."""

    def turn_to_line(self, position: int) -> None:
        """Told of each RUN line before it runs. The first is 0."""

    def export(self, name: str, value: str) -> None: ...

    def state(self) -> object:
        """A copy of all that a line can change for the next."""

    def read(self, command: Command, alone: bool, opened: ExitStack) -> Invocation | CommandRecord:
        """Opens the command's files, or carries it out if the shell itself does that. Raises ShellError."""

    def find(self, program: str, invocation: Invocation) -> str | None: ...

    def last_resort(self, argv: Sequence[str], why: str) -> tuple[str, ...]:
        """What to start in place of a command that cannot be started. Raises ShellError if nothing."""

    def note_failure(self, invocations: Sequence[Invocation]) -> None:
        """Told of each pipeline in which a command has failed. Raises ShellError."""


def split_wrappers(words: Sequence[Any]) -> tuple[list[Any], list[Any]]:
    """The leading `not` programs, and the command that they start."""
    start = 0
    while isinstance(words[start], str) and host.program_name(words[start]) == "not":
        after = start + 1 + (list(words[start + 1 : start + 2]) == ["--crash"])
        if after == len(words):
            break
        start = after
    return list(words[:start]), list(words[start:])
