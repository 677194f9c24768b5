"""Finds the tests that use another test as their check file, as in `FileCheck %S/other.ll --check-prefix=X`."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress

from litcheck_harness.shell.checkers import check_prefixes, is_checker
from litcheck_harness.suite.discovery import Finder
from litcheck_harness.suite.script import Script, read_script
from litcheck_harness.suite.test import SuiteTest

_BORROWS = re.compile(rb"FileCheck(?:[^\n|]|(?<=\\)\n|(?<=\\\r)\n){0,500}?%[Sp]/")


def lent_prefixes(folder: str, finder: Finder) -> dict[str, set[str]]:
    """By the real path of a check file, the prefixes that tests in the folder, or one level down, read it with."""
    lent: dict[str, set[str]] = {}
    for path in filter(_borrows, _files(folder, depth=1)):
        test = finder.test_for(path)
        script = read_script(test, whatever_features=True) if isinstance(test, SuiteTest) else None
        commands = (command for line in script.lines for command in line.commands) if isinstance(script, Script) else ()
        for words in (command.words for command in commands if any(map(is_checker, command.words[:2]))):
            for word in filter(os.path.isabs, words):
                lent.setdefault(os.path.realpath(word), set()).update(check_prefixes(words))
    return lent


def _files(folder: str, depth: int) -> Iterator[str]:
    with suppress(OSError):
        for entry in os.scandir(folder):
            if entry.is_file():
                yield entry.path
            elif depth and entry.is_dir() and not entry.name.startswith(".") and entry.name != "Output":
                yield from _files(entry.path, depth - 1)


def _borrows(path: str) -> bool:
    try:
        with open(path, "rb") as file:
            return _BORROWS.search(file.read(1 << 16)) is not None  # RUN lines stand at the top.
    except OSError:
        return False
