"""Finds unexported symbols in a 64-bit little-endian ELF file.

ELF libraries take seconds to walk the 170,000 symbols of LLVM; this leaves every loop to C.
"""

import mmap
import struct
from itertools import accumulate, compress, repeat
from operator import add

_SECTION = struct.Struct("<4xI16xQQI20x")
_SYMBOL_TABLE = 2
_CHUNK = 1 << 18


def symbol_values(path: str, wanted: frozenset[bytes]) -> dict[bytes, int]:
    """The address, relative to where the file is loaded, of each wanted symbol that it has."""
    with open(path, "rb") as stream, mmap.mmap(stream.fileno(), 0, access=mmap.ACCESS_READ) as image:
        first, count = struct.unpack_from("<Q12xH", image, 0x28)
        sections = list(_SECTION.iter_unpack(image[first : first + count * _SECTION.size]))
        for kind, start, size, link in sections:
            if kind == _SYMBOL_TABLE:
                names = _names_by_offset(image, sections[link][1], sections[link][2], wanted)
                table = memoryview(image[start : start + size])
                offsets, values = table.cast("I")[::6], table.cast("Q")[1::3]
                rows = compress(range(len(offsets)), map(names.__contains__, offsets))
                return {names[offsets[row]]: values[row] for row in rows}
    return {}


def _names_by_offset(image: mmap.mmap, start: int, size: int, wanted: frozenset[bytes]) -> dict[int, bytes]:
    found: dict[int, bytes] = {}
    position = start
    # In pieces, so that the worker's heap, which every fork copies, stays small.
    while position < start + size:
        end = image.find(b"\0", min(position + _CHUNK, start + size - 1))
        names = image[position:end].split(b"\0")
        if hits := wanted.intersection(names):
            offsets = list(accumulate(map(add, map(len, names), repeat(1)), initial=position - start))
            found.update((offsets[names.index(name)], name) for name in hits)
        position = end + 1
    return found
