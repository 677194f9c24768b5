"""Open files as Linux names and lists them."""

import io
import os

from litcheck_harness.system.linux import require_linux

require_linux()


def close_all_but_standard() -> None:
    """Some builds of Python try each number of a range, and the system's limit may be a billion."""
    try:
        highest = max(map(int, os.listdir("/dev/fd")))
    except OSError:
        highest = os.sysconf("SC_OPEN_MAX") - 1
    os.closerange(3, highest + 1)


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
