"""What a system call that is being held back would change."""

import ctypes
import os
import re
import socket
import stat
from collections.abc import Mapping, Sequence
from types import MappingProxyType

from litcheck_harness.system.linux import require_linux
from litcheck_harness.system.linux.confinement.seccomp import HeldCall

require_linux()

_AT_FDCWD = -100
_PATH_MAX = 4096
_MEMORY_DEVICES = 1
"""The major number of /dev/null, /dev/zero and /dev/urandom."""
_OWN_DESCRIPTOR = re.compile(r"/dev/(?P<stream>stdin|stdout|stderr)|/(?:dev|proc/self)/fd/(?P<number>\d+)")
_STREAMS = ("stdin", "stdout", "stderr")

# TCGETS, TCGETS2, TIOCGPGRP, TIOCGWINSZ, FIONREAD, FIONBIO, FIONCLEX, FIOCLEX, and FICLONE (into an open file).
_PRIVATE_IOCTLS = (0x5401, 0x802C542A, 0x540F, 0x5413, 0x541B, 0x5421, 0x5450, 0x5451, 0x40049409)
# Copies and flags of a descriptor, and the size of a pipe. No locks.
_PRIVATE_FCNTLS = (0, 1, 2, 3, 4, 1030, 1031, 1032)

_PATH_ARGUMENTS: Mapping[str, Sequence[tuple[int | None, int | None]]] = MappingProxyType(
    {
        # For each path that the call changes, the places of its folder's descriptor and of its text.
        "chmod": [(None, 0)],
        "fchmod": [(0, None)],
        "fchmodat": [(0, 1)],
        "mkdir": [(None, 0)],
        "mkdirat": [(0, 1)],
        "rename": [(None, 0), (None, 1)],
        "renameat": [(0, 1), (2, 3)],
        "renameat2": [(0, 1), (2, 3)],
        "rmdir": [(None, 0)],
        "symlink": [(None, 1)],
        "symlinkat": [(1, 2)],
        "truncate": [(None, 0)],
        "unlink": [(None, 0)],
        "unlinkat": [(0, 1)],
        "utimensat": [(0, 1)],
    }
)


def files_changed_by(call: HeldCall) -> list[str] | None:
    """Their real paths. None if the call may have any other effect on another process. Raises OSError."""
    if call.name == "open":
        return _opening(call, _path(call, None, 0), call.arguments[1])
    if call.name == "openat":
        return _opening(call, _path(call, 0, 1), call.arguments[2])
    if call.name not in _PATH_ARGUMENTS:
        return [] if _is_private(call) else None
    changed = []
    for folder_place, text_place in _PATH_ARGUMENTS[call.name]:
        path = _path(call, folder_place, text_place)
        if call.name.startswith("mkdir") and os.path.lexists(path):
            return []
        changed.append(os.path.realpath(path))
        if text_place is not None and call.arguments[text_place]:
            # Some of these calls follow a link and some do not, so both count.
            folder, name = os.path.split(path.rstrip("/"))
            changed.append(os.path.normpath(os.path.join(os.path.realpath(folder), name)))
    return changed


def _is_private(call: HeldCall) -> bool:
    first, second = ctypes.c_int(call.arguments[0]).value, ctypes.c_uint(call.arguments[1]).value
    if call.name == "ioctl":
        return second in _PRIVATE_IOCTLS
    if call.name == "fcntl":
        return second in _PRIVATE_FCNTLS
    if call.name == "prlimit64":
        return first == 0
    if call.name in ("kill", "tgkill", "rt_tgsigqueueinfo"):
        return os.path.exists(f"/proc/{first}/task/{call.thread}")  # As in `abort`.
    # The C library asks a daemon for users' names, which most machines do not have.
    if call.name == "socket":
        return first == socket.AF_UNIX and second & 0xF == socket.SOCK_STREAM
    if call.name == "connect":
        address = _text_at(call, call.arguments[1] + 2)
        return os.path.isabs(address) and not os.path.exists(address)
    return False


def _opening(call: HeldCall, path: str, flags: int) -> list[str] | None:
    if path == "/dev/tty" and flags & os.O_NONBLOCK:
        return []  # bash looks whether there is a terminal.
    if own := _OWN_DESCRIPTOR.fullmatch(path):
        path = f"/proc/{call.thread}/fd/{own['number'] or _STREAMS.index(own['stream'])}"
    try:
        status = os.stat(path)
    except OSError:
        return [os.path.realpath(path)] if flags & os.O_CREAT else []
    if own and (stat.S_ISFIFO(status.st_mode) or status.st_nlink == 0):
        return []
    if stat.S_ISCHR(status.st_mode) and os.major(status.st_rdev) == _MEMORY_DEVICES:
        return []
    if not (stat.S_ISREG(status.st_mode) or stat.S_ISDIR(status.st_mode)):
        return None  # Even to read from a FIFO or a device takes something from others.
    return [os.path.realpath(path)] if flags & (os.O_WRONLY | os.O_RDWR | os.O_TRUNC) else []


def _path(call: HeldCall, folder_place: int | None, text_place: int | None) -> str:
    """By which this process reaches the file that the caller names."""
    folder = _AT_FDCWD if folder_place is None else ctypes.c_int(call.arguments[folder_place]).value
    start = f"/proc/{call.thread}/cwd" if folder == _AT_FDCWD else f"/proc/{call.thread}/fd/{folder}"
    if text_place is None or not call.arguments[text_place]:
        return start
    return os.path.join(start, _text_at(call, call.arguments[text_place]))


def _text_at(call: HeldCall, address: int) -> str:
    memory = os.open(f"/proc/{call.thread}/mem", os.O_RDONLY)
    try:
        return os.fsdecode(os.pread(memory, _PATH_MAX, address).partition(b"\0")[0])
    finally:
        os.close(memory)
