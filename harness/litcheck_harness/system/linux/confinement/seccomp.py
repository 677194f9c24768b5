"""The filter, and the listener that is shown each call that the filter holds back.

`calls.txt` marks as `free` the calls that act only on the caller, on its children, or on a descriptor that it was
allowed to open. Every other call waits for the listener, also one that is not in the table.
"""

import ctypes
import fcntl
import os
import struct
import sys
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from typing import NamedTuple

from litcheck_harness.system.linux import require_linux

require_linux()

_PR_SET_NO_NEW_PRIVS = 38
_SET_MODE_FILTER, _KEEP_SPECULATION, _NEW_LISTENER = 1, 4, 8
_LOAD, _JUMP_IF_EQUAL, _RETURN = 0x20, 0x15, 0x06
_NUMBER_OFFSET, _ARCHITECTURE_OFFSET = 0, 4
_ALLOW, _NOTIFY = 0x7FFF0000, 0x7FC00000
_RECEIVE, _SEND, _CONTINUE = 0xC0502100, 0xC0182101, 1
_INSTRUCTION = struct.Struct("HBBI")
_NOTIFICATION = struct.Struct("QIIiIQ6Q")
_RESPONSE = struct.Struct("QqiI")


class _Processor(NamedTuple):
    audit_code: int
    seccomp_call: int


_PROCESSORS = {"x86_64": _Processor(0xC000003E, 317), "aarch64": _Processor(0xC00000B7, 277)}


class _Filter(ctypes.Structure):
    _fields_ = (("length", ctypes.c_ushort), ("instructions", ctypes.c_char_p))


class HeldCall(NamedTuple):
    ticket: int
    thread: int
    name: str
    """Empty if it is not in the table."""
    arguments: Sequence[int]


def may_confine() -> bool:
    """False where it cannot work. The kernel may still refuse."""
    return os.uname().machine in _PROCESSORS and sys.maxsize > 1 << 32


def confine() -> int:
    """Puts this process and all that it starts under the filter, for good. Returns the listener. Raises OSError."""
    processor = _PROCESSORS[os.uname().machine]
    free = [number for number, (_, rule) in _calls().items() if rule == "free"]
    # A jump counts the instructions that it skips. The last two are the filter's answers.
    program = [
        (_LOAD, 0, 0, _ARCHITECTURE_OFFSET),
        (_JUMP_IF_EQUAL, 0, len(free) + 1, processor.audit_code),
        (_LOAD, 0, 0, _NUMBER_OFFSET),
    ]
    for place, number in enumerate(free):
        program.append((_JUMP_IF_EQUAL, len(free) - place, 0, number))
    program += [(_RETURN, 0, 0, _NOTIFY), (_RETURN, 0, 0, _ALLOW)]
    code = _Filter(len(program), b"".join(_INSTRUCTION.pack(*instruction) for instruction in program))
    libc = ctypes.CDLL(None, use_errno=True)
    libc.prctl(*map(ctypes.c_long, (_PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0)))
    request = map(ctypes.c_long, (processor.seccomp_call, _SET_MODE_FILTER, _KEEP_SPECULATION | _NEW_LISTENER))
    listener: int = libc.syscall(*request, ctypes.byref(code))
    if listener < 0:
        raise OSError(ctypes.get_errno(), "the kernel refused a seccomp filter")
    return listener


def receive(listener: int) -> HeldCall | None:
    """For a listener that is readable. None if the caller has been interrupted since."""
    notification = bytearray(_NOTIFICATION.size)
    try:
        fcntl.ioctl(listener, _RECEIVE, notification)
    except (FileNotFoundError, InterruptedError):
        return None
    ticket, thread, _, number, audit_code, _, *arguments = _NOTIFICATION.unpack(notification)
    is_known = audit_code == _PROCESSORS[os.uname().machine].audit_code and number in _calls()
    return HeldCall(ticket, thread, _calls()[number][0] if is_known else "", arguments)


def let_through(listener: int, call: HeldCall) -> None:
    """Raises OSError before Linux 5.5."""
    with suppress(FileNotFoundError):
        fcntl.ioctl(listener, _SEND, _RESPONSE.pack(call.ticket, 0, 0, _CONTINUE))


@cache
def _calls() -> dict[int, tuple[str, str]]:
    """The name and the rule of each number."""
    with open(os.path.join(os.path.dirname(__file__), "calls.txt")) as file:
        heading, *rows = map(str.split, file)
    column = heading.index(os.uname().machine)
    return {int(row[column]): (row[0], row[-1]) for row in rows if row[column] != "-"}
