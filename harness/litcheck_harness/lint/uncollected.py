"""Files with RUN lines that a run of their suite passes over, because of their suffix."""

import os
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from litcheck_harness.lint.rule import Rule
from litcheck_harness.lint.spelling import is_command
from litcheck_harness.reports.diagnostic import Diagnostic
from litcheck_harness.suite.discovery import Finder
from litcheck_harness.suite.membership import is_test
from litcheck_harness.suite.test import SuiteTest

_RUN_LINE = re.compile(r"(?m)^[^\w\n]*+RUN:(.*)")
_NO_TEST = re.compile(r"^\.|^lit\.|^README|~$|\.(?:md|rst|html|orig|rej|bak|swp|patch|diff|expected|disabled)$")
_START = 1 << 16


def uncollected_tests(
    paths: Sequence[str], collected: Sequence[SuiteTest], finder: Finder
) -> Iterator[tuple[SuiteTest, Diagnostic]]:
    known = {test.path for test in collected if test.path.endswith(tuple(test.lit.config.suffixes))}
    files: list[str] = []
    for given in paths:
        files += map(os.path.abspath, _files(given))
    for path in dict.fromkeys(files):
        if path in known or _NO_TEST.search(os.path.basename(path)):
            continue
        line = _first_run_line(path)
        if line is None:
            continue
        test = finder.test_for(path)
        if isinstance(test, SuiteTest) and _lacks_only_a_suffix(test, finder) and not _is_named_by_a_neighbour(path):
            suffixes = " ".join(sorted(test.lit.config.suffixes))
            message = f"this file has RUN lines, but its suite never runs it: the suffixes of tests here are {suffixes}"
            yield test, Rule.UNCOLLECTED_TEST.at(line, message)._replace(path=test.path)


def _files(path: str) -> Iterator[str]:
    if os.path.isfile(path):
        yield path
    for folder, folders, names in os.walk(path):
        folders[:] = sorted(name for name in folders if name[0] != "." and name not in ("Inputs", "Output"))
        yield from (os.path.join(folder, name) for name in sorted(names))


def _first_run_line(path: str) -> int | None:
    text = _start_of(path)
    if "RUN:" not in text:
        return None
    found = _RUN_LINE.search(text)
    if not found or not is_command(found[1].strip()):
        return None
    return text.count("\n", 0, found.start()) + 1


def _start_of(path: str) -> str:
    if os.path.isfile(path):
        with suppress(OSError), open(path, encoding="utf-8", errors="replace") as file:
            return file.read(_START)
    return ""


def _lacks_only_a_suffix(test: SuiteTest, finder: Finder) -> bool:
    """A folder with no suffixes at all is switched off on purpose."""
    config = test.lit.config
    if not test.suite.is_configured or not config.suffixes or test.path.endswith(tuple(config.suffixes)):
        return False
    return "Inputs" not in test.lit.path_in_suite and is_test(test.path, finder, whatever_suffix=True) is True


def _is_named_by_a_neighbour(path: str) -> bool:
    """It is then that test's input."""
    file = Path(path)
    named = re.compile(rf"(?<![\w.-]){re.escape(file.name)}(?![\w-])")
    for neighbour in file.parent.iterdir():
        text = _start_of(str(neighbour)) if neighbour != file else ""
        extension = file.name.removeprefix(neighbour.name)
        if named.search(text) or (extension != file.name and f"%s{extension}" in text):
            return True
    return False
