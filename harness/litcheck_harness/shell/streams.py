"""Descriptors for a command: pipes, redirections, and files that hold output until it is read."""

import io
import os
import subprocess
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import NamedTuple

from lit import ShCommands
from lit.ShellEnvironment import InternalShellError, ShellEnvironment, processRedirects

from litcheck_harness.shell.records import ShellError
from litcheck_harness.shell.syntax import Command, expand
from litcheck_harness.system.descriptors import nameless_file

MAX_INPUT_BYTES = 1 << 30
MAX_KEPT_BYTES = 1 << 24
_CHUNK = 1 << 16


class Streams(NamedTuple):
    """A command's three descriptors. None is the default: the pipe before it, the pipe after it, the log."""

    stdin: int | None = None
    stdout: int | None = None
    stderr: int | None = None
    stderr_to_pipe: bool = False
    output_files: tuple[str, ...] = ()


@contextmanager
def lit_errors() -> Iterator[None]:
    try:
        yield
    except InternalShellError as error:
        raise ShellError(error.message) from None
    except OSError as error:
        raise ShellError(f"{error.filename}: {error.strerror}", unresolved=True) from None


def lit_command(command: Command, cwd: str) -> ShCommands.Command:
    redirects = []
    for redirect in command.redirects:
        target, *others = expand(redirect.target, cwd)
        if others:
            raise ShellError(f"the redirection to {redirect.target} names several files")
        redirects.append((redirect.operator, target))
    return ShCommands.Command(command.words, redirects)


def redirect(command: Command, state: ShellEnvironment, opened: ExitStack) -> Streams:
    if not command.redirects:
        return Streams()
    files: list[tuple[str, str, io.TextIOWrapper, str]] = []
    try:
        with lit_errors():
            chosen = processRedirects(lit_command(command, state.cwd), subprocess.PIPE, state, files)
    finally:
        for _, _, file, _ in files:
            opened.enter_context(file)
    stdin, stdout, stderr = (None if isinstance(stream, int) else stream.fileno() for stream in chosen)
    written = tuple(path for _, mode, _, path in files if mode != "r")
    return Streams(stdin, stdout, stderr, chosen[2] == subprocess.STDOUT, written)


def spool(content: bytes = b"") -> io.FileIO:
    """A nameless file. Unlike a pipe, it never makes its writer wait."""
    file = nameless_file()
    if content:
        write_all(file.fileno(), content)
        file.seek(0)
    return file


def write_all(descriptor: int, content: bytes) -> None:
    rest = memoryview(content)
    try:
        while rest:
            rest = rest[os.write(descriptor, rest) :]
    except BrokenPipeError:
        raise
    except OSError as error:
        raise ShellError(f"could not write the output: {error.strerror}") from None


def read_up_to(descriptor: int, limit: int) -> bytes:
    """Stops at the end, or once the limit has been passed."""
    chunks, size = [], 0
    while size <= limit and (chunk := os.read(descriptor, _CHUNK)):
        chunks.append(chunk)
        size += len(chunk)
    return b"".join(chunks)


def read_input(descriptor: int) -> bytes:
    content = read_up_to(descriptor, MAX_INPUT_BYTES)
    if len(content) > MAX_INPUT_BYTES:
        raise ShellError(f"more than {MAX_INPUT_BYTES >> 30} GiB of input, the limit for a built-in command")
    return content


def read_spool(file: io.FileIO) -> bytes:
    return os.pread(file.fileno(), min(os.fstat(file.fileno()).st_size, MAX_KEPT_BYTES), 0)
