"""Lets lit's discovery say which files are tests, and gives them their places in pytest's tree."""

import argparse
import os
import shlex
from collections.abc import Generator, Iterable, Iterator, Sequence
from contextlib import ExitStack
from fnmatch import fnmatch
from pathlib import Path
from typing import NoReturn

import pytest

from litcheck.console import banner
from litcheck.pytest_plugin.items import LitFile, LitItem
from litcheck.pytest_plugin.runner import Runner
from litcheck_harness.execution.session import Session, open_session
from litcheck_harness.problem import Problem
from litcheck_harness.runner.selection import without_embedded_llvm
from litcheck_harness.suite.options import SuiteOptions, add_lit_flags, add_tool_flags, suite_options
from litcheck_harness.suite.test import SuiteTest
from litcheck_harness.system.paths import relative_path


class LitCollection:
    def __init__(self) -> None:
        self._by_file: dict[Path, dict[str, SuiteTest]] = {}
        self._folders: set[Path] = set()
        self._passed_over: set[Path] = set()
        self._collected: set[Path] = set()
        self._banner: list[str] = []
        self._runner: Runner

    @pytest.hookimpl(tryfirst=True)
    def pytest_sessionstart(self, session: pytest.Session) -> None:
        """Before xdist starts its workers, so that a bad configuration is reported once."""
        config, options, resources = session.config, _options(session.config), ExitStack()
        config.add_cleanup(resources.close)
        lit_session = resources.enter_context(open_session(options))
        if isinstance(lit_session, Problem):
            _refuse(lit_session)
        for root, is_named_suite in _roots(config):
            found = _discover(lit_session, root)
            if is_named_suite and not found:
                _refuse(Problem("holds no lit tests, but is named in litcheck_suites", str(root)))
            for test in found:
                self._by_file.setdefault(Path(test.path), {})[test.name] = test
            _reach(config, root, [Path(test.path) for test in found])
        self._folders = {folder for parent in {p.parent for p in self._by_file} for folder in (parent, *parent.parents)}
        tests = [test for listed in self._by_file.values() for test in listed.values()]
        self._banner = [banner(tests)] if tests else []
        self._runner = Runner(lit_session, options, tests, resources)

    def pytest_report_header(self) -> list[str]:
        return self._banner

    @pytest.hookimpl(wrapper=True)
    def pytest_ignore_collect(
        self, collection_path: Path, config: pytest.Config
    ) -> Generator[None, bool | None, bool | None]:
        """pytest passes over `build`, virtual environments and more. lit does not, and no test may be lost."""
        is_ignored = yield
        if collection_path not in self._folders and collection_path not in self._by_file:
            # A folder that pytest would pass over is entered for its lit tests alone.
            return True if collection_path.parent in self._passed_over else is_ignored
        if _is_ignored_by_flag(collection_path, config):
            return True
        if is_ignored or collection_path.parent in self._passed_over:
            self._passed_over.add(collection_path)
        return False

    @pytest.hookimpl(wrapper=True)
    def pytest_collect_file(
        self, file_path: Path, parent: pytest.Collector
    ) -> Generator[None, list[pytest.Collector], list[pytest.Collector]]:
        others = yield
        if file_path not in self._by_file:
            return others
        self._collected.add(file_path)
        # A lit test called test_x.py or test_x.txt is not also a module or a doctest.
        tests = list(self._by_file[file_path].values())
        return [LitFile.from_parent(parent, path=file_path, tests=tests, runner=self._runner)]

    @pytest.hookimpl(tryfirst=True)
    def pytest_collection_modifyitems(self, session: pytest.Session, config: pytest.Config) -> None:
        """Whatever kept pytest from a test that was asked for, the run does not pass without it."""
        arguments = _arguments(config)
        for path in self._by_file:
            if path in self._collected or not _is_under(path, arguments):
                continue
            if any(_is_ignored_by_flag(place, config) for place in (path, *path.parents)):
                continue
            message = f"pytest passed over the lit test {path}; name it on the command line, or use `litcheck run`"
            report = pytest.CollectReport(relative_path(path, config.rootpath), "failed", message, [])
            session.ihook.pytest_collectreport(report=report)

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_makereport(self, item: pytest.Item) -> Generator[None, pytest.TestReport, pytest.TestReport]:
        report = yield
        if isinstance(item, LitItem) and isinstance(report.longrepr, tuple):
            # A skip is placed at the test, not in this plugin.
            report.longrepr = (str(item.path), 1, report.longrepr[2])
        return report


