"""Finds the tests that use another test as their check file, as in `FileCheck %S/other.ll --check-prefix=X`."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress

from litcheck_harness.shell.checkers import check_prefixes, is_checker
from litcheck_harness.suite.discovery import Finder
from litcheck_harness.suite.script import Script, read_script
from litcheck_harness.suite.test import SuiteTest

_OTHER_CHECK_FILE = re.compile(rb"FileCheck(?:[^\n|]|(?<=\\)\n|(?<=\\\r)\n){0,500}?%[Sp]/")


def prefixes_from_other_tests(folder: str, finder: Finder) -> dict[str, set[str]]:
    """By the real path of a check file, the prefixes that tests in the folder, or one level down, read it with."""
    prefixes: dict[str, set[str]] = {}
    for path in filter(_names_another_file, _files(folder, depth=1)):
        for words in _filecheck_commands(path, finder):
            for word in filter(os.path.isabs, words):
                prefixes.setdefault(os.path.realpath(word), set()).update(check_prefixes(words))
    return prefixes


def _filecheck_commands(path: str, finder: Finder) -> Iterator[tuple[str, ...]]:
    test = finder.test_for(path)
    if not isinstance(test, SuiteTest):
        return
    script = read_script(test, whatever_features=True)
    if not isinstance(script, Script):
        return
    for line in script.lines:
        for command in line.commands:
            if any(map(is_checker, command.words[:2])):
                yield command.words


def _files(folder: str, depth: int) -> Iterator[str]:
    with suppress(OSError):
        for entry in os.scandir(folder):
            if entry.is_file():
                yield entry.path
            elif depth and entry.is_dir() and not entry.name.startswith(".") and entry.name != "Output":
                yield from _files(entry.path, depth - 1)


def _names_another_file(path: str) -> bool:
    try:
        with open(path, "rb") as file:
            return _OTHER_CHECK_FILE.search(file.read(1 << 16)) is not None  # RUN lines stand at the top.
    except OSError:
        return False
