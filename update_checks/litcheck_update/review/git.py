"""What git has of the files that changed since a revision, or between two."""

import io
import os
import re
import subprocess
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from litcheck_harness.problem import Problem
from litcheck_harness.system.paths import relative_path

_REGULAR_FILE, _SUBMODULE, _ABSENT = b"100", b"160000", b"000000"
_RANGE = re.compile(r"(.*?)\.\.\.?(.*)")
_NAMES_THE_REPOSITORY = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_PREFIX")
_MOST_PAIRS = 10_000
"""Of deleted and new files, whose contents are compared to find moves."""


class Revised(NamedTuple):
    """Paths are absolute. A side is None where there is no such file."""

    old_path: str
    path: str
    old: bytes | None
    new: bytes | None


class _Entry(NamedTuple):
    """A line of `git diff --raw`."""

    old_mode: bytes
    new_mode: bytes
    old_object: str
    new_object: str
    old_path: str
    path: str


class _GitError(Exception):
    pass


def revised_files(revisions: str, paths: Sequence[str]) -> list[Revised] | Problem:
    """`A..B` is B against where it left A, as in a pull request. With `A` alone, the working tree."""
    wanted = [os.path.realpath(path) for path in paths]
    try:
        repository = _repository_of(wanted)
        span = _RANGE.fullmatch(revisions)
        start, end = (span[1] or "HEAD", span[2] or "HEAD") if span else (revisions, "HEAD")
        first, tip = repository.commit(start), repository.commit(end)
        base = repository.fork_point(first, tip, start)
        for path, spelt in zip(wanted, paths, strict=True):
            if not os.path.exists(path) and not repository.has(path, base) and not repository.has(path, tip):
                return Problem("no such file or folder", spelt)
        return sorted(repository.revised(base, tip if span else None, wanted), key=lambda file: file.path)
    except _GitError as error:
        return Problem(f"--since: {error}")
    except OSError as error:
        return Problem(f"--since: {error.filename}: {error.strerror}")


class _Repository:
    def __init__(self, root: str) -> None:
        self.root = root

    def commit(self, revision: str) -> str:
        try:
            return _text(self.root, "rev-parse", "--verify", "--end-of-options", f"{revision}^{{commit}}")
        except _GitError:
            advice = "; it is a shallow clone, so try `git fetch --unshallow`" if self._is_shallow() else ""
            raise _GitError(f"the repository {self.root} has no revision {revision!r}{advice}") from None

    def fork_point(self, start: str, tip: str, revision: str) -> str:
        """`revision` is `start` as the user spelt it."""
        try:
            base = _text(self.root, "merge-base", start, tip)
        except _GitError:
            base = ""
        # Where the history above the base is cut off, a later common ancestor may be missing.
        may_be_cut = base not in (start, tip) and self._is_shallow()
        if may_be_cut and (not base or _text(self.root, "rev-list", "--max-parents=0", start, tip, f"^{base}")):
            advice = "fetch more of it, as with `git fetch --unshallow`"
            raise _GitError(f"this shallow clone lacks the history back to where it left {revision}; {advice}")
        if not base:
            raise _GitError(f"{revision} has no history in common with what is reviewed")
        return base

    def has(self, path: str, commit: str) -> bool:
        return bool(_git(self.root, "ls-tree", commit, "--", path))

    def revised(self, base: str, tip: str | None, wanted: Sequence[str]) -> Iterator[Revised]:
        """Without `tip`, against the working tree. All of it is compared, since a test may have come from anywhere."""
        flags = ["--raw", "-z", "--no-abbrev", "--find-renames", "--ignore-submodules=none", "--no-relative"]
        entries = list(self._entries(_git(self.root, "diff", *flags, base, *([tip] if tip else []), "--")))
        if not tip:
            deleted = {os.path.basename(entry.path) for entry in entries if entry.new_mode == _ABSENT}
            entries += self._untracked(wanted, deleted)

        files = []
        for entry in entries:
            is_wanted = _is_within(entry.path, wanted) or _is_within(entry.old_path, wanted)
            if _SUBMODULE in (entry.old_mode, entry.new_mode):
                if is_wanted or any(_is_within(path, [entry.path]) for path in wanted):
                    yield from _in_submodule(entry, tip is not None, wanted)
            elif is_wanted or _ABSENT in (entry.old_mode, entry.new_mode):  # Either may be half of a move.
                files.append(entry)

        for file in _with_moves_found(self._contents(files, from_commits=tip is not None)):
            if _is_within(file.path, wanted) or _is_within(file.old_path, wanted):
                yield file

    def _path_of(self, name: bytes) -> str:
        return os.path.join(self.root, *os.fsdecode(name).split("/"))

    def _entries(self, listing: bytes) -> Iterator[_Entry]:
        fields = iter(listing.split(b"\0")[:-1])
        for field in fields:
            old_mode, new_mode, old_object, new_object, status = field.removeprefix(b":").split()
            old_path = path = self._path_of(next(fields))
            if status.startswith((b"R", b"C")):
                path = self._path_of(next(fields))
            yield _Entry(old_mode, new_mode, old_object.decode(), new_object.decode(), old_path, path)

    def _untracked(self, wanted: Sequence[str], deleted: Collection[str]) -> Iterator[_Entry]:
        """Those that are wanted, and those that a deleted file may have become."""
        for name in _git(self.root, "ls-files", "-z", "--others", "--exclude-standard").split(b"\0")[:-1]:
            path = self._path_of(name)
            if (_is_within(path, wanted) or os.path.basename(path) in deleted) and os.path.isfile(path):
                yield _Entry(_ABSENT, _REGULAR_FILE, "", "", path, path)

    def _contents(self, entries: Sequence[_Entry], from_commits: bool) -> list[Revised]:
        objects = [entry.old_object for entry in entries if entry.old_mode.startswith(_REGULAR_FILE)]
        if from_commits:
            objects += [entry.new_object for entry in entries if entry.new_mode.startswith(_REGULAR_FILE)]
        stream = io.BytesIO(_git(self.root, "cat-file", "--batch", given="".join(f"{name}\n" for name in objects)))
        blobs = {}
        for name in objects:
            heading = stream.readline().split()
            if len(heading) < 3:
                raise _GitError(f"the repository lacks the object {name}")
            blobs[name] = stream.read(int(heading[2]) + 1)[:-1]

        files = []
        for entry in entries:
            old = blobs[entry.old_object] if entry.old_mode.startswith(_REGULAR_FILE) else None
            new = None
            if entry.new_mode.startswith(_REGULAR_FILE):
                new = blobs[entry.new_object] if from_commits else Path(entry.path).read_bytes()
            if old is not None or new is not None:
                files.append(Revised(entry.old_path, entry.path, old, new))
        return files

    def _is_shallow(self) -> bool:
        return _text(self.root, "rev-parse", "--is-shallow-repository") == "true"


