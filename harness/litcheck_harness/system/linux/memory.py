"""How much memory processes keep in use."""

import re
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from litcheck_harness.system.linux import require_linux

require_linux()

_MAPPING = re.compile(rb"[^/\n]*(.*)\n(?:.*\n)*?Rss: *(\d+).*\n(?:.*\n)*?Anonymous: *(\d+).*\n(?:[A-Z].*\n)*")
"""An entry of `smaps`: the file if there is one, and then lines of sizes in KiB."""


class MemoryUse(NamedTuple):
    own: int
    """The bytes that are the process's alone."""
    files: Mapping[bytes, int]
    """The bytes of each mapped file that it has read and not changed, which it shares with others that map them."""


def memory_of(pid: int) -> MemoryUse:
    own = 0
    files: dict[bytes, int] = {}
    with open(f"/proc/{pid}/smaps", "rb") as mappings:
        for path, resident, changed in _MAPPING.findall(mappings.read()):
            own += int(changed) * 1024
            files[path] = files.get(path, 0) + (int(resident) - int(changed)) * 1024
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
