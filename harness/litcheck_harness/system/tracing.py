"""Shows each system call of a child before the kernel carries it out."""

import ctypes
import os
import signal
import struct
import subprocess
import sys
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from operator import itemgetter
from typing import NamedTuple

from litcheck_harness.system.launch import Launch

_TRACEME, _DETACH, _SYSCALL, _SETOPTIONS, _GETREGSET = 0, 17, 24, 0x4200, 0x4204
_MARK_CALLS, _MARK_EXEC, _DIE_WITH_TRACER = 0x1, 0x10, 0x100000
_GENERAL_REGISTERS = 1
_STOP_AT_CALL = signal.SIGTRAP | 0x80
_STOP_AT_EXEC = signal.SIGTRAP | 4 << 8
_PATH_MAX = 4096


class _Machine(NamedTuple):
    registers: struct.Struct
    number_and_arguments: "itemgetter[tuple[int, ...]]"


_MACHINES = {
    "x86_64": _Machine(struct.Struct("27q"), itemgetter(15, 14, 13, 12, 7, 9, 8)),
    "aarch64": _Machine(struct.Struct("34q"), itemgetter(8, 0, 1, 2, 3, 4, 5)),
}


class SystemCall(NamedTuple):
    name: str
    """Its number, where `system_calls.txt` has no name for it."""
    arguments: Sequence[int]


class CannotTrace(Exception):
    pass


class TracedChild:
    """It runs only within `next_call`, until it is released or killed."""

    def __init__(self, launch: Launch, keep: Sequence[int]) -> None:
        """`keep` are descriptors to pass on. Raises CannotTrace, OSError."""
        machine = os.uname().machine
        if sys.platform != "linux" or machine not in _MACHINES:
            raise CannotTrace(f"they need Linux on {' or '.join(_MACHINES)}")
        self._machine, self._names = _MACHINES[machine], _read_names(machine)
        self._ptrace = ctypes.CDLL(None).ptrace
        self._ptrace.argtypes, self._ptrace.restype = [ctypes.c_long] * 4, ctypes.c_long
        self._registers = ctypes.create_string_buffer(self._machine.registers.size)
        self._vector = (ctypes.c_size_t * 2)(ctypes.addressof(self._registers), len(self._registers))
        self._is_in_call = False
        try:
            self._process = subprocess.Popen(
                launch.argv,
                executable=launch.executable,
                cwd=launch.cwd,
                env=launch.env,
                stdin=launch.stdin,
                stdout=launch.stdout,
                stderr=launch.stderr,
                pass_fds=keep,
                preexec_fn=partial(self._request, _TRACEME, 0),
            )
        except subprocess.SubprocessError:
            raise CannotTrace("they need ptrace, which this system does not allow") from None
        self.pid = self._process.pid
        if self._wait() is not None:
            self._request(_SETOPTIONS, self.pid, 0, _MARK_CALLS | _MARK_EXEC | _DIE_WITH_TRACER)

    def next_call(self) -> SystemCall | None:
        """Lets the last call go ahead. None if the child has ended, has got a signal, or is not of this machine."""
        while self._process.returncode is None:
            self._request(_SYSCALL, self.pid)
            stop = self._wait()
            if stop == _STOP_AT_CALL:
                self._is_in_call = not self._is_in_call
                if self._is_in_call:
                    return self._call()
            elif stop != _STOP_AT_EXEC:
                break
        return None

    def text_at(self, address: int) -> bytes:
        memory = os.open(f"/proc/{self.pid}/mem", os.O_RDONLY)  # Each time, since `exec` replaces it.
        try:
            return os.pread(memory, _PATH_MAX, address).partition(b"\0")[0]
        finally:
            os.close(memory)

    def descriptors(self) -> set[int]:
        return set(map(int, os.listdir(f"/proc/{self.pid}/fd")))

    def mapped_files(self) -> set[bytes]:
        with open(f"/proc/{self.pid}/maps", "rb") as maps:
            return {line[line.index(b"/") : -1] for line in maps if b" /" in line}

    def release(self) -> None:
        self._request(_DETACH, self.pid)

    def kill(self) -> None:
        """The call that it was about to make is not made."""
        with suppress(ChildProcessError):
            while self._process.returncode is None and self._wait(os.WNOHANG) is not None:
                os.kill(self.pid, signal.SIGKILL)
                self._wait()
        self._process.returncode = -signal.SIGKILL

    def _call(self) -> SystemCall | None:
        self._request(_GETREGSET, self.pid, _GENERAL_REGISTERS, ctypes.addressof(self._vector))
        if self._vector[1] != len(self._registers):
            return None
        number, *arguments = self._machine.number_and_arguments(self._machine.registers.unpack(self._registers))
        return SystemCall(self._names.get(number) or str(number), arguments)

    def _wait(self, options: int = 0) -> int | None:
        """Why it has stopped, or None if it has ended."""
        pid, status = os.waitpid(self.pid, options)
        if pid and not os.WIFSTOPPED(status):
            self._process.returncode = os.waitstatus_to_exitcode(status)
            return None
        return status >> 8

    def _request(self, request: int, pid: int, address: int = 0, data: int = 0) -> None:
        if self._ptrace(request, pid, address, data) < 0:
            raise OSError(f"ptrace refused request {request}")


def _read_names(machine: str) -> dict[int, str]:
    with open(os.path.join(os.path.dirname(__file__), "system_calls.txt")) as file:
        heading, *rows = map(str.split, file)
    column = heading.index(machine)
    return {int(row[column]): row[0] for row in rows if row[column] != "-"}
