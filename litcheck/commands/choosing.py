"""How `lint` and `audit` get from their arguments to tests."""

import argparse
import os

from litcheck_harness.problem import Problem
from litcheck_harness.suite.discovery import Finder
from litcheck_harness.suite.membership import is_lone_test, lone_tests_below, only_tests
from litcheck_harness.suite.test import SuiteTest


def add_choice_flags(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("paths", metavar="PATH", nargs="+", help="a test, or a folder of tests")
    parser.add_argument("--only-tests", action="store_true", help="pass over the given files that are no tests")
    parser.add_argument(
        "-j", "--workers", metavar="N", type=positive, default=os.cpu_count() or 1, help="how many tests at once"
    )


def positive(text: str) -> int:
    if not text.isdecimal() or not int(text):
        raise argparse.ArgumentTypeError(f"expected a whole number above 0, not {text!r}")
    return int(text)


def choose_tests(
    finder: Finder, flags: argparse.Namespace, *, configured: bool = True
) -> tuple[list[SuiteTest], list[Problem]]:
    """Each test once. A bad path does not keep the others from being looked at."""
    tests: dict[str, SuiteTest] = {}
    problems: list[Problem] = []
    for path in flags.paths:
        found = (_in_suites if configured else _lone)(finder, path, flags.only_tests)
        if isinstance(found, Problem):
            problems.append(found)
        elif found and not flags.only_tests and not any(test.has_run_lines for test in found):
            problems.append(Problem("its tests are not in lit's ShTest format, the only one that can be read", path))
        elif found:
            tests |= {test.path: test for test in sorted(found, key=lambda test: test.path) if test.has_run_lines}
        elif not os.path.exists(path):
            problems.append(Problem("no such file or folder", path))
        elif not flags.only_tests:
            problems.append(Problem("contains no tests", path))
    if errors := finder.lit_config.numErrors:
        problems.append(Problem(f"{errors} errors in the configuration"))
    return list(tests.values()), list(dict.fromkeys(problems))


def _in_suites(finder: Finder, path: str, tests_only: bool) -> list[SuiteTest] | Problem:
    kept = only_tests([path], finder) if tests_only else [path]
    if isinstance(kept, Problem):
        return kept
    return finder.tests_in(path) if kept else []


def _lone(finder: Finder, path: str, tests_only: bool) -> list[SuiteTest]:
    if os.path.isfile(path):
        return [finder.lone_test(path)] if not tests_only or is_lone_test(path) else []
    return list(map(finder.lone_test, lone_tests_below(path)))
