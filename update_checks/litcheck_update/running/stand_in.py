"""Lets a test run with a text that is not saved yet: under its own name, with its mode, beside its siblings."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

_LEVELS = 4
"""How far up `..` leads to the real files."""


@contextmanager
def stand_in(test_path: str, content: bytes, temp_folder: str | None) -> Iterator[str]:
    """The path of a copy, in a temporary tree of links to all that lies around the test."""
    real = Path(os.path.abspath(test_path))
    with tempfile.TemporaryDirectory(prefix="stand-in-", dir=temp_folder) as root:
        copy = Path(root, real.relative_to(real.anchor))
        copy.parent.mkdir(parents=True, exist_ok=True)
        copy.write_bytes(content)
        shutil.copymode(real, copy)
        for folder, mirror in zip(real.parents[:_LEVELS], copy.parents, strict=False):
            with suppress(PermissionError):
                for name in set(os.listdir(folder)).difference(os.listdir(mirror)):
                    os.symlink(folder / name, mirror / name)
        yield str(copy)
