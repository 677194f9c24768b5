"""C++ values in raw memory, by the Itanium ABI and libstdc++'s.

Nothing here is freed: the process runs one command and ends.
"""

import ctypes
import os
from collections.abc import Iterator
from functools import cache

from litcheck_harness.llvm.native.abi import Address, Argument, ByMachine, call_address
from litcheck_harness.llvm.native.layout import SIZE

WORD = 8
STRING = SIZE["std::string"]
_STRING_CONSTRUCTOR = ByMachine(
    "_ZNSsC1EPKcmRKSaIcE", "_ZNSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEEC1EPKcmRKS3_"
).on()
_DENSE_MAP_UNUSED = 2**64 - 2**13
"""Keys from here up mark the empty and the erased buckets."""


class Pair(ctypes.Structure):
    """Two words passed by value: a StringRef, a function_ref, an optional<uint64_t>."""

    _fields_ = (("first", ctypes.c_size_t), ("second", ctypes.c_size_t))


@cache
def _runtime() -> ctypes.CDLL:
    runtime = ctypes.CDLL("libstdc++.so.6")
    runtime.calloc.restype = ctypes.c_size_t
    return runtime


def allocate(size: int) -> Address:
    """Zeroed memory that C++ may `delete`. Zeros are a valid empty vector, SmallVector, DenseMap or optional."""
    address: int = _runtime().calloc(ctypes.c_size_t(1), ctypes.c_size_t(size))
    return address


def store(data: bytes) -> Address:
    """A copy that stays, with a NUL after it."""
    address = allocate(len(data) + 1)
    write(address, data)
    return address


def words(*values: int) -> bytes:
    return b"".join(value.to_bytes(WORD, "little") for value in values)


def by_value(data: bytes) -> ctypes.Structure:
    """A plain object of more than two words, to be passed as an argument."""
    fields = [(f"part{index}", ctypes.c_uint32) for index in range(len(data) // 4)]
    plain: type[ctypes.Structure] = type("Plain", (ctypes.Structure,), {"_fields_": fields})
    return plain.from_buffer_copy(data)


def read(address: Address, size: int = WORD) -> int:
    return int.from_bytes(ctypes.string_at(address, size), "little")


def write(address: Address, data: bytes) -> None:
    ctypes.memmove(address, data, len(data))


def write_int(address: Address, value: int, size: int = WORD) -> None:
    write(address, value.to_bytes(size, "little", signed=value < 0))


def write_bit(address: Address, bit: int, value: bool) -> None:
    write_int(address, read(address, 1) & ~(1 << bit) | value << bit, 1)


def copy(destination: Address, source: Address, size: int) -> None:
    ctypes.memmove(destination, source, size)


def set_program_name(name: str) -> None:
    ctypes.c_size_t.in_dll(ctypes.CDLL(None), "program_invocation_short_name").value = store(name.encode())


def destroy_statics(dso_handle: Address) -> None:
    """Does for one library what `exit` does for all."""
    _runtime()["__cxa_finalize"](ctypes.c_size_t(dso_handle))


def c_text(address: Address) -> str:
    return os.fsdecode(ctypes.string_at(address))


def text_at(address: Address, size: int) -> str:
    return os.fsdecode(ctypes.string_at(address, size)) if size else ""


def string_ref(text: str) -> Pair:
    data = os.fsencode(text)
    return Pair(store(data), len(data))


def read_string_ref(address: Address) -> str:
    return text_at(read(address), read(address + WORD))


def string(text: str = "", at: Address | None = None) -> Address:
    """Constructs a std::string."""
    address, data = at or allocate(STRING), os.fsencode(text)
    _runtime()[_STRING_CONSTRUCTOR](ctypes.c_size_t(address), data, ctypes.c_size_t(len(data)), b"")
    return address


def read_string(address: Address) -> str:
    characters = read(address)
    return text_at(characters, read(ByMachine(characters - 3 * WORD, address + WORD).on()))


def optional_string(text: str | None, at: Address) -> Address:
    write_int(at + STRING, text is not None, 1)
    return at if text is None else string(text, at)


def optional_enum(value: int | None) -> int:
    return 0 if value is None else 1 << 32 | value


def vector_items(address: Address) -> list[Address]:
    """The elements of a std::vector of pointers."""
    return [read(item) for item in range(read(address), read(address + WORD), WORD)]


def dense_map_entries(address: Address, words: int) -> Iterator[list[int]]:
    """The entries of a DenseMap whose key starts with a pointer, each as so many words."""
    buckets, count = read(address + WORD), read(address + 3 * WORD, 4)
    table = list((ctypes.c_size_t * (count * words)).from_address(buckets))
    return (table[at : at + words] for at in range(0, len(table), words) if table[at] < _DENSE_MAP_UNUSED)


def call_virtual(instance: Address, slot: int, *arguments: Argument) -> int:
    return call_address(read(read(instance) + slot * WORD), instance, *arguments)


def delete(instance: Address) -> None:
    """For a class whose first virtual function is its destructor."""
    call_virtual(instance, 1)
