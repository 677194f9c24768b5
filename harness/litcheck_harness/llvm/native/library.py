"""llvmlite's shared library, with the C++ functions that it has but does not export.

llvmlite's own API has no `-passes=` parser, and few of the choices that `llc` offers. Its Linux build keeps its symbol
table, though, and that reaches all of LLVM. llvmlite's Python half is never imported.
"""

import ctypes
import os
from collections.abc import Mapping
from functools import cache
from importlib.machinery import PathFinder

from litcheck_harness.llvm.native import abi
from litcheck_harness.llvm.native.abi import Address, Argument
from litcheck_harness.llvm.native.elf import symbol_values

_ANCHOR = "LLVMPY_InitializeAllTargets"
"""Exported, so it tells where the library was loaded."""


class WrongLibrary(Exception):
    """This is not the build whose symbols and layouts are known."""


class Library:
    def __init__(self, addresses: Mapping[str, Address]) -> None:
        self._addresses = addresses

    @staticmethod
    def open(llvmlite_version: str) -> "Library":
        return Library(_resolve(Library.find(llvmlite_version)))

    @staticmethod
    def find(llvmlite_version: str) -> str:
        if abi.MACHINE not in abi.ByMachine._fields:
            raise WrongLibrary("it needs Linux on x86-64 or AArch64")
        package = PathFinder.find_spec("llvmlite")
        if package is None or package.origin is None:
            raise WrongLibrary(f"it needs llvmlite {llvmlite_version}, which is not installed")
        folder = os.path.dirname(package.origin)
        # Asking importlib.metadata would take longer than most commands do, so that is left to the message.
        if not os.path.isdir(f"{folder}-{llvmlite_version}.dist-info"):
            raise WrongLibrary(f"it needs llvmlite {llvmlite_version}, and {folder} is {_release(folder)}")
        return os.path.join(folder, "binding", "libllvmlite.so")

    def address(self, name: str) -> Address:
        return self._addresses[name]

    def names(self, prefix: str) -> list[str]:
        return [name for name in self._addresses if name.startswith(prefix)]

    def call(self, name: str, *arguments: Argument) -> int:
        """Calls a function of symbols.txt. `this` comes first."""
        return abi.call_address(self._addresses[name], *arguments)

    def call_into(self, result: Address, name: str, *arguments: Argument) -> Address:
        """Calls a function that returns an object, and gives `result`, where that now is."""
        abi.call_into(result, self._addresses[name], *arguments)
        return result

    def test(self, name: str, *arguments: Argument) -> bool:
        """Calls a function that returns `bool`, which fills only the low byte of its register."""
        return bool(self.call(name, *arguments) & 0xFF)


def _release(folder: str) -> str:
    from importlib.metadata import distributions

    found = distributions(name="llvmlite", path=[os.path.dirname(folder)])
    return next((each.version for each in found), "of no known release")


@cache  # So that forked workers need not read it again.
def offsets_in(path: str) -> dict[str, int]:
    """Of each function of symbols.txt. The library is read, and not loaded."""
    with open(os.path.join(os.path.dirname(__file__), "symbols.txt"), encoding="ascii") as stream:
        rows = [line.split() for line in stream if line.strip() and not line.startswith("#")]
    symbols = {row[0]: abi.ByMachine(row[:2][-1], row[-1]).on().encode() for row in rows}
    values = symbol_values(path, frozenset(symbols.values()))
    if missing := [name for name, symbol in symbols.items() if symbol not in values]:
        raise WrongLibrary(f"{path} has no symbol for {missing[0]}, so it is not llvmlite's wheel from PyPI")
    return {name: values[symbol] for name, symbol in symbols.items()}


def _resolve(path: str) -> dict[str, Address]:
    offsets = offsets_in(path)
    base = (ctypes.cast(ctypes.CDLL(path)[_ANCHOR], ctypes.c_void_p).value or 0) - offsets[_ANCHOR]
    return {name: base + offset for name, offset in offsets.items()}
