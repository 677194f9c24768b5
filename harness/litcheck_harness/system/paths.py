"""Paths as litcheck shows and stores them."""

import os
from functools import lru_cache


def relative_path(path: str | os.PathLike[str], start: str | os.PathLike[str] = os.curdir) -> str:
    """With forward slashes, so that it reads the same on every system. Absolute if it is on another drive."""
    try:
        return os.path.relpath(path, start).replace(os.sep, "/")
    except ValueError:
        return os.path.abspath(path).replace(os.sep, "/")


@lru_cache(maxsize=256)
def name_on_disk(path: str) -> str:
    """The file's own spelling of its name, where the file system ignores case as those of Windows and macOS do."""
    folder, name = os.path.split(path)
    try:
        names = os.listdir(folder or os.curdir)
    except (OSError, ValueError):
        return name
    if name in names:
        return name
    return next((other for other in names if other.lower() == name.lower()), name)
