"""From the paths on a command line to the tests to update."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from litcheck_harness.problem import Problem
from litcheck_harness.suite.discovery import Finder
from litcheck_harness.suite.membership import lone_tests_below
from litcheck_harness.suite.test import SuiteTest


@dataclass(frozen=True)
class Selected:
    test: SuiteTest
    path: str
    """As the user would spell it."""
    named: bool
    """False for a test that was found in a folder."""
    warning: str | None = None


def select(paths: Sequence[str], finder: Finder, *, tools_are_named: bool) -> Iterator[Selected | Problem]:
    """Each file once. Where the tools are named, a suite whose configuration does not load is done without."""
    seen: set[str] = set()
    for path in paths:
        for entry in _at(path, finder, tools_are_named):
            if isinstance(entry, Problem) or os.path.realpath(entry.path) not in seen:
                yield entry
            if isinstance(entry, Selected):
                seen.add(os.path.realpath(entry.path))


def _at(path: str, finder: Finder, tools_are_named: bool) -> Iterator[Selected | Problem]:
    named = not os.path.isdir(path)
    found = finder.test_for(path) if os.path.isfile(path) else finder.tests_in(path)
    if isinstance(found, SuiteTest):
        yield Selected(found, path, named)
    elif isinstance(found, Problem) and tools_are_named and os.path.exists(path):
        warning = f"the suite's configuration was not used, since it does not load: {found.message}"
        for file in [path] if named else lone_tests_below(path):
            yield Selected(finder.lone_test(file), file, named, warning)
    elif isinstance(found, Problem):
        hint = "--build-dir, --llvm, --opt-binary or --llc-binary lets the update go on without it"
        yield Problem(f"{found.message}\n    {path} was not updated; {hint}", found.path, found.line)
    else:
        # Under a site configuration, a test's address is not a file.
        tests = [test for test in found if test.has_run_lines and os.path.isfile(test.path)]
        for test in sorted(tests, key=lambda test: test.path):
            shown = os.path.relpath(test.path) if not os.path.isabs(path) else test.path
            yield Selected(test, shown, named and len(tests) == 1)
        if not tests and named:
            yield Problem("no such file or folder", path)
