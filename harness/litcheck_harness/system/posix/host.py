"""The system by POSIX's calls alone."""

from __future__ import annotations

import io
import os
import resource
import select
import shlex
import signal
import stat
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, NoReturn

from litcheck_harness.system.descendants import kill_descendants
from litcheck_harness.system.interface import Questions, Serve, Sink, System, WorkerProcess
from litcheck_harness.system.launch import Launch, Process
from litcheck_harness.system.launchers import SIGNATURE
from litcheck_harness.system.posix import require_posix
from litcheck_harness.system.posix.groups import kill_rest_of_own_group, reap_ended_children
from litcheck_harness.system.posix.own_paths import is_plain_path

if TYPE_CHECKING:
    from pathlib import Path

require_posix()

# Both a shell script and a Python one, since a `#!` line cannot hold every path.
_PYTHON_LAUNCHER = """\
#!/bin/sh
{signature}
''':'
exec {line} "$@"
'''
import os, sys

os.execv({words[0]!r}, {words!r} + sys.argv[1:])
"""


class Posix(System):
    overrun_status = -signal.SIGPROF
    library_patterns = ("lib/*.dylib", "lib/*.so", "lib/*.so.*")

    def start_worker(self, serve: Serve, others: Sequence[WorkerProcess]) -> WorkerProcess:
        from litcheck_harness.system.posix.workers import SpawnedWorker

        return SpawnedWorker(serve)

    def end_own_descendants(self) -> None:
        kill_descendants(os.getpid())
        kill_rest_of_own_group()  # An orphan is no longer a descendant.
        reap_ended_children()

    def spawn(self, launch: Launch) -> Process:
        import subprocess

        return subprocess.Popen(
            launch.argv,
            executable=launch.executable,
            cwd=launch.cwd,
            env=launch.env,
            stdin=launch.stdin,
            stdout=launch.stdout,
            stderr=launch.stderr,
            umask=-1 if launch.umask is None else launch.umask,
        )

    def call(self, launch: Launch, main: Callable[[], int]) -> Process:
        from litcheck_harness.system.fresh_python import launch_that_calls

        return self.spawn(launch_that_calls(launch, main))

    def become(self, program: str, argv: Sequence[str], env: Mapping[str, str]) -> NoReturn:
        os.execve(program, list(argv), env)

    def run_in_foreground(
        self, program: str, argv: Sequence[str], env: Mapping[str, str], may_crash: bool
    ) -> int | str:
        if may_crash:
            resource.setrlimit(resource.RLIMIT_CORE, (0, resource.getrlimit(resource.RLIMIT_CORE)[1]))
        child = os.posix_spawn(program, list(argv), env, setsigdef=(signal.SIGPIPE, signal.SIGXFSZ))
        status = os.waitpid(child, 0)[1]
        if os.WIFSIGNALED(status):
            core = " (core dumped)" if os.WCOREDUMP(status) else ""
            return f"{self.describe_signal(os.WTERMSIG(status))}{core}"
        # LLVM takes these for a shell's report that it could not run the program.
        code = os.WEXITSTATUS(status)
        return {126: "Program could not be executed", 127: "No such file or directory"}.get(code, code)

    def as_a_shell_starts(self, argv: Sequence[str]) -> list[str]:
        return ["/bin/sh", "-c", 'exec "$@"', "sh", *argv]

    def set_alarm(self, seconds: float, grace: float, handler: Callable[..., None]) -> Callable[[], None]:
        signal.signal(signal.SIGALRM, handler)
        signal.setitimer(signal.ITIMER_PROF, seconds + grace)
        signal.setitimer(signal.ITIMER_REAL, seconds)
        return _cancel_alarm

    def stop_as_on_ctrl_c(self) -> None:
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        if signal.getsignal(signal.SIGHUP) is not signal.SIG_IGN:  # It is ignored under nohup.
            signal.signal(signal.SIGHUP, signal.default_int_handler)

    def describe_signal(self, number: int) -> str:
        return signal.strsignal(number) or f"signal {number}"

    def pipe(self) -> tuple[io.FileIO, io.FileIO]:
        reader, writer = os.pipe()
        return io.FileIO(reader, "r"), io.FileIO(writer, "w")

    def as_sink(self, writer: io.FileIO) -> Sink:
        os.set_blocking(writer.fileno(), False)
        return writer

    def wait_for_events(self, wanted: Mapping[int, int], seconds: float | None) -> list[tuple[int, int]]:
        poller = select.poll()
        for descriptor, events in wanted.items():
            poller.register(descriptor, events)
        return poller.poll(None if seconds is None else max(seconds, 0) * 1000)

    def is_plain_path(self, path: str) -> bool:
        return is_plain_path(path)

    def replace_file(self, new: str, old: str) -> None:
        status = os.stat(old)
        with suppress(PermissionError):
            os.chown(new, status.st_uid, status.st_gid)
        os.chmod(new, stat.S_IMODE(status.st_mode))
        os.replace(new, old)

    def link(self, target: Path, link: Path) -> bool:
        os.symlink(target, link)
        return True

    def cache_folder(self) -> str:
        return os.path.join(os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache"), "litcheck")

    def is_program(self, path: str | Path) -> bool:
        return os.path.isfile(path) and os.access(path, os.X_OK)

    def program_name(self, word: str) -> str:
        return word.rpartition("/")[2]

    def launcher(self, name: str, command: Sequence[str], variables: Mapping[str, str]) -> tuple[str, bytes]:
        exports = "".join(f"export {variable}={shlex.quote(value)}\n" for variable, value in variables.items())
        return name, os.fsencode(f'#!/bin/sh\n{SIGNATURE}\n{exports}exec {shlex.join(command)} "$@"\n')

    def python_launcher(self, command: Sequence[str]) -> bytes:
        return os.fsencode(_PYTHON_LAUNCHER.format(signature=SIGNATURE, line=shlex.join(command), words=list(command)))

    def open_questions(self, folder: Path) -> Questions:
        from litcheck_harness.system.posix.questions import QuestionsByFifo

        return QuestionsByFifo(folder)

    def quote(self, word: str) -> str:
        return shlex.quote(word)


def _cancel_alarm() -> None:
    signal.setitimer(signal.ITIMER_PROF, 0)
    signal.setitimer(signal.ITIMER_REAL, 0)
