"""Tells which parts of a test, once `split-file` has cut it up, a command reads."""

import os
from collections.abc import Iterable, Sequence
from pathlib import Path

from litcheck_harness.shell.records import CommandRecord
from litcheck_update.testfile.parts import parts_of
from litcheck_update.testfile.saved import decode


def parts_named(words: Iterable[str], cwd: str, test_path: str, earlier: Sequence[CommandRecord]) -> frozenset[str]:
    """Those to which the words are paths, in a folder into which an earlier command split the test."""

    def resolved(word: str) -> str:
        return os.path.realpath(os.path.join(cwd, word))

    splits = (command.argv for command in earlier if command.argv and command.argv[0].endswith("split-file"))
    operands = ([word for word in argv[1:] if not word.startswith("-")] for argv in splits)
    folders = [
        resolved(files[1]) for files in operands if len(files) == 2 and resolved(files[0]) == resolved(test_path)
    ]
    if not folders:
        return frozenset()
    paths, names = set(map(resolved, words)), parts_of(decode(Path(test_path).read_bytes()).split("\n"))
    return frozenset(name for name in names for folder in folders if resolved(os.path.join(folder, name)) in paths)
