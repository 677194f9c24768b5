"""Runs a program in this process's stead, as a wrapper such as `not` does. It imports little."""

import os
import resource
import signal
from collections.abc import Mapping, Sequence
from contextlib import suppress


def run_in_foreground(program: str, argv: Sequence[str], environment: Mapping[str, str]) -> int:
    """The wait status. Raises OSError."""
    child = os.posix_spawn(program, list(argv), environment, setsigdef=(signal.SIGPIPE, signal.SIGXFSZ))
    return os.waitpid(child, 0)[1]


def inherited_environment() -> dict[str, str]:
    """Without the `LC_CTYPE` that Python gives itself in the C locale, which changes what some compilers print."""
    environment = dict(os.environ)
    with suppress(OSError), open("/proc/self/environ", "rb") as original:
        if b"\0LC_CTYPE=" not in b"\0" + original.read():
            environment.pop("LC_CTYPE", None)
    return environment


def forbid_core_files() -> None:
    resource.setrlimit(resource.RLIMIT_CORE, (0, resource.getrlimit(resource.RLIMIT_CORE)[1]))
