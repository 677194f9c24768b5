"""What a server has seen of the file system, so that it is not used once a fresh start would see something else."""

import os
import stat
import time
from typing import NamedTuple

from litcheck_harness.system.linux import require_linux

require_linux()

_FINE_TICK, _COARSE_TICK = 0.01, 2.0
_KERNELS_OWN = (b"/proc/", b"/sys/")


class _Sight(NamedTuple):
    path: bytes
    is_opened: bool
    follows_link: bool
    is_live: bool
    """Whether the kernel makes up the content for each reader, as of `/proc/uptime`, so that its dates say nothing."""


class Footprint:
    def __init__(self) -> None:
        self.uses_folder = False
        """Whether it holds only for commands with the server's working folder."""
        self._stamps: dict[_Sight, tuple[int, ...]] = {}

    def add(self, path: bytes, *, is_opened: bool = True, follows_link: bool = True) -> None:
        """To be called before the server looks. A path where nothing is found counts too."""
        is_live = is_opened and _is_live(path)
        sight = _Sight(path, is_opened, follows_link, is_live)
        if sight not in self._stamps:
            self._stamps[sight] = stamp = _stamp(sight)
            if len(stamp) > 3:
                _outwait_tick(stamp[-1])

    def has_changed(self) -> bool:
        return any(_stamp(sight) != stamp for sight, stamp in self._stamps.items())


def _is_live(path: bytes) -> bool:
    try:
        status = os.stat(path)
    except OSError:
        return False
    return stat.S_ISREG(status.st_mode) and not status.st_blocks and os.path.realpath(path).startswith(_KERNELS_OWN)


def _stamp(sight: _Sight) -> tuple[int, ...]:
    try:
        if sight.is_live:
            with open(sight.path, "rb") as file:
                return (int.from_bytes(file.read()),)
        status = os.stat(sight.path, follow_symlinks=sight.follows_link)
    except OSError:
        return ()
    identity = (status.st_dev, status.st_ino, status.st_mode)
    # What a folder holds matters only if it was listed; a path through /tmp would never stay the same.
    if stat.S_ISDIR(status.st_mode) and not sight.is_opened:
        return identity
    return (*identity, status.st_size, status.st_mtime_ns, status.st_ctime_ns)


def _outwait_tick(changed_ns: int) -> None:
    """A second change within the same tick of the file system's clock would leave the stamp as it is."""
    tick = _FINE_TICK if changed_ns % 10**9 else _COARSE_TICK
    age = time.time() - changed_ns / 1e9
    if 0 <= age < tick:
        time.sleep(tick - age)
