"""Pipes, and files without a name."""

import fcntl
import io
import os
import stat
from contextlib import suppress


def pipe() -> tuple[io.FileIO, io.FileIO]:
    reader, writer = os.pipe()
    return io.FileIO(reader, "r"), io.FileIO(writer, "w")


def resize_pipe(end: io.FileIO, size: int) -> bool:
    """False where the system cannot. The size is rounded up to a page."""
    with suppress(AttributeError, OSError):
        fcntl.fcntl(end, fcntl.F_SETPIPE_SZ, size)
        return True
    return False


def close_all_but_standard() -> None:
    """Some builds of Python try each number of a range, and the system's limit may be a billion."""
    try:
        highest = max(map(int, os.listdir("/dev/fd")))
    except OSError:
        highest = os.sysconf("SC_OPEN_MAX") - 1
    os.closerange(3, highest + 1)


def nameless_file() -> io.FileIO:
    """In memory, unless this build of Python or the kernel cannot do that."""
    with suppress(AttributeError, OSError):
        return io.FileIO(os.memfd_create("litcheck"), "r+")
    import tempfile  # Slow to import, for a program that stock lit starts for every RUN line.

    return tempfile.TemporaryFile(buffering=0)


def folder_as_file(path: str, flags: int = os.O_RDONLY) -> io.FileIO:
    """Python refuses to open one so."""
    file, folder = io.FileIO(os.devnull), os.open(path, flags)
    os.dup2(folder, file.fileno(), inheritable=False)
    os.close(folder)
    return file


def path_of(descriptor: int) -> str:
    """By which this process, and a child that inherits the descriptor, can open the file again."""
    return f"/proc/self/fd/{descriptor}" if os.path.isdir("/proc/self/fd") else f"/dev/fd/{descriptor}"


def path_for_children(descriptor: int) -> str:
    """The same for a child that does not inherit it."""
    return path_of(descriptor).replace("self", str(os.getpid()))


def point_at_nothing(descriptor: int) -> None:
    nothing = os.open(os.devnull, os.O_RDWR)
    if nothing != descriptor:
        os.dup2(nothing, descriptor)
        os.close(nothing)


def write_all(descriptor: int, content: bytes) -> None:
    rest = memoryview(content)
    while rest:
        rest = rest[os.write(descriptor, rest) :]


def peek(descriptor: int) -> bytes | None:
    """What is left to read of an ordinary file, which stays where it is. None for a pipe or a device."""
    if not stat.S_ISREG(os.fstat(descriptor).st_mode):
        return None
    place = os.lseek(descriptor, 0, os.SEEK_CUR)
    with open(descriptor, "rb", buffering=0, closefd=False) as file:
        content = file.readall()
    os.lseek(descriptor, place, os.SEEK_SET)
    return content
