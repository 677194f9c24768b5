"""Lets a test run with a text that is not saved yet: under its own name, with its mode, beside its siblings."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from litcheck_harness.system.current import host

_LEVELS = 4
"""How far up `..` leads to the real files."""
_MOST_COPIES, _LARGEST_COPY = 64, 1 << 20


@contextmanager
def stand_in(test_path: str, content: bytes, temp_folder: str | None) -> Iterator[str]:
    """The path of a copy, in a temporary tree of links to all that lies around the test."""
    real = Path(os.path.abspath(test_path))
    with tempfile.TemporaryDirectory(prefix="stand-in-", dir=temp_folder, ignore_cleanup_errors=True) as root:
        copy = Path(root, real.relative_to(real.anchor))
        copy.parent.mkdir(parents=True, exist_ok=True)
        copy.write_bytes(content)
        shutil.copymode(real, copy)
        for folder, mirror in zip(real.parents[:_LEVELS], copy.parents, strict=False):
            with suppress(PermissionError):
                _mirror(folder, mirror, content)
        yield str(copy)


def _mirror(folder: Path, mirror: Path, content: bytes) -> None:
    """Most users of Windows may not link to a file. They get copies of those that the test could need.

    A hard link would not do: while it exists, the file cannot be updated.
    """
    unlinked = []
    for name in set(os.listdir(folder)).difference(os.listdir(mirror)):
        if not host.link(folder / name, mirror / name):
            unlinked.append(folder / name)
    for path in unlinked:
        is_named = os.fsencode(path.name) in content
        with suppress(OSError):
            if path.is_dir():
                if is_named and not mirror.is_relative_to(path):
                    shutil.copytree(path, mirror / path.name, copy_function=shutil.copy)
            elif is_named or path.name.startswith(".") or _is_cheap(path, len(unlinked)):
                shutil.copy(path, mirror / path.name)


def _is_cheap(file: Path, neighbours: int) -> bool:
    return neighbours <= _MOST_COPIES and file.stat().st_size <= _LARGEST_COPY
