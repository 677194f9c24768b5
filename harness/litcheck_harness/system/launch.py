"""A request to start a process, and the process that results."""

from collections.abc import Mapping, Sequence
from types import MappingProxyType
from typing import NamedTuple, Protocol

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
    limits: Mapping[str, int] = MappingProxyType({})
    """Soft and hard limit to set, by names such as `RLIMIT_AS`."""


class Process(Protocol):
    @property
    def pid(self) -> int | None:
        """None if it was lost as it started."""

    def wait(self) -> int:
        """The exit status, or minus the number of the signal that ended the process."""


class ProcessLost(Exception):
    """There is no exit status that speaks for the tool, so `not` must have none to invert."""
