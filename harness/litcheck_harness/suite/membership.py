"""Whether a file is a test. lit runs any file that it is given by name, but a commit hook is given all kinds."""

import os

from litcheck_harness.problem import Problem
from litcheck_harness.suite.discovery import Finder, is_lone_test


def is_test(path: str, finder: Finder, whatever_suffix: bool = False) -> bool | Problem:
    """Whether a run of the file's whole suite would pick it."""
    test = finder.test_for(path)
    if isinstance(test, Problem):
        return test
    if not test.suite.is_configured:
        return "Inputs" not in os.path.normpath(path).split(os.sep) and is_lone_test(path)
    parts = test.lit.path_in_suite
    for depth in range(1, len(parts) + 1):
        # Each name is judged by the configuration of the folder that it is in.
        entry = finder.test_for(test.lit.suite.getSourcePath(parts[:depth]))
        if isinstance(entry, Problem):
            return entry
        if parts[depth - 1] in {"Output", ".svn", ".git", *entry.lit.config.excludes}:
            return False
    name = parts[-1]
    has_suffix = whatever_suffix or name.endswith(tuple(test.lit.config.suffixes))
    return test.has_run_lines and not name.startswith(".") and has_suffix
