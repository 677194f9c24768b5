"""Shows each system call of a child before the kernel carries it out."""

import ctypes
import io
import os
import signal
import struct
import subprocess
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from operator import itemgetter
from typing import NamedTuple

from litcheck_harness.system.launch import Launch
from litcheck_harness.system.linux import require_linux

require_linux()

_TRACEME, _DETACH, _SYSCALL, _SETOPTIONS, _GETREGSET = 0, 17, 24, 0x4200, 0x4204
_POKEDATA, _SETREGSET = 5, 0x4205
_MARK_CALLS, _MARK_EXEC, _DIE_WITH_TRACER = 0x1, 0x10, 0x100000
_GENERAL_REGISTERS = 1
_STOP_AT_CALL = signal.SIGTRAP | 0x80
_STOP_AT_EXEC = signal.SIGTRAP | 4 << 8
_PATH_MAX = 4096
_WORD = struct.Struct("Q")
_AT_NULL, _AT_IGNORE, _AT_SYSINFO_EHDR = 0, 1, 33
_PRCTL_ON_X86, _PR_SET_TSC, _PR_TSC_ENABLE, _PR_TSC_SIGSEGV = 157, 26, 1, 2
_NEAR_BYTES, _LINK_REGISTER = 512, 30
_RAX, _RSI, _RDI, _ORIG_RAX = 10, 13, 14, 15


class _Machine(NamedTuple):
    registers: struct.Struct
    number_and_arguments: "itemgetter[tuple[int, ...]]"
    stack_pointer: int


_MACHINES = {
    "x86_64": _Machine(struct.Struct("27q"), itemgetter(15, 14, 13, 12, 7, 9, 8), 19),
    "aarch64": _Machine(struct.Struct("34q"), itemgetter(8, 0, 1, 2, 3, 4, 5), 31),
}


class SystemCall(NamedTuple):
    name: str
    """Its number, where `system_calls.txt` has no name for it."""
    arguments: Sequence[int]


class CannotTrace(Exception):
    pass


