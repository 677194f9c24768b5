"""Asks Linux to cache a program's files in huge pages. That changes how fast they are mapped, and nothing else."""

import mmap
import os
from collections.abc import Iterable
from contextlib import suppress

_HUGE_PAGE_BYTES = 2 << 20
_MADV_COLLAPSE = 25  # From Linux 6.1.


def ask_for_huge_pages(paths: Iterable[bytes]) -> None:
    """It may take a moment, and it may be refused."""
    for path in paths:
        with suppress(OSError, ValueError), open(path, "rb") as file:
            size = os.fstat(file.fileno()).st_size
            # The kernel does this for code, and only where the mapping is aligned, as it makes a large one.
            with mmap.mmap(file.fileno(), size, mmap.MAP_PRIVATE, mmap.PROT_READ | mmap.PROT_EXEC) as image:
                for start in range(0, size - _HUGE_PAGE_BYTES + 1, _HUGE_PAGE_BYTES):
                    with suppress(BlockingIOError):  # A page was in use. The others may not be.
                        image.madvise(_MADV_COLLAPSE, start, _HUGE_PAGE_BYTES)
                    image.madvise(mmap.MADV_DONTNEED, start, _HUGE_PAGE_BYTES)  # Unmaps it here. It stays cached.
