"""How C++ is called on each of the two machines that llvmlite has a wheel with symbols for.

They differ in two ways. The wheel for x86-64 has libstdc++'s old std::string and that for AArch64 the new one, which
moves fields and renames functions. And the place for a returned object is a hidden first argument on x86-64, but goes
in register x8 on AArch64, which ctypes cannot set or read.
"""

import ctypes
import mmap
import os
import struct
from typing import Generic, NamedTuple, TypeVar

from litcheck_harness.system.linux import require_linux

require_linux()

Address = int
Argument = int | bytes | ctypes.Structure
Value = TypeVar("Value")

MACHINE: str = os.uname().machine
_Function = ctypes.CFUNCTYPE(ctypes.c_size_t)

# AArch64 code. Each piece loads the addresses that follow it, and jumps on with the stack as it was.
_SET_X8 = (
    0x58000088,  # ldr x8, the first address
    0x580000B0,  # ldr x16, the second
    0xD61F0200,  # br x16
    0xD503201F,  # nop
)
_X8_TO_FIRST_ARGUMENT = (
    0xAA0203E3,  # mov x3, x2
    0xAA0103E2,  # mov x2, x1
    0xAA0003E1,  # mov x1, x0
    0xAA0803E0,  # mov x0, x8
    0x58000050,  # ldr x16, the address
    0xD61F0200,  # br x16
)


class ByMachine(NamedTuple, Generic[Value]):
    x86_64: Value
    aarch64: Value

    def on(self, machine: str = MACHINE) -> Value:
        return self.aarch64 if machine == "aarch64" else self.x86_64


def call_address(function: Address, *arguments: Argument) -> int:
    # ctypes would cut a bare integer to 32 bits.
    result: int = _Function(function)(*(ctypes.c_size_t(a) if isinstance(a, int) else a for a in arguments))
    return result


def call_into(result: Address, function: Address, *arguments: Argument) -> None:
    """Calls a function that returns an object, which it constructs at `result`."""
    if MACHINE == "aarch64":
        call_address(_executable(_SET_X8, result, function), *arguments)
    else:
        call_address(function, result, *arguments)


def returning_object(callback: Address) -> Address:
    """A function that returns an object, from one that takes the place for it and up to three more words."""
    return _executable(_X8_TO_FIRST_ARGUMENT, callback) if MACHINE == "aarch64" else callback


def _executable(instructions: tuple[int, ...], *addresses: Address) -> Address:
    """In a new page, for which the kernel updates the instruction cache as it becomes executable."""
    libc = ctypes.CDLL(None, use_errno=True)
    libc.valloc.restype = ctypes.c_size_t
    page: Address = libc.valloc(mmap.PAGESIZE)
    code = struct.pack(f"<{len(instructions)}I{len(addresses)}Q", *instructions, *addresses)
    ctypes.memmove(page, code, len(code))
    if libc.mprotect(ctypes.c_size_t(page), mmap.PAGESIZE, mmap.PROT_READ | mmap.PROT_EXEC):
        raise OSError(ctypes.get_errno(), "cannot make memory executable")
    return page