class TracedChild:
    """It runs only within `next_call`, until it is released or killed.

    It is not told where the kernel's vDSO is, so its C library makes a system call to read a clock.
    """

    def __init__(self, launch: Launch, keep: Sequence[int]) -> None:
        """`keep` are descriptors to pass on. Raises CannotTrace, OSError."""
        machine = os.uname().machine
        if machine not in _MACHINES:
            raise CannotTrace(f"they need Linux on {' or '.join(_MACHINES)}")
        self._machine, self._names = _MACHINES[machine], _read_names(machine)
        self._ptrace = ctypes.CDLL(None).ptrace
        self._ptrace.argtypes, self._ptrace.restype = [ctypes.c_long] * 4, ctypes.c_long
        self._registers = ctypes.create_string_buffer(self._machine.registers.size)
        self._vector = (ctypes.c_size_t * 2)(ctypes.addressof(self._registers), len(self._registers))
        self._is_in_call = False
        self.programs_run = 1
        """One more for each `exec` that has succeeded."""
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
            self._enter_program()

    def next_call(self) -> SystemCall | None:
        """Lets the last call go ahead. None if the child has ended, or has got a signal."""
        while self._process.returncode is None:
            self._request(_SYSCALL, self.pid)
            stop = self._wait()
            if stop == _STOP_AT_CALL:
                self._is_in_call = not self._is_in_call
                if self._is_in_call:
                    return self._call()
            elif stop == _STOP_AT_EXEC:
                self.programs_run += 1
                self._enter_program()
            else:
                break
        return None

    def trap_cycle_counter(self, is_trapped: bool) -> None:
        """Makes `rdtsc` a fault, or allows it again. This takes the place of the call that was about to be made."""
        if self._machine is not _MACHINES["x86_64"]:
            return
        before = self._read_registers()
        asking = list(before)
        asking[_ORIG_RAX], asking[_RDI] = _PRCTL_ON_X86, _PR_SET_TSC
        asking[_RSI] = _PR_TSC_SIGSEGV if is_trapped else _PR_TSC_ENABLE
        self._write_registers(asking)
        self._request(_SYSCALL, self.pid)
        if self._wait() != _STOP_AT_CALL or self._read_registers()[_RAX] != 0:
            raise OSError("the kernel cannot trap the processor's cycle counter")
        self._is_in_call = False
        self._write_registers(before)  # With the result that every call has on entry: ENOSYS.

    def text_at(self, address: int) -> bytes:
        return self.bytes_at(address, _PATH_MAX).partition(b"\0")[0]

    def bytes_at(self, address: int, size: int) -> bytes:
        return os.pread(self._memory.fileno(), size, address)

    def descriptors(self) -> set[int]:
        return set(map(int, os.listdir(f"/proc/{self.pid}/fd")))

    def mapped_code(self) -> list[tuple[range, bytes]]:
        """The addresses that it can execute, and the file of each range, if there is one."""
        code = []
        with open(f"/proc/{self.pid}/maps", "rb") as maps:
            for line in maps:
                addresses, permissions, *_, path = line.split(maxsplit=5)
                if b"x" in permissions:
                    start, end = addresses.split(b"-")
                    code.append((range(int(start, 16), int(end, 16)), path.strip()))
        return code

    def return_addresses(self, local_variable: int) -> Sequence[int] | None:
        """Words among which is the return address of each call below the function that has this variable.

        None if the variable is not on the stack nearby.
        """
        registers = self._machine.registers.unpack(self._registers)
        stack = registers[self._machine.stack_pointer]
        if not 0 < local_variable - stack <= _NEAR_BYTES:
            return None
        content = self.bytes_at(stack, (local_variable - stack) // _WORD.size * _WORD.size)
        words = [word for (word,) in _WORD.iter_unpack(content)]
        if self._machine is _MACHINES["aarch64"]:
            words.append(registers[_LINK_REGISTER])
        return words

    def mapped_files(self) -> set[bytes]:
        with open(f"/proc/{self.pid}/maps", "rb") as maps:
            return {line[line.index(b"/") : -1] for line in maps if b" /" in line}

    def release(self) -> None:
        self._memory.close()
        self._request(_DETACH, self.pid)
        self._process.returncode = 0  # It is no longer this object's to wait for.

    def kill(self) -> None:
        """The call that it was about to make is not made."""
        with suppress(ChildProcessError):
            while self._process.returncode is None and self._wait(os.WNOHANG) is not None:
                os.kill(self.pid, signal.SIGKILL)
                self._wait()
        self._process.returncode = -signal.SIGKILL

    def _call(self) -> SystemCall:
        number, *arguments = self._machine.number_and_arguments(self._read_registers())
        return SystemCall(self._names.get(number) or str(number), arguments)

    def _read_registers(self) -> Sequence[int]:
        self._request(_GETREGSET, self.pid, _GENERAL_REGISTERS, ctypes.addressof(self._vector))
        if self._vector[1] != len(self._registers):
            raise OSError("it is a program for another kind of processor")
        return self._machine.registers.unpack(self._registers)

    def _write_registers(self, values: Sequence[int]) -> None:
        self._machine.registers.pack_into(self._registers, 0, *values)
        self._request(_SETREGSET, self.pid, _GENERAL_REGISTERS, ctypes.addressof(self._vector))

    def _enter_program(self) -> None:
        self._memory = io.FileIO(f"/proc/{self.pid}/mem")  # Each `exec` makes a new one.
        self._hide_vdso()

    def _hide_vdso(self) -> None:
        """A new program's stack has argc, argv, 0, envp, 0, and then pairs of a key and a value from the kernel."""
        stack = self._read_registers()[self._machine.stack_pointer]
        content = self.bytes_at(stack, 1 << 20)
        words = [word for (word,) in _WORD.iter_unpack(content)]
        place = words.index(0, words[0] + 2) + 1
        while words[place] != _AT_NULL:
            if words[place] == _AT_SYSINFO_EHDR:
                self._request(_POKEDATA, self.pid, stack + place * _WORD.size, _AT_IGNORE)
            place += 2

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
