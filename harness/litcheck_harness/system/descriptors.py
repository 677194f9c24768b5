"""Pipes, and files without a name."""

import io
import os


def pipe() -> tuple[io.FileIO, io.FileIO]:
    reader, writer = os.pipe()
    return io.FileIO(reader, "r"), io.FileIO(writer, "w")


def nameless_file() -> io.FileIO:
    """In memory where Python can ask for that, which not every build for Linux can."""
    if hasattr(os, "memfd_create"):
        return io.FileIO(os.memfd_create("litcheck"), "r+")
    import tempfile  # Slow to import, for a program that stock lit starts for every RUN line.

    return tempfile.TemporaryFile(buffering=0)


def path_of(descriptor: int) -> str:
    """By which this process, and a child that inherits the descriptor, can open the file again."""
    return f"/proc/self/fd/{descriptor}" if os.path.isdir("/proc/self/fd") else f"/dev/fd/{descriptor}"


def point_at_nothing(descriptor: int) -> None:
    nothing = os.open(os.devnull, os.O_RDWR)
    if nothing != descriptor:
        os.dup2(nothing, descriptor)
        os.close(nothing)
