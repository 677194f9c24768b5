"""llvmlite's shared library, with the C++ functions that it has but does not export.

llvmlite's own API has no `-passes=` parser, and few of the choices that `llc` offers. Its Linux build keeps its symbol
table, though, and that reaches all of LLVM. llvmlite's Python half is never imported.
"""

import ctypes
import os
import sys
from collections.abc import Mapping
from importlib.machinery import PathFinder

from litcheck_harness.llvm.native.elf import symbol_values

Address = int
Argument = int | bytes | ctypes.Structure

_ANCHOR = "LLVMPY_InitializeAllTargets"
"""Exported, so it tells where the library was loaded."""
_Function = ctypes.CFUNCTYPE(ctypes.c_size_t)


class WrongLibrary(Exception):
    """This is not the build whose symbols and layouts are known."""


class Library:
    def __init__(self, addresses: Mapping[str, Address]) -> None:
        self._addresses = addresses

    @staticmethod
    def open(version: str) -> "Library":
        if sys.platform != "linux" or os.uname().machine != "x86_64":
            raise WrongLibrary("it needs Linux on x86-64")
        package = PathFinder.find_spec("llvmlite")
        if package is None or package.origin is None:
            raise WrongLibrary("llvmlite is not installed")
        path = os.path.join(os.path.dirname(package.origin), "binding", "libllvmlite.so")
        library = Library(_resolve(path))
        numbers = (ctypes.c_uint * 3)()
        library.call("LLVMGetVersion", *(ctypes.addressof(numbers) + 4 * index for index in range(3)))
        if (found := ".".join(map(str, numbers))) != version:
            raise WrongLibrary(f"{path} is LLVM {found}, not {version}")
        return library

    def address(self, name: str) -> Address:
        return self._addresses[name]

    def names(self, prefix: str) -> list[str]:
        return [name for name in self._addresses if name.startswith(prefix)]

    def call(self, name: str, *arguments: Argument) -> int:
        """Calls a function of symbols.txt. `this` comes first, and before it the place for a returned object."""
        return call_address(self._addresses[name], *arguments)

    def test(self, name: str, *arguments: Argument) -> bool:
        """Calls a function that returns `bool`, which fills only the low byte of its register."""
        return bool(self.call(name, *arguments) & 0xFF)


def call_address(function: Address, *arguments: Argument) -> int:
    # ctypes would cut a bare integer to 32 bits.
    result: int = _Function(function)(*(ctypes.c_size_t(a) if isinstance(a, int) else a for a in arguments))
    return result


def _resolve(path: str) -> dict[str, Address]:
    handle = ctypes.CDLL(path)
    with open(os.path.join(os.path.dirname(__file__), "symbols.txt"), encoding="ascii") as stream:
        rows = [line.split() for line in stream if line.strip() and not line.startswith("#")]
    symbols = {row[0]: row[-1].encode() for row in rows}
    values = symbol_values(path, frozenset(symbols.values()))
    if missing := [name for name, symbol in symbols.items() if symbol not in values]:
        raise WrongLibrary(f"{path} has no symbol for {missing[0]}, so it is not llvmlite's wheel from PyPI")
    base = (ctypes.cast(handle[_ANCHOR], ctypes.c_void_p).value or 0) - values[_ANCHOR.encode()]
    return {name: base + values[symbol] for name, symbol in symbols.items()}
