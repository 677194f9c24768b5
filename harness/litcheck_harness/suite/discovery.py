"""From paths to tests. The search is lit's; litcheck adds `litcheck.yaml`, lone files, and folders above suites."""

import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from litcheck_harness.lit_adapter.config import ConfigError, LitConfig, problem_in_python
from litcheck_harness.lit_adapter.internals import (
    Test,
    TestingConfig,
    TestSuite,
    getLocalConfig,
    getTests,
    getTestSuite,
)
from litcheck_harness.lit_adapter.llvm_tree import llvm_config_of_the_tree
from litcheck_harness.lit_adapter.patches import (
    configurations_watched,
    external_shell_allowed,
    times_read_as_utf8,
    utilities_supplied,
)
from litcheck_harness.lit_adapter.site_configs import configurations_chosen
from litcheck_harness.llvm.identity import EMBEDDED
from litcheck_harness.problem import Problem
from litcheck_harness.suite.build_dir import Build, read_build
from litcheck_harness.suite.configuration import DEFAULT_SUFFIXES, configure
from litcheck_harness.suite.options import SuiteOptions
from litcheck_harness.suite.output import default_output, named_output
from litcheck_harness.suite.settings import FILE_NAME, Settings, read_settings
from litcheck_harness.suite.test import SuiteTest
from litcheck_harness.tools.toolchain import UTILITIES, tool_folder


