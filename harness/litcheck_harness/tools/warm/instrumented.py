"""Recognises a program or library that is built for coverage or with a sanitizer.

Their runtimes keep books for the whole life of a process, and a fork would start with the server's.
"""

import mmap
import re
import struct

_SECTION = struct.Struct("<I20xQQ24x")
_SECTION_NAMES = rb"\0(__llvm_prf_|__llvm_covmap|__sancov_)"
_SYMBOLS = rb"\0__((a|t|m|l|hwa|df)san_init|ubsan_handle_|sanitizer_cov_)"


def is_instrumented(path: bytes) -> bool:
    try:
        with open(path, "rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as image:
            return image[:6] == b"\x7fELF\x02\x01" and _has_runtime(image)
    except (OSError, ValueError, IndexError, struct.error):
        return False  # A mapped file need not be a program.


def _has_runtime(image: mmap.mmap) -> bool:
    first, count, names_at = struct.unpack_from("<Q12xHH", image, 0x28)
    table = list(_SECTION.iter_unpack(image[first : first + count * _SECTION.size]))
    _, start, size = table[names_at]
    names = image[start : start + size]
    sections = {names[name : names.index(0, name)]: (start, start + size) for name, start, size in table}
    symbols, constants = sections.get(b".dynstr", (0, 0)), sections.get(b".rodata", (0, 0))
    if re.search(_SECTION_NAMES, names) or re.compile(_SYMBOLS).search(image, *symbols):
        return True
    # A stripped program shows gcov only by its text. That is slow to search, and gcov always calls `fdopen`.
    return image.find(b"fdopen\0", *symbols) >= 0 and image.find(b"GCOV_PREFIX_STRIP\0", *constants) >= 0
