"""Runs what lit would not, for the report of a test that has failed. It leaves no trace, and has little time."""

import os
import shutil
import stat
import tempfile
import time
from collections.abc import Callable, Iterable, Sequence
from contextlib import closing, suppress
from functools import partial
from pathlib import Path
from typing import TypeVar

from litcheck_harness.system.current import host

Result = TypeVar("Result")

_GRACE_SECONDS = 3
_SLOWDOWN = 3
_MAX_BACKUP_BYTES = 1 << 26


class Patience:
    """Each extra line gets three times as long as the test took to fail, and all share three seconds more."""

    def __init__(self, test_started: float) -> None:
        now = time.monotonic()
        self._share = _SLOWDOWN * (now - test_started)
        self.until = now + _GRACE_SECONDS + self._share

    def renew(self) -> None:
        """For the next line. Time that earlier ones did not need is not saved up."""
        self.until = min(self.until, time.monotonic() + _GRACE_SECONDS) + self._share


def run_without_trace(
    work: Callable[[dict[str, str]], Iterable[Result]], own_files: Sequence[str], scratch: Path, patience: Patience
) -> list[Result]:
    """The results that came in time, and before the work tried a change that cannot be undone.

    It may change the files whose names begin as `own_files` do, which are put back, and those in `scratch`. It is given
    variables to export, which lead tools' temporary files there.
    """
    results: list[Result] = []
    if not host.has_fast_paths:
        return results  # Nothing could hold a change back.
    from litcheck_harness.system.linux.confinement.fork import ConfinedFork, serve

    with tempfile.TemporaryDirectory(dir=scratch, ignore_cleanup_errors=True) as own:
        backup = _Backup(own_files, tempfile.mkdtemp(dir=own))
        variables = dict.fromkeys(("TMP", "TMPDIR", "TEMP", "TEMPDIR"), own)
        free = os.path.realpath(scratch) + os.sep

        def may_change(path: str) -> bool:
            # Any Python program may fill its cache of bytecode, which changes no result.
            return path.startswith(free) or "__pycache__" in path.split(os.sep) or backup.save(path)

        with closing(backup), closing(ConfinedFork(partial(work, variables), may_change)) as fork:
            while not fork.is_over and serve([fork], patience.until):
                while fork.results:
                    results.append(fork.results.popleft())
                    patience.renew()
    return results


class _Backup:
    """Copies each of a test's temporary files or folders before its first change. Closing puts them back."""

    def __init__(self, own_files: Sequence[str], store: str) -> None:
        """The files are in one folder."""
        self._folder = os.path.realpath(os.path.dirname(own_files[0]))
        self._prefixes = tuple(map(os.path.basename, own_files))
        self._store = store
        self._saved: set[str] = set()

    def save(self, path: str) -> bool:
        """False if the path is not the test's own, or a copy would not do. Raises OSError."""
        name = os.path.relpath(path, self._folder).partition(os.sep)[0]
        if name in self._saved:
            return True
        original = os.path.join(self._folder, name)
        if not name.startswith(self._prefixes):
            return False
        if os.path.lexists(original):
            if not _is_small_and_plain(original):
                return False
            _copy(original, os.path.join(self._store, name))
        self._saved.add(name)
        return True

    def close(self) -> None:
        for name in self._saved:
            original, copy = os.path.join(self._folder, name), os.path.join(self._store, name)
            with suppress(OSError):
                if os.path.lexists(original):
                    # The store is removed whole, whatever the modes of what is in it.
                    shutil.move(original, tempfile.mkdtemp(dir=self._store))
                if os.path.lexists(copy):
                    shutil.move(copy, original)


def _is_small_and_plain(path: str) -> bool:
    size, waiting = 0, [path]
    while waiting and size <= _MAX_BACKUP_BYTES:
        entry = waiting.pop()
        status = os.lstat(entry)
        size += max(status.st_size, 4096)
        if stat.S_ISDIR(status.st_mode):
            waiting += [os.path.join(entry, name) for name in os.listdir(entry)]
        elif status.st_nlink > 1 or not (stat.S_ISREG(status.st_mode) or stat.S_ISLNK(status.st_mode)):
            return False
    return size <= _MAX_BACKUP_BYTES


def _copy(source: str, destination: str) -> None:
    if os.path.isdir(source) and not os.path.islink(source):
        shutil.copytree(source, destination, symlinks=True)
    else:
        shutil.copy2(source, destination, follow_symlinks=False)
