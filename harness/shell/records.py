"""What happened while a RUN line ran."""

from collections.abc import Mapping
from dataclasses import dataclass


@dataclass(frozen=True)
class CommandRecord:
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


@dataclass(frozen=True)
class CheckCall:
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


class ShellError(Exception):
    """The shell cannot run a command. This ends the test: neither `not` nor `||` makes up for it."""

    def __init__(self, message: str, *, unresolved: bool = False) -> None:
        super().__init__(message)
        self.unresolved = unresolved
        """Whether lit calls such a test unresolved. Otherwise it fails."""