def _repository_of(paths: Sequence[str]) -> _Repository:
    """A revision is one of the working folder's repository, also for a path in a submodule of it."""
    try:
        here = _root_of(os.getcwd())
    except _GitError:
        here = ""
    roots = set()
    for folder in {_nearest_folder(path) for path in paths}:
        root = outer = _root_of(folder)
        while outer and outer != here:
            outer = _text(outer, "rev-parse", "--show-superproject-working-tree")
        roots.add(outer or root)
    if len(roots) > 1:
        raise _GitError(f"the paths are in several repositories ({', '.join(sorted(roots))}); review each by itself")
    return _Repository(roots.pop())


def _in_submodule(entry: _Entry, from_commits: bool, wanted: Sequence[str]) -> Iterator[Revised]:
    """It is compared with the commit that the repository around it recorded."""
    name = relative_path(entry.path)
    if entry.old_mode == _ABSENT:
        return  # All its tests are new.
    if entry.old_mode != entry.new_mode or not os.path.isdir(entry.path) or _root_of(entry.path) != entry.path:
        raise _GitError(f"the submodule {name} has changed, and is not checked out; check it out, or name other paths")
    inner = _Repository(entry.path)
    tip = inner.commit(entry.new_object) if from_commits else None
    yield from inner.revised(inner.commit(entry.old_object), tip, wanted)


def _with_moves_found(files: Sequence[Revised]) -> Iterator[Revised]:
    """git finds no move to a file that has not been added, nor one that changed most of the file."""
    added = [file for file in files if file.old is None]
    deleted = [file for file in files if file.new is None]
    yield from (file for file in files if file.old is not None and file.new is not None)
    compares_contents = len(added) * len(deleted) <= _MOST_PAIRS
    lines = {file.path: frozenset((file.new or b"").splitlines()) for file in added}
    unpaired = {file.path: file for file in added}
    for file in deleted:
        old_lines = frozenset((file.old or b"").splitlines())
        likeness = {}
        for path in unpaired:
            has_same_name = os.path.basename(path) == os.path.basename(file.path)
            if has_same_name or compares_contents:
                shared = len(old_lines & lines[path]) / (len(old_lines | lines[path]) or 1)
                if shared > (0 if has_same_name else 0.5):
                    likeness[path] = shared + has_same_name
        if likeness:
            moved = unpaired.pop(max(likeness, key=likeness.__getitem__))
            yield Revised(file.path, moved.path, file.old, moved.new)
        else:
            yield file
    yield from unpaired.values()


def _is_within(path: str, folders: Sequence[str]) -> bool:
    return any(path == folder or path.startswith(os.path.join(folder, "")) for folder in folders)


def _nearest_folder(path: str) -> str:
    while not os.path.isdir(path):
        path = os.path.dirname(path)
    return path


def _root_of(folder: str) -> str:
    return os.path.realpath(_text(folder, "rev-parse", "--show-toplevel"))


def _environment(folder: str) -> dict[str, str]:
    """A hook is given GIT_DIR, with which git takes any folder that it starts in for the top of the working tree."""
    environment = {name: value for name, value in os.environ.items() if name not in _NAMES_THE_REPOSITORY}
    tree, git_folder = os.environ.get("GIT_WORK_TREE"), os.environ.get("GIT_DIR")
    if tree and git_folder:
        # These two do say where a repository is, unless the folder is in a submodule of it.
        tree = os.path.realpath(tree)
        below = [each for each in (Path(folder), *Path(folder).parents) if Path(tree) in each.parents]
        if _is_within(folder, [tree]) and not any((each / ".git").exists() for each in below):
            environment.update(GIT_WORK_TREE=tree, GIT_DIR=os.path.abspath(git_folder))
    return environment


def _text(folder: str, *arguments: str) -> str:
    return os.fsdecode(_git(folder, *arguments)).removesuffix("\n")


def _git(folder: str, *arguments: str, given: str = "") -> bytes:
    command = ["git", "--literal-pathspecs", *arguments]
    done = subprocess.run(command, cwd=folder, env=_environment(folder), input=given.encode(), capture_output=True)
    if done.returncode:
        raise _GitError(os.fsdecode(done.stderr).strip().removeprefix("fatal: "))
    return done.stdout
