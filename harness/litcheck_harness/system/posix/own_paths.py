"""Paths such as `/dev/stdin` and `/proc/self/cwd`, whose meaning depends on which process opens them."""

import os
import stat
from contextlib import suppress

_MOST_LINKS = 40


def is_plain_path(path: str) -> bool:
    special = set()
    for folder in ("/proc/self", "/dev/fd"):
        with suppress(OSError):
            special.add(os.stat(folder).st_dev)
    reached, ahead, links = "/", path.split("/")[::-1], 0
    try:
        while ahead:
            step = os.path.join(reached, ahead.pop())
            status = os.lstat(step)
            if status.st_dev in special or links > _MOST_LINKS:
                return False
            if stat.S_ISLNK(status.st_mode):
                target = os.readlink(step)
                ahead += target.split("/")[::-1]
                reached, links = "/" if os.path.isabs(target) else reached, links + 1
            elif stat.S_ISDIR(status.st_mode) or stat.S_ISREG(status.st_mode):
                reached = step
            else:
                return step == os.devnull
    except (OSError, ValueError):
        pass
    return True
