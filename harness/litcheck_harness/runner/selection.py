"""Which tests a command takes, and in what order. The rules are lit's."""

import argparse
import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from typing import Literal

from litcheck_harness.lit_adapter.internals import determine_order, filter_by_shard
from litcheck_harness.llvm.embedded import why_missing
from litcheck_harness.llvm.identity import EMBEDDED
from litcheck_harness.problem import Problem
from litcheck_harness.suite.configuration import DEFAULT_SUFFIXES
from litcheck_harness.suite.discovery import Finder
from litcheck_harness.suite.membership import is_test
from litcheck_harness.suite.options import SuiteOptions
from litcheck_harness.suite.settings import FILE_NAME, read_settings
from litcheck_harness.suite.test import SuiteTest
from litcheck_harness.system.paths import relative_path
from litcheck_harness.tools.toolchain import LLVM_TOOLS

Purpose = Literal["run", "read", "audit", "edit"]
"""To run a test is to take it as lit does. For the others it must be a file with RUN lines, and is taken once.

Only to read one needs no tools.
"""


@dataclass
class Selection:
    tests: list[SuiteTest] = field(default_factory=list)
    origins: dict[SuiteTest, str] = field(default_factory=dict)
    """For each test that was discovered, the argument that led to it."""
    problems: list[Problem] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)

    def is_named(self, test: SuiteTest) -> bool:
        """False for a test that was found in a folder."""
        origin = self.origins[test]
        # Under a site configuration, the address of a test or of a folder need not exist.
        return not os.path.isdir(origin) and os.path.basename(origin) == os.path.basename(test.path)

    def path(self, test: SuiteTest) -> str:
        """As the user would spell it."""
        origin = self.origins[test]
        return origin if os.path.isfile(origin) else test.path if os.path.isabs(origin) else relative_path(test.path)


def select(finder: Finder, flags: argparse.Namespace, purpose: Purpose) -> Selection:
    selection = discover(finder, flags, purpose)
    narrow(selection, finder, flags)
    return selection


def discover(finder: Finder, flags: argparse.Namespace, purpose: Purpose) -> Selection:
    """A bad path does not keep the others from being looked at."""
    selection = Selection()
    tests: dict[object, SuiteTest] = {}
    for path in flags.test_paths:
        if flags.only_tests and os.path.isfile(path) and is_test(path, finder) is False:
            continue
        for found in _to_run(finder, path) if purpose == "run" else _files(finder, path, purpose, flags.only_tests):
            if isinstance(found, SuiteTest):
                key = found if purpose == "run" else os.path.realpath(found.path)
                selection.origins.setdefault(tests.setdefault(key, found), path)
            elif isinstance(found, Problem) and found not in selection.problems:
                selection.problems.append(found)
            elif isinstance(found, str) and found not in selection.warnings:
                selection.warnings.append(found)
    if errors := finder.lit_config.numErrors:
        selection.problems.append(Problem(f"{errors} errors in the configuration"))
    if purpose != "read" and (problems := without_embedded_llvm(tests.values(), finder.options)):
        selection.problems += problems
        tests.clear()
    by_lit_test = {test.lit: test for test in tests.values()}
    ordered = list(by_lit_test)
    if flags.order:
        determine_order(ordered, flags.order)
    selection.tests = [by_lit_test[test] for test in ordered]
    return selection


def without_embedded_llvm(tests: Iterable[SuiteTest], options: SuiteOptions) -> list[Problem]:
    """One for each place that asks for the embedded LLVM where there is none, in place of a failure for each test."""
    problems = {}
    for suite in dict.fromkeys(test.suite for test in tests):
        settings = suite.settings
        is_used = all(suite.toolchain.replacement(tool) == EMBEDDED for tool in LLVM_TOOLS)
        if is_used and EMBEDDED in (options.llvm, settings.llvm) and (missing := why_missing()):
            place = (None, None) if options.llvm else (settings.path, settings.lines["llvm"])
            problems[place] = Problem(missing.reason, *place)
    return list(problems.values())


