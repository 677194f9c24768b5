"""How much memory processes keep in use."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple


class MemoryUse(NamedTuple):
    own: int
    """The bytes that are the process's alone."""
    files: Mapping[bytes, int]
    """The bytes of each mapped file that it has read and not changed, which it shares with others that map them."""


def memory_of(pid: int) -> MemoryUse:
    own, resident, path = 0, 0, b""
    files: dict[bytes, int] = {}
    with open(f"/proc/{pid}/smaps", "rb") as mappings:
        for line in mappings:
            if not line[:1].isupper():
                path = line[line.find(b"/") : -1]
            elif line.startswith(b"Rss:"):
                resident = int(line.split()[1]) << 10
            elif line.startswith(b"Anonymous:"):
                changed = int(line.split()[1]) << 10
                own += changed
                files[path] = files.get(path, 0) + resident - changed
    return MemoryUse(own, files)


def total_bytes(uses: Iterable[MemoryUse]) -> int:
    """Two processes with 10 MB of their own and 40 MB of one library have 60 MB."""
    own = 0
    files: dict[bytes, int] = {}
    for use in uses:
        own += use.own
        for path, size in use.files.items():
            files[path] = max(size, files.get(path, 0))
    return own + sum(files.values())
