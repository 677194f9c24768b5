"""Keeps servers out of the way of tests that write to a program, which Linux refuses while the program runs."""

import os
import re
import time
from collections.abc import Iterable
from pathlib import Path

from litcheck_harness.system.linux.forks import has_ended
from litcheck_harness.tools.warm.policy import WarmPolicy
from litcheck_harness.tools.warm.recipe import could_be_served

_TOKEN = re.compile(r"""[;|&(]|[<>]|[^\s;|&()<>'"`]+""")
_BEFORE_A_COMMAND = re.compile(r"[;|&(!{]|-.*|\w+=.*|(.*/)?(not|env)")
_PATIENCE_SECONDS = 1


def could_be_written_in(folders: Iterable[str], program: str) -> bool:
    real = Path(program).resolve()
    return os.access(real, os.W_OK) and any(real.is_relative_to(os.path.realpath(folder)) for folder in folders)


def programs_named_as_data(lines: Iterable[str], policy: WarmPolicy) -> frozenset[str]:
    """For `not llc a.ll && cp new bin/opt`, that is `opt`."""
    names = set()
    for line in lines:
        is_command = True
        for token in _TOKEN.findall(line):
            if is_command or token in ";|&(":
                is_command = _BEFORE_A_COMMAND.fullmatch(token) is not None
            else:
                names.add(token.rpartition("/")[2])
    return frozenset(name for name in names if could_be_served(name, policy))


def wait_until_ended(servers: Iterable[int]) -> None:
    """One that still has another test's command may take longer, but then the program is busy under lit too."""
    deadline = time.monotonic() + _PATIENCE_SECONDS
    for pid in servers:
        while not has_ended(pid) and time.monotonic() < deadline:
            time.sleep(0.001)
