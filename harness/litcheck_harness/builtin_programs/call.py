"""What an in-process program is given, and what it answers."""

import os
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple


class Call(NamedTuple):
    """One use of a program. Relative paths are relative to `cwd`, never to the process's own folder."""

    argv: Sequence[str]
    cwd: str
    env: Mapping[str, str]
    read_stdin: Callable[[], bytes]
    log_limit: int | None = None
    """If its errors go to the log alone, the number of characters after which that cuts them."""


class Reply(NamedTuple):
    status: int
    stdout: bytes = b""
    stderr: bytes = b""

    @property
    def gave_up(self) -> str:
        """Why the status is no verdict, if it is none."""
        return ""


class NoVerdict(Reply):
    """The program stopped at a limit that LLVM's does not have, so `not` must have nothing to invert."""

    @property
    def gave_up(self) -> str:
        return self.stderr.partition(b"\n")[0].decode(errors="replace")


GIVE_UP_NOTES = "LITCHECK_REFUSALS"
"""A variable that names the file in which a process leaves its `gave_up`, since its caller may hide the status."""


def note_refusal(notes: str, reason: str) -> None:
    with open(notes, "ab") as file:
        file.write(os.fsencode(f"{reason}\n"))