def narrow(selection: Selection, finder: Finder, flags: argparse.Namespace) -> None:
    """Keeps the tests that pass the filters and belong to this shard, up to --max-tests."""
    tests = [
        test
        for test in selection.tests
        if flags.filter.search(test.name)
        and not flags.filter_out.search(test.name)
        and (test.lit.previous_failure or not flags.filterFailed)
    ]
    if selection.tests and not tests:
        why = f"filter did not match any tests (of {len(selection.tests)} discovered)"
        if flags.allow_empty_runs:
            selection.warnings.append(f"{why}. Suppressing error because '--allow-empty-runs' was specified.")
        else:
            selection.problems.append(Problem(f"{why}. Use '--allow-empty-runs' to suppress this error."))
    elif tests and (flags.numShards or flags.runShard):
        if not (flags.numShards and flags.runShard and flags.runShard <= flags.numShards):
            selection.problems.append(Problem("--run-shard=N needs --num-shards=M, with N between 1 and M"))
            tests = []
        elif not (tests := filter_by_shard(tests, flags.runShard, flags.numShards, finder.lit_config)):
            selection.warnings.append("shard does not contain any tests.  Consider decreasing the number of shards.")
    selection.tests = tests[: flags.max_tests]


def _to_run(finder: Finder, path: str) -> Iterator[SuiteTest | Problem | str]:
    found = finder.tests_in(path)
    yield from [_with_advice(found)] if isinstance(found, Problem) else found
    if not found:
        yield f"input {path!r} contained no tests: {_why_no_tests(finder, path)}"


def _why_no_tests(finder: Finder, path: str) -> str:
    if not os.path.exists(path):
        return "no such file or folder"
    # A file that is not there is enough to find the configuration of its folder.
    test = finder.test_for(os.path.join(path, "any"))
    if isinstance(test, Problem) or not test.suite.is_configured:
        default = " ".join(DEFAULT_SUFFIXES)
        return f"outside a suite only {default} count; set `suffixes` in a {FILE_NAME}, which `litcheck init` writes"
    suffixes = " ".join(sorted(test.lit.config.suffixes)) or "none"
    return f"a test's name must end in one of the suite's `suffixes` ({suffixes})"


def _with_advice(problem: Problem) -> Problem:
    if "'TestingConfig' object has no attribute" not in problem.message:
        return problem
    return replace(problem, message=f"{problem.message}\n    if a build sets it, name the build with --build-dir")


def _is_typo(problem: Problem) -> bool:
    """No build can mend a fault in the text of `litcheck.yaml`, and that text says which checks to write."""
    path = problem.path or ""
    return os.path.basename(path) == FILE_NAME and isinstance(read_settings(path), Problem)


def _files(finder: Finder, path: str, purpose: Purpose, may_be_empty: bool) -> Iterator[SuiteTest | Problem | str]:
    """A file that is named may be edited even if its suite would not pick it, or does not load."""
    is_edit = purpose == "edit"
    found = finder.test_for(path) if is_edit and os.path.isfile(path) else finder.tests_in(path)
    if is_edit and isinstance(found, Problem) and finder.names_tools and os.path.exists(path) and not _is_typo(found):
        yield f"the suite's configuration was not used, since it does not load: {found.message}"
        found = finder.tests_in(path, configured=False)
    if isinstance(found, Problem) and is_edit and not _is_typo(found):
        hint = "--build-dir, --llvm, --opt-binary or --llc-binary lets the update go on without it"
        yield Problem(f"{found.message}\n    {path} was not updated; {hint}", found.path, found.line)
    elif not isinstance(found, list):
        yield _with_advice(found) if isinstance(found, Problem) else found
    elif files := [test for test in found if test.has_run_lines and (not is_edit or os.path.isfile(test.path))]:
        yield from sorted(files, key=lambda test: test.path)
    elif not found and not os.path.exists(path):
        yield Problem("no such file or folder", path)
    elif not is_edit and not may_be_empty:
        other_format = "its tests are not in lit's ShTest format, the only one that can be read"
        yield Problem(other_format if found else f"contains no tests: {_why_no_tests(finder, path)}", path)
