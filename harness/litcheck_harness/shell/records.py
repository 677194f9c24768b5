"""What happened while a RUN line ran."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

_UNKNOWN_TO_LLVM = re.compile(rb"'[^'\n]*' is not a recognized (?:processor|feature) for this target[^\n]*")


class CommandRecord(NamedTuple):
    words: tuple[str, ...]
    """As the RUN line has them after substitution, with any `env` and `not`."""
    argv: tuple[str, ...]
    """The program and its arguments, with globs expanded."""
    status: int | None
    """After any `not`. None if the command did not finish."""
    stdout: bytes = b""
    """Only what no other command or file took."""
    stderr: bytes = b""
    output_files: tuple[str, ...] = ()
    is_inner: bool = False
    """Whether the shell of an earlier record ran it. That record has its output too."""

    @property
    def target_warnings(self) -> list[str]:
        return unknown_target_warnings(self.stderr)


def unknown_target_warnings(output: bytes) -> list[str]:
    """LLVM only warns of a CPU or a feature that it does not know, and then compiles for another target."""
    if b" is not a recognized " not in output:
        return []
    return list(dict.fromkeys(warning.decode(errors="replace") for warning in _UNKNOWN_TO_LLVM.findall(output)))


class CheckCall(NamedTuple):
    """One use of FileCheck, whoever's it was."""

    argv: tuple[str, ...]
    cwd: str
    env: Mapping[str, str]
    input: bytes
    """From its standard input or its `--input-file`."""
    negated: bool
    producers: tuple[CommandRecord, ...]
    """The commands before it in its pipeline."""
    status: int | None
    """FileCheck's own, before any `not`. None if the input was only captured."""
    stderr: bytes


@dataclass
class LineLog:
    """Filled as a line runs, so that what came before an error or a timeout is kept."""

    commands: list[CommandRecord] = field(default_factory=list)
    checks: list[CheckCall] = field(default_factory=list)
    reached_end: bool = False
    """Whether the line's last pipeline ran."""
    left_processes: bool = False
    """Whether a pipeline was given up while some of its commands were running."""


class ShellError(BaseException):
    """The shell cannot run a command. This ends the test: neither `not` nor `||` makes up for it.

    Not an Exception, so that a built-in command that was reading its input does not take it for its own.
    """

    def __init__(self, message: str, *, unresolved: bool = False) -> None:
        super().__init__(message)
        self.unresolved = unresolved
        """Whether the test has no result, not even an expected failure. Otherwise it fails."""