def _options(config: pytest.Config) -> SuiteOptions:
    class Parser(argparse.ArgumentParser):
        def error(self, message: str) -> NoReturn:
            _refuse(Problem(f"in litcheck's flags: {message}"))

    parser = Parser(add_help=False)
    add_tool_flags(parser)
    add_lit_flags(parser)
    try:
        given = [word for flags in config.getoption("litcheck_flags") for word in _words(flags)]
        return suite_options(parser.parse_args([*config.getini("litcheck_flags"), *given]))
    except ValueError as error:
        parser.error(str(error))


def _words(flags: str) -> list[str]:
    return shlex.split(flags.replace(os.sep, "/"))  # A backslash of a Windows path is no escape.


def _arguments(config: pytest.Config) -> list[Path]:
    return [Path(os.path.abspath(config.invocation_params.dir / word.partition("::")[0])) for word in config.args]


def _is_ignored_by_flag(path: Path, config: pytest.Config) -> bool:
    if any(path == Path(os.path.abspath(name)) for name in config.getoption("ignore") or ()):
        return True
    return any(fnmatch(str(path), os.path.abspath(pattern)) for pattern in config.getoption("ignore_glob") or ())


def _roots(config: pytest.Config) -> Iterator[tuple[Path, bool]]:
    """Where to look for tests, and whether the setting names the place."""
    arguments = _arguments(config)
    runs_everything = not config.getoption("file_or_dir") and config.invocation_params.dir == config.rootpath
    for suite in (Path(os.path.abspath(path)) for path in config.getini("litcheck_suites")):
        if runs_everything and not _is_under(suite, arguments):
            config.args = [*config.args, str(suite)]
        if runs_everything or _is_under(suite, arguments) or any(path.is_relative_to(suite) for path in arguments):
            yield suite, True
    if config.getoption("litcheck"):
        yield from ((path, False) for path in arguments)


def _discover(session: Session, root: Path) -> list[SuiteTest]:
    found = session.finder.tests_in(str(root))
    if isinstance(found, Problem):
        _refuse(found)
    for problem in without_embedded_llvm(found, session.finder.options):
        _refuse(problem)
    if errors := session.finder.lit_config.numErrors:
        _refuse(Problem(f"{errors} errors in the configuration", str(root)))
    if root.exists() and (lost := next((test for test in found if not os.path.isfile(test.path)), None)):
        _refuse(Problem(f"pytest cannot collect '{lost.name}', which is no file; use `litcheck run`", str(root)))
    # lit takes any file that it is given by name, but this one was meant for pytest.
    return [test for test in found if root.suffix != ".py" or ".py" in test.lit.config.suffixes]


def _reach(config: pytest.Config, root: Path, files: Iterable[Path]) -> None:
    """Under a site configuration, the folder that the user names is not where the files are."""
    elsewhere = [path for path in files if not path.is_relative_to(root)]
    if not elsewhere or not _is_under(root, _arguments(config)):
        return
    kept = [word for word, path in zip(config.args, _arguments(config), strict=True) if path != root or path.exists()]
    config.args = [*kept, os.path.commonpath(elsewhere)]


def _is_under(path: Path, folders: Sequence[Path]) -> bool:
    return any(path.is_relative_to(folder) for folder in folders)


def _refuse(problem: Problem) -> NoReturn:
    raise pytest.UsageError(str(problem))