class Finder:
    """Loads each suite once, however many paths lead into it."""

    def __init__(self, options: SuiteOptions, scratch: str, lit_flags: Mapping[str, Any]) -> None:
        path = [os.path.abspath(folder) for folder in options.path]
        self.lit_config = LitConfig(options.timeout, path=path, params=dict(options.params), **lit_flags)
        self.lit_config.config_names.append(FILE_NAME)
        self.options = options
        self._build: Build | None = None
        self._site_configs: set[str] = set()
        self._scratch = scratch
        self._suites: dict[str, Any] = {}
        self._local_configs: dict[Any, Any] = {}
        self._lone_suites: dict[str, TestSuite] = {}

    @staticmethod
    def create(options: SuiteOptions, scratch: str, lit_flags: Mapping[str, Any] | None = None) -> "Finder | Problem":
        """`scratch` takes the files of tests outside any suite; `lit_flags` are arguments of lit's LitConfig."""
        if options.llvm is not None and options.llvm != EMBEDDED:
            folder = tool_folder(options.llvm)
            if not folder:
                return Problem(f"--llvm: '{options.llvm}' is neither '{EMBEDDED}' nor a folder with opt or llc")
            options = replace(options, llvm=folder)
        finder = Finder(options, scratch, lit_flags or {})
        if options.build_dir and options.configured:
            build = read_build(options.build_dir, finder.lit_config)
            if isinstance(build, Problem):
                return build
            finder._build = build
        return finder

    @property
    def names_tools(self) -> bool:
        """Whether the user said which tools to use, so that a test can do without its configuration."""
        return bool(self.options.llvm or self.options.binaries or (self._build and self._build.tools))

    def tests_in(self, path: str, configured: bool = True) -> list[SuiteTest] | Problem:
        """The tests that `run` takes for a file or a folder."""
        try:
            with self._loading():
                return [SuiteTest(test) for test in self._search(path, configured and self.options.configured)]
        except ConfigError as error:
            return error.problem
        except OSError as error:
            return Problem(error.strerror or str(error), error.filename)
        except Exception as error:  # A test format is the suite's own code, and finds its tests in its own way.
            return problem_in_python(error, path)

    def test_for(self, path: str) -> SuiteTest | Problem:
        """The file as a test of the suite around it, even if the suite would not pick it."""
        if not self.options.configured:
            return self.lone_test(path)
        try:
            with self._loading():
                suite, parts = getTestSuite(path, self.lit_config, self._suites)
                if suite is None or not _is_same_file(suite.getSourcePath(parts), path):
                    return self.lone_test(path)
                config = getLocalConfig(suite, parts[:-1], self.lit_config, self._local_configs)
                return SuiteTest(Test(suite, parts, config))
        except ConfigError as error:
            return error.problem

    def address(self, test: SuiteTest) -> str:
        """The path that names the test on a command line. Under a site configuration it is not that of its file."""
        roots = (folder for folder, (suite, parts) in self._suites.items() if suite is test.lit.suite and not parts)
        return os.path.join(next(roots, test.lit.suite.source_root), *test.lit.path_in_suite)

    def lone_test(self, path: str) -> SuiteTest:
        """The file as a test of no suite. No configuration is read."""
        folder, name = os.path.split(os.path.abspath(path))
        if folder not in self._lone_suites:
            config = TestingConfig.fromdefaults(self.lit_config)
            config.name = os.path.basename(folder)
            configure(config, Settings(), self._with_tools_of(self._build), in_python=False, lone=True)
            config.finish(self.lit_config)
            exec_root = os.path.join(self._scratch, f"lone-{len(self._lone_suites)}")
            os.makedirs(exec_root)
            self._lone_suites[folder] = TestSuite(config.name, folder, exec_root, config)
        suite = self._lone_suites[folder]
        return SuiteTest(Test(suite, (name,), suite.config))

    def _search(self, path: str, configured: bool) -> Iterator[Test]:
        if configured and getTestSuite(path, self.lit_config, self._suites)[0] is not None:
            yield from getTests(path, self.lit_config, self._suites, self._local_configs)[1]
        elif os.path.isfile(path):
            yield self.lone_test(path).lit
        elif os.path.isdir(path):
            for entry in sorted(os.scandir(path), key=lambda entry: entry.name):
                if _may_hold_tests(entry):
                    yield from self._search(entry.path, configured)

    @contextmanager
    def _loading(self) -> Iterator[None]:
        with (
            configurations_chosen(self._choose),
            configurations_watched(FILE_NAME, self._complete),
            external_shell_allowed(),
            llvm_config_of_the_tree(),
            times_read_as_utf8(),
            utilities_supplied(() if self.options.filecheck == "suite" else UTILITIES),
        ):
            yield

    def _choose(self, folder: str, found: str | None) -> str | None:
        """A suite of the sources is loaded through its site configuration, if there is a build."""
        if found and os.path.basename(found) in self.lit_config.site_config_names:
            self._site_configs.add(found)
            return found
        build = (self._build or self._build_named_in(_settings_in(folder))) if found else self._build
        in_python = found is not None and os.path.basename(found) != FILE_NAME
        if site := build and build.site_config(folder, found if in_python else None):
            self._site_configs.add(site)
        return site or found

    def _build_named_in(self, settings: Settings) -> Build | None:
        build = read_build(settings.build_dir, self.lit_config) if settings.build_dir else None
        if isinstance(build, Problem) and build.path is None:
            build = Problem(build.message, settings.path, settings.lines["build-dir"])
        if isinstance(build, Problem):
            raise ConfigError(build)
        return build

    def _complete(self, config: Any, path: str) -> None:
        if hasattr(config, "litcheck"):
            return  # A local configuration, copied from its suite's.
        folder, name = os.path.split(path)
        settings = _settings_in(folder, config.test_source_root or folder)
        if name == FILE_NAME:
            config.name = os.path.basename(folder)
            config.test_exec_root = named_output(settings) or default_output(path, self._scratch)
            config.finish(self.lit_config)
        elif path in self._site_configs:
            config.test_exec_root = config.test_exec_root or folder
        else:
            config.test_exec_root = named_output(settings) or config.test_exec_root
        if path in self._site_configs:
            options = replace(self.options, build_dir=self.options.build_dir or settings.build_dir)
        else:
            options = self._with_tools_of(self._build or self._build_named_in(settings))
        options = replace(options, params=self.lit_config.params)  # With those of the build and of the suite.
        configure(config, settings, options, in_python=name != FILE_NAME)

    def _with_tools_of(self, build: Build | None) -> SuiteOptions:
        """A suite that the build knows nothing of still gets the build's tools."""
        return replace(self.options, llvm=self.options.llvm or (build.tools if build else None), build_dir=None)


def _settings_in(*folders: str) -> Settings:
    """Those of the first folder that has any."""
    candidates = (os.path.join(folder, FILE_NAME) for folder in folders)
    settings = next(map(read_settings, filter(os.path.exists, candidates)), Settings())
    if isinstance(settings, Problem):
        raise ConfigError(settings)
    return settings


def _is_same_file(first: str, second: str) -> bool:
    return os.path.realpath(first) == os.path.realpath(second)


def _may_hold_tests(entry: os.DirEntry[str]) -> bool:
    if entry.name.startswith(".") or entry.name in ("Inputs", "Output"):
        return False
    return entry.is_dir(follow_symlinks=False) or (entry.is_file() and is_lone_test(entry.path))


def is_lone_test(path: str) -> bool:
    """For a file that no configuration speaks of."""
    if not path.endswith(DEFAULT_SUFFIXES):
        return False
    try:
        with open(path, "rb") as file:
            return b"RUN:" in file.read()
    except OSError:
        return True  # Whoever reads it next says what is wrong.
