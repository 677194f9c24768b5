"""What Linux does better than the other systems of its kind."""

import fcntl
import os
from collections.abc import Callable, Sequence
from contextlib import suppress

from litcheck_harness.system.descendants import kill_descendants
from litcheck_harness.system.interface import Serve, WorkerProcess
from litcheck_harness.system.launch import Launch, Process
from litcheck_harness.system.linux import require_linux
from litcheck_harness.system.posix.groups import reap_ended_children
from litcheck_harness.system.posix.host import Posix

require_linux()


class Linux(Posix):
    has_fast_paths = True

    def start_worker(self, serve: Serve, others: Sequence[WorkerProcess]) -> WorkerProcess:
        from litcheck_harness.system.linux.forks import ForkedWorker

        return ForkedWorker(serve, others)

    def end_own_descendants(self) -> None:
        kill_descendants(os.getpid())  # A worker has adopted the orphans.
        reap_ended_children()

    def call(self, launch: Launch, main: Callable[[], int]) -> Process:
        from litcheck_harness.system.linux.forks import fork

        return fork(launch, main)

    def has_ended(self, pid: int) -> bool:
        from litcheck_harness.system.linux.forks import has_ended

        return has_ended(pid)

    def inherited_environment(self) -> dict[str, str]:
        """Without the `LC_CTYPE` that Python gives itself in the C locale, which changes what some compilers print."""
        environment = dict(os.environ)
        with suppress(OSError), open("/proc/self/environ", "rb") as original:
            if b"\0LC_CTYPE=" not in b"\0" + original.read():
                environment.pop("LC_CTYPE", None)
        return environment

    def resize_pipe(self, descriptor: int, size: int) -> bool:
        with suppress(AttributeError, OSError):
            fcntl.fcntl(descriptor, fcntl.F_SETPIPE_SZ, size)
            return True
        return False

    def libraries_of(self, program: str, search_first: str | None = None) -> dict[str, str]:
        from litcheck_harness.system.linux.libraries import libraries_of

        return libraries_of(program, search_first)
