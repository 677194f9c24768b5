"""Whether a file is a test. lit runs any file that it is given by name, but a commit hook is given all kinds."""

import os
from collections.abc import Iterator, Sequence

from litcheck_harness.problem import Problem
from litcheck_harness.suite.configuration import DEFAULT_SUFFIXES
from litcheck_harness.suite.discovery import Finder


def only_tests(paths: Sequence[str], finder: Finder) -> list[str] | Problem:
    """The paths without those files that a run of their whole suite would not pick."""
    kept = []
    for path in paths:
        wanted = not os.path.isfile(path) or _is_test(path, finder)
        if isinstance(wanted, Problem):
            return wanted
        kept += [path] if wanted else []
    return kept


def _is_test(path: str, finder: Finder) -> bool | Problem:
    test = finder.test_for(path)
    if isinstance(test, Problem):
        return test
    if not test.suite.configured_in_python and test.suite.settings.path is None:
        return is_lone_test(path)
    parts = test.lit.path_in_suite
    for depth in range(1, len(parts) + 1):
        # Each name is judged by the configuration of the folder that it is in.
        entry = finder.test_for(test.lit.suite.getSourcePath(parts[:depth]))
        if isinstance(entry, Problem):
            return entry
        if parts[depth - 1] in {"Output", ".svn", ".git", *entry.lit.config.excludes}:
            return False
    name = parts[-1]
    return test.has_run_lines and not name.startswith(".") and name.endswith(tuple(test.lit.config.suffixes))


def is_lone_test(path: str) -> bool:
    """For a file that no configuration speaks of."""
    if not path.endswith(DEFAULT_SUFFIXES) or "Inputs" in os.path.normpath(path).split(os.sep):
        return False
    try:
        with open(path, "rb") as file:
            return b"RUN:" in file.read()
    except OSError:
        return True  # Whoever reads it next says what is wrong.


def lone_tests_below(folder: str) -> Iterator[str]:
    for parent, folders, names in os.walk(folder):
        folders[:] = sorted(name for name in folders if not name.startswith(".") and name != "Output")
        yield from filter(is_lone_test, (os.path.join(parent, name) for name in sorted(names)))
