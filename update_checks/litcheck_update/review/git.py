"""What git has of the files that changed since a revision."""

import io
import os
import subprocess
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from litcheck_harness.problem import Problem

_REGULAR_FILE = b"100"


class Revised(NamedTuple):
    path: str
    """From the working folder."""
    old: bytes | None
    """None for a new file."""
    exists: bool


class _GitError(Exception):
    pass


def revised_files(revision: str, paths: Sequence[str]) -> list[Revised] | Problem:
    """The working tree is compared with the point at which it left the revision, as a pull request is."""
    try:
        folder = os.path.realpath(paths[0] if os.path.isdir(paths[0]) else os.path.dirname(paths[0]))
        root = os.fsdecode(_git(folder, "rev-parse", "--show-toplevel")).removesuffix("\n")
        wanted = ["--", *map(os.path.realpath, paths)]
        listing = _git(root, "diff", "--raw", "-z", "--no-abbrev", "--find-renames", _base(root, revision), *wanted)
        entries = list(_entries(listing))
        untracked = _git(root, "ls-files", "-z", "--others", "--exclude-standard", *wanted).split(b"\0")[:-1]
        entries += ((name, None, True) for name in untracked)
        blobs = io.BytesIO(
            _git(root, "cat-file", "--batch", given=b"".join(blob + b"\n" for _, blob, _ in entries if blob))
        )
    except _GitError as error:
        return Problem(f"--since: {error}")
    return [
        Revised(os.path.relpath(os.path.join(root, os.fsdecode(name))), _next_blob(blobs) if blob else None, exists)
        for name, blob, exists in entries
    ]


def _base(root: str, revision: str) -> str:
    try:
        commit = _git(root, "rev-parse", "--verify", "--end-of-options", f"{revision}^{{commit}}").decode().strip()
    except _GitError:
        raise _GitError(f"this repository has no revision {revision!r}") from None
    try:
        return _git(root, "merge-base", commit, "HEAD").decode().strip()
    except _GitError:
        return commit  # A shallow clone has both commits, and not the history between them.


def _entries(listing: bytes) -> Iterator[tuple[bytes, bytes | None, bool]]:
    """Each file's name, its old blob, and whether it is still there."""
    fields = iter(listing.split(b"\0")[:-1])
    for field in fields:
        old_mode, new_mode, blob, _, status = field.removeprefix(b":").split()
        name = next(fields)
        name = next(fields) if status.startswith((b"R", b"C")) else name
        if old_mode.startswith(_REGULAR_FILE) or new_mode.startswith(_REGULAR_FILE):
            yield name, blob if old_mode.startswith(_REGULAR_FILE) else None, new_mode.startswith(_REGULAR_FILE)


def _next_blob(blobs: io.BytesIO) -> bytes:
    return blobs.read(int(blobs.readline().split()[2]) + 1)[:-1]


def _git(folder: str, *arguments: str, given: bytes = b"") -> bytes:
    try:
        done = subprocess.run(["git", "--literal-pathspecs", *arguments], cwd=folder, input=given, capture_output=True)
    except OSError as error:
        raise _GitError(f"{error.filename}: {error.strerror}") from None
    if done.returncode:
        raise _GitError(os.fsdecode(done.stderr).strip().removeprefix("fatal: "))
    return done.stdout
