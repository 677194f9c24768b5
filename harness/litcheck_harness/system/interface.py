"""What litcheck needs of an operating system.

Stock lit starts litcheck's `not` for many RUN lines, so each system imports its slow parts only when they are used.
"""

from __future__ import annotations

import io
import os
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, BinaryIO, NoReturn, Protocol

from litcheck_harness.system.launch import Launch, Process

if TYPE_CHECKING:
    from pathlib import Path

READABLE, WRITABLE, BROKEN = 1, 4, 8
"""The events of a pipe, with the numbers that `poll` gives them."""

Serve = Callable[[BinaryIO, BinaryIO], None]
"""What a worker does, given its ends of the pipes for jobs and for results."""


class WorkerProcess(Protocol):
    """The root of a tree of processes, which all end when litcheck does, however that happens."""

    jobs: BinaryIO
    results: BinaryIO

    def note_idle(self) -> None:
        """To be called after each job."""

    def end(self, was_busy: bool) -> int:
        """Ends the tree, closes the pipes and gives the root's status. Raises KeyboardInterrupt if it took a Ctrl-C."""


class Sink(Protocol):
    """The end of a pipe that takes what it can, and never waits."""

    def fileno(self) -> int: ...

    def write(self, content: bytes, /) -> int | None: ...

    def close(self) -> None: ...


class Questions(Protocol):
    """A program that only asks this process what its exit status should be. One run of it at a time."""

    program: Path

    def take(self, seconds: float) -> str | None:
        """The argument of the next run of the program, if it comes in time."""

    def answer(self, status: int) -> None: ...

    def close(self) -> None: ...


class System(ABC):
    has_fast_paths = False
    """Whether it has warm starts, the embedded LLVM, confined lines, and bash's rules within the worker."""
    overrun_status: int
    """That of a worker whose alarm went unheeded."""
    output_encoding: str | None = None
    """For litcheck's own output, in place of the locale's."""
    program_suffixes: Sequence[str] = ("",)
    """What may follow a program's name in the name of its file. The first is that of a compiled program."""
    library_patterns: Sequence[str]
    """Where in a build its shared libraries lie."""

    # Processes

    @abstractmethod
    def start_worker(self, serve: Serve, others: Sequence[WorkerProcess]) -> WorkerProcess:
        """`serve` must be picklable. `others` are the workers that are running."""

    @abstractmethod
    def end_own_descendants(self) -> None:
        """For a worker: ends every process that it started, directly or not."""

    @abstractmethod
    def spawn(self, launch: Launch) -> Process: ...

    @abstractmethod
    def call(self, launch: Launch, main: Callable[[], int]) -> Process:
        """Calls `main`, which must be picklable, in a child with the launch's folder, environment and descriptors."""

    def has_ended(self, pid: int) -> bool:
        """For a process that has not been waited for. False if the system cannot tell."""
        return False

    @abstractmethod
    def become(self, program: str, argv: Sequence[str], env: Mapping[str, str]) -> NoReturn:
        """Leaves the rest of this process's work, and its exit status, to a program."""

    @abstractmethod
    def run_in_foreground(
        self, program: str, argv: Sequence[str], env: Mapping[str, str], may_crash: bool
    ) -> int | str:
        """The exit status, or what LLVM's `not` takes for a crash and how it names that. Raises OSError."""

    @abstractmethod
    def as_a_shell_starts(self, argv: Sequence[str]) -> list[str]:
        """A command that looks for the program by a shell's rules."""

    def inherited_environment(self) -> dict[str, str]:
        """As this process was given it."""
        return dict(os.environ)

    # Signals

    @abstractmethod
    def set_alarm(self, seconds: float, grace: float, handler: Callable[..., None]) -> Callable[[], None]:
        """Calls the handler in the main thread, or ends the process `grace` later. Returns what cancels both."""

    @abstractmethod
    def stop_as_on_ctrl_c(self) -> None:
        """A cancelled CI job and a closed terminal should end a command as cleanly as Ctrl-C does."""

    @abstractmethod
    def describe_signal(self, number: int) -> str: ...

    # Pipes

    @abstractmethod
    def pipe(self) -> tuple[io.FileIO, io.FileIO]:
        """Its reader and its writer."""

    def resize_pipe(self, descriptor: int, size: int) -> bool:
        """False where the system cannot. The size is rounded up to a page."""
        return False

    @abstractmethod
    def as_sink(self, writer: io.FileIO) -> Sink: ...

    @abstractmethod
    def wait_for_events(self, wanted: Mapping[int, int], seconds: float | None) -> list[tuple[int, int]]:
        """The descriptors that are ready within that time, with their events. An alarm or Ctrl-C ends the wait."""

    # Files

    @abstractmethod
    def is_plain_path(self, path: str) -> bool:
        """Whether an absolute path names the same ordinary file or folder, or the same nothing, in every process."""

    @abstractmethod
    def replace_file(self, new: str, old: str) -> None:
        """In one step, and with the old one's owner and mode where that is allowed. Raises OSError."""

    @abstractmethod
    def link(self, target: Path, link: Path) -> bool:
        """Makes a symbolic link, or its like. False where this user cannot."""

    @abstractmethod
    def cache_folder(self) -> str:
        """Where litcheck keeps what it can make again. It may not exist, and may be impossible to make."""

    # Programs

    @abstractmethod
    def is_program(self, path: str | Path) -> bool: ...

    @abstractmethod
    def program_name(self, word: str) -> str:
        """`opt` for `/usr/bin/opt`, and on Windows for `C:\\llvm\\opt.exe`."""

    def libraries_of(self, program: str, search_first: str | None = None) -> dict[str, str] | None:
        """From the name of each shared library that it asks for to the file. None if the system cannot tell."""
        return None

    @abstractmethod
    def launcher(self, name: str, command: Sequence[str], variables: Mapping[str, str]) -> tuple[str, bytes]:
        """The file name and the content of a program that starts the command, with its own arguments added."""

    @abstractmethod
    def python_launcher(self, command: Sequence[str]) -> bytes:
        """The same as a script that any Python can run."""

    @abstractmethod
    def open_questions(self, folder: Path) -> Questions: ...

    @abstractmethod
    def quote(self, word: str) -> str:
        """For the user's shell."""
