"""A request to start a process, and the process that results."""

import os
import sys
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple, NoReturn, Protocol

CANNOT_HONOUR = 125
"""The status of an embedded tool that was asked for something that only the real one can do."""


class Launch(NamedTuple):
    """The descriptors stay the caller's, who may close them as soon as the process has been started."""

    executable: str
    argv: Sequence[str]
    cwd: str
    env: Mapping[str, str]
    stdin: int
    stdout: int
    stderr: int
    umask: int | None = None
    command_line: str = ""
    """`argv` as one string, for a system whose programs split their own."""


class Process(Protocol):
    @property
    def pid(self) -> int | None:
        """None if it was lost as it started."""

    def wait(self) -> int:
        """The exit status, or minus the number of the signal that ended the process."""


class ProcessLost(Exception):
    """There is no exit status that speaks for the tool, so `not` must have none to invert."""


def run_launched(launch: Launch, main: Callable[[], int]) -> NoReturn:
    """For a child of litcheck's that has its descriptors: takes on the rest of the launch, and ends with `main`."""
    status = CANNOT_HONOUR
    try:
        os.chdir(launch.cwd)
        os.environ.clear()
        os.environ.update(launch.env)
        if launch.umask is not None:
            os.umask(launch.umask)
        status = main()
    except BaseException:
        os.write(2, f"{launch.argv[0]}: {sys.exception()!r}\n".encode())
    finally:
        os._exit(status)
