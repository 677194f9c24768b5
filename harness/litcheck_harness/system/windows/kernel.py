"""Job objects and timers, which Python's own library does not offer."""

import ctypes
import os
import signal
from collections.abc import Callable
from ctypes import wintypes
from typing import Any

from litcheck_harness.system.windows import require_windows

require_windows()

_kernel32 = ctypes.WinDLL("kernel32", use_last_error=True)
_PROCESS_ID_LIST, _EXTENDED_LIMITS = 3, 9
_DIE_ON_UNHANDLED_EXCEPTION, _ALLOW_BREAKAWAY, _KILL_ON_CLOSE = 0x400, 0x800, 0x2000
_TERMINATE, _SET_QUOTA, _QUERY, _SYNCHRONIZE = 0x1, 0x100, 0x400, 0x100000
_MOST_PROCESSES = 4096
_MILLISECONDS_TO_END = 2000
_LONGEST_MILLISECONDS = 0xFFFFFFFE


class _Limits(ctypes.Structure):
    """JOBOBJECT_EXTENDED_LIMIT_INFORMATION, of which only the flags are set."""

    _fields_ = (("times", ctypes.c_int64 * 2), ("flags", wintypes.DWORD), ("rest", ctypes.c_uint64 * 15))


class _ProcessIds(ctypes.Structure):
    _fields_ = (("assigned", wintypes.DWORD), ("listed", wintypes.DWORD), ("ids", ctypes.c_size_t * _MOST_PROCESSES))


def _call(name: str, *arguments: Any) -> int:
    """The handle or the truth that a function returns. Every number is passed as a whole register."""
    function = getattr(_kernel32, name)
    function.restype = wintypes.HANDLE if name in ("CreateJobObjectW", "OpenProcess") else wintypes.BOOL
    return function(*(ctypes.c_void_p(each) if isinstance(each, int) else each for each in arguments)) or 0


def _must(name: str, *arguments: Any) -> int:
    result = _call(name, *arguments)
    if not result:
        raise ctypes.WinError(ctypes.get_last_error())
    return result


class JobObject:
    """A process and all that it starts. They end when this is closed, or when the process that made it ends."""

    def __init__(self, pid: int) -> None:
        self._handle = _must("CreateJobObjectW", None, None)
        # A tool that crashes must not wait for someone to close a dialog.
        limits = _Limits(flags=_KILL_ON_CLOSE | _ALLOW_BREAKAWAY | _DIE_ON_UNHANDLED_EXCEPTION)
        _must("SetInformationJobObject", self._handle, _EXTENDED_LIMITS, ctypes.byref(limits), ctypes.sizeof(limits))
        process = _must("OpenProcess", _TERMINATE | _SET_QUOTA | _QUERY, False, pid)
        try:
            _must("AssignProcessToJobObject", self._handle, process)
        finally:
            _call("CloseHandle", process)

    def end_members(self) -> None:
        """But for this process. It waits for each, since a file that is still open cannot be removed."""
        ended = {os.getpid()}
        # Again and again, since one of them may have been starting another.
        while found := self._members() - ended:
            ended |= found
            for pid in found:
                self._end(pid)

    def close(self) -> None:
        _call("CloseHandle", self._handle)

    def _members(self) -> set[int]:
        members = _ProcessIds()
        size = ctypes.sizeof(members)
        _call("QueryInformationJobObject", self._handle, _PROCESS_ID_LIST, ctypes.byref(members), size, None)
        return set(members.ids[: members.listed])

    def _end(self, pid: int) -> None:
        process = _call("OpenProcess", _TERMINATE | _QUERY | _SYNCHRONIZE, False, pid)
        if not process:
            return
        is_member = wintypes.BOOL()  # The id may have gone to another process by now.
        if _call("IsProcessInJob", process, self._handle, ctypes.byref(is_member)) and is_member.value:
            _call("TerminateProcess", process, 1)
            _call("WaitForSingleObject", process, _MILLISECONDS_TO_END)
        _call("CloseHandle", process)


def set_alarm(seconds: float, grace: float, status: int, handler: Callable[..., None]) -> Callable[[], None]:
    """The timers call C functions. A thread of Python's would have to wait for a runaway regex to end."""
    timers = [_start_timer(seconds + grace, _kernel32.ExitProcess, status)]

    def cancel() -> None:
        # The alarm first: should it go off in between, `expire` deletes the other.
        while timers:
            _call("DeleteTimerQueueTimer", None, timers.pop(), -1)  # -1 waits for a call that is under way.

    def expire(*_: object) -> None:
        cancel()  # The caller may not have been given it yet.
        handler()

    signal.signal(signal.SIGTERM, expire)  # Windows itself never sends this one.
    timers.append(_start_timer(seconds, ctypes.pythonapi.PyErr_SetInterruptEx, signal.SIGTERM))
    return cancel


def _start_timer(seconds: float, function: Any, argument: int) -> wintypes.HANDLE:
    timer = wintypes.HANDLE()
    milliseconds = min(round(seconds * 1000), _LONGEST_MILLISECONDS)
    _must("CreateTimerQueueTimer", ctypes.byref(timer), None, function, argument, milliseconds, 0, 0)
    return timer
