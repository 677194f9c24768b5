"""The system by Windows' calls."""

import _winapi
import io
import os
import shutil
import signal
import subprocess
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NoReturn

from litcheck_harness.system.interface import Questions, Serve, Sink, System, WorkerProcess
from litcheck_harness.system.launch import Launch, Process
from litcheck_harness.system.paths import name_on_disk
from litcheck_harness.system.windows import pipes, programs, require_windows

require_windows()

_ABORT_STATUS = 3
_EXCEPTION_MASK, _EXCEPTION = 0xBFFF0000, 0x80000000
_SECONDS_TO_REPLACE = 2


class Windows(System):
    overrun_status = 1460  # ERROR_TIMEOUT
    output_encoding = "utf-8"  # A console takes it anyway. A pipe would get a code page that lacks most letters.
    program_suffixes = (".exe", ".com", ".bat", ".cmd")
    library_patterns = ("bin/*.dll", "lib/*.dll")

    def start_worker(self, serve: Serve, others: Sequence[WorkerProcess]) -> WorkerProcess:
        from litcheck_harness.system.windows.workers import WorkerInJob

        return WorkerInJob(serve)

    def end_own_descendants(self) -> None:
        from litcheck_harness.system.windows.workers import own_job

        own_job().end_members()

    def spawn(self, launch: Launch) -> Process:
        return programs.Spawned(launch)

    def call(self, launch: Launch, main: Callable[[], int]) -> Process:
        from litcheck_harness.system.fresh_python import launch_that_calls

        return self.spawn(launch_that_calls(launch, main))

    def become(self, program: str, argv: Sequence[str], env: Mapping[str, str]) -> NoReturn:
        _winapi.ExitProcess(subprocess.call(argv, executable=program, env=env))

    def run_in_foreground(
        self, program: str, argv: Sequence[str], env: Mapping[str, str], may_crash: bool
    ) -> int | str:
        status = subprocess.call(argv, executable=program, env=env)
        # Some programs give the status of `abort` for a plain failure, so LLVM takes it for what is expected.
        if status & _EXCEPTION_MASK == _EXCEPTION or (may_crash and status == _ABORT_STATUS):
            return f"exit status {status:#x}"
        return status

    def as_a_shell_starts(self, argv: Sequence[str]) -> list[str]:
        return [shutil.which(argv[0]) or argv[0], *argv[1:]]

    def set_alarm(self, seconds: float, grace: float, handler: Callable[..., None]) -> Callable[[], None]:
        from litcheck_harness.system.windows.kernel import set_alarm

        return set_alarm(seconds, grace, self.overrun_status, handler)

    def stop_as_on_ctrl_c(self) -> None:
        signal.signal(signal.SIGBREAK, signal.default_int_handler)

    def describe_signal(self, number: int) -> str:
        return f"signal {number}"

    def pipe(self) -> tuple[io.FileIO, io.FileIO]:
        return pipes.pipe()

    def as_sink(self, writer: io.FileIO) -> Sink:
        return pipes.ThreadSink(writer)

    def wait_for_events(self, wanted: Mapping[int, int], seconds: float | None) -> list[tuple[int, int]]:
        return pipes.wait_for_events(wanted, seconds)

    def is_plain_path(self, path: str) -> bool:
        # `CON` and the like become `\\.\CON`, in whatever folder.
        whole = os.path.abspath(path)
        return not whole.startswith("\\\\.\\") or whole.lower() == "\\\\.\\nul"

    def replace_file(self, new: str, old: str) -> None:
        # It is refused while any process has one of them open, as a virus scanner does for a moment.
        until = time.monotonic() + _SECONDS_TO_REPLACE
        while time.monotonic() < until:
            with suppress(PermissionError):
                os.replace(new, old)
                return
            time.sleep(0.02)
        os.replace(new, old)

    def link(self, target: Path, link: Path) -> bool:
        """Only administrators and "developer mode" may make a symbolic link. Anyone may make a junction."""
        with suppress(OSError):
            if target.is_dir():
                _winapi.CreateJunction(str(target), str(link))
            else:
                os.symlink(target, link)
            return os.path.lexists(link)
        if link.is_dir():
            link.rmdir()  # A junction begins as an empty folder.
        return False

    def cache_folder(self) -> str:
        home = os.environ.get("XDG_CACHE_HOME") or os.environ.get("LOCALAPPDATA") or os.path.expanduser("~/.cache")
        return os.path.join(home, "litcheck")

    def is_program(self, path: str | Path) -> bool:
        return os.path.isfile(path) and os.path.splitext(path)[1].lower() in self.program_suffixes

    def program_name(self, word: str) -> str:
        name, suffix = os.path.splitext(os.path.basename(word))
        if suffix.lower() not in self.program_suffixes:
            return name + suffix
        if name == "filecheck" and os.path.isabs(word):
            # lit puts the paths that it finds in lower case, and PyPI's `filecheck` is another program.
            return os.path.splitext(name_on_disk(word))[0]
        return name

    def launcher(self, name: str, command: Sequence[str], variables: Mapping[str, str]) -> tuple[str, bytes]:
        return f"{name.removesuffix('.py')}.exe", programs.executable_for(list(command), variables)

    def python_launcher(self, command: Sequence[str]) -> bytes:
        return programs.script_for(command)

    def open_questions(self, folder: Path) -> Questions:
        from litcheck_harness.system.windows.questions import QuestionsByFile

        return QuestionsByFile(folder)

    def quote(self, word: str) -> str:
        return programs.quote(word)
