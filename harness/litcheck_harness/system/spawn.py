"""The two plain ways to get a process: start a program, or fork and call a function."""

import os
import resource
import subprocess
import sys
from collections.abc import Callable, Mapping
from functools import partial
from typing import NamedTuple, NoReturn

from litcheck_harness.system.descriptors import close_all_but_standard
from litcheck_harness.system.launch import CANNOT_HONOUR, Launch, Process
from litcheck_harness.system.process_tree import wait_for
from litcheck_harness.system.signals import restore_default_signals


def spawn(launch: Launch) -> Process:
    return subprocess.Popen(
        launch.argv,
        executable=launch.executable,
        cwd=launch.cwd,
        env=launch.env,
        stdin=launch.stdin,
        stdout=launch.stdout,
        stderr=launch.stderr,
        umask=-1 if launch.umask is None else launch.umask,
        # A hook rules out vfork, so there is one only where it is needed.
        preexec_fn=partial(_set_limits, launch.limits) if launch.limits else None,
    )


class Forked(NamedTuple):
    pid: int

    def wait(self) -> int:
        return wait_for(self.pid)


def fork(launch: Launch, main: Callable[[], int]) -> Forked:
    """Calls `main` in a child that has the launch's folder, environment and descriptors."""
    pid = os.fork()
    if pid == 0:
        _become(launch, main)
    return Forked(pid)


def _become(launch: Launch, main: Callable[[], int]) -> NoReturn:
    status = CANNOT_HONOUR
    try:
        restore_default_signals()
        for standard, descriptor in enumerate((launch.stdin, launch.stdout, launch.stderr)):
            os.dup2(descriptor, standard)
        # A pipe end left open here would keep its reader waiting.
        close_all_but_standard()
        os.chdir(launch.cwd)
        os.environ.clear()
        os.environ.update(launch.env)
        if launch.umask is not None:
            os.umask(launch.umask)
        _set_limits(launch.limits)
        status = main()
    except BaseException:
        os.write(2, f"{launch.argv[0]}: {sys.exception()!r}\n".encode())
    finally:
        os._exit(status)


def _set_limits(limits: Mapping[str, int]) -> None:
    for limit, value in limits.items():
        resource.setrlimit(getattr(resource, limit), (value, value))
