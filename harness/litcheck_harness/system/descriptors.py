"""Open files, by their descriptors."""

import io
import os
import stat
import sys
from contextlib import suppress


def nameless_file() -> io.FileIO:
    """In memory, unless this build of Python or the kernel cannot do that."""
    if sys.platform == "linux":
        with suppress(AttributeError, OSError):
            return io.FileIO(os.memfd_create("litcheck"), "r+")
    import tempfile  # Slow to import, for a program that stock lit starts for every RUN line.

    with tempfile.TemporaryFile(buffering=0) as file:
        return io.FileIO(os.dup(file.fileno()), "r+")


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


def read_start_of(descriptor: int, most: int) -> bytes:
    """Of an ordinary file that another process may be appending to."""
    size = min(os.fstat(descriptor).st_size, most)
    if sys.platform != "win32":
        return os.pread(descriptor, size, 0)
    os.lseek(descriptor, 0, os.SEEK_SET)
    content = os.read(descriptor, size)
    os.lseek(descriptor, 0, os.SEEK_END)
    return content
