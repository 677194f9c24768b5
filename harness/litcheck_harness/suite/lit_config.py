"""lit's global configuration, made to report errors as values and to accept suites written for lit 18."""

import os
import sys
import traceback
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any, NoReturn

import lit.formats
import lit.LitConfig
import lit.TestingConfig

from litcheck_harness.problem import Problem
from litcheck_harness.suite.options import SuiteOptions
from litcheck_harness.suite.settings import FILE_NAME


class ConfigError(SystemExit):
    """A SystemExit, since lit lets nothing else out of a configuration that another one loads."""

    def __init__(self, problem: Problem) -> None:
        super().__init__(2)
        self.problem = problem


class LitConfig(lit.LitConfig.LitConfig):  # type: ignore[misc]
    def __init__(self, options: SuiteOptions, params: Mapping[str, Any], overrides: Mapping[str, Any]) -> None:
        self._forced_timeout = options.timeout
        self.suite_timeout: int | None = None
        defaults = {
            "diagnostic_level": "warning",
            "useValgrind": False,
            "valgrindLeakCheck": False,
            "valgrindArgs": [],
            "noExecute": False,
            "debug": False,
            "order": "lexical",
        }
        super().__init__(
            progname="litcheck",
            path=[os.path.abspath(folder) for folder in options.path],
            isWindows=False,
            params={**params, **options.params},
            parallelism_groups={},
            **{**defaults, **overrides},
        )
        self.config_names.append(FILE_NAME)

    @property
    def maxIndividualTestTime(self) -> int | None:
        return self.suite_timeout if self._forced_timeout is None else self._forced_timeout

    @maxIndividualTestTime.setter
    def maxIndividualTestTime(self, seconds: int | None) -> None:
        # This is how a suite set its timeout under lit 18. lit copies it into the suite as loading ends.
        if seconds is not None and (not isinstance(seconds, int) or seconds < 0):
            raise ValueError("maxIndividualTestTime must be a whole number of seconds")
        self.suite_timeout = seconds

    def fatal(self, message: str) -> NoReturn:
        caller, error = sys._getframe(1), sys.exception()
        if caller.f_code.co_filename == lit.TestingConfig.__file__ and error:
            raise ConfigError(problem_in_python(error, caller.f_locals["path"]))
        frames = [frame for frame in traceback.extract_stack(caller) if _is_configuration(frame.filename)]
        raise ConfigError(Problem(message, frames[-1].filename, frames[-1].lineno) if frames else Problem(message))


def _is_configuration(path: str) -> bool:
    return path.endswith((".cfg", ".cfg.py"))


def problem_in_python(error: BaseException, path: str) -> Problem:
    """The error, placed at the last line of the user's file that it passed."""
    if isinstance(error, SyntaxError) and error.filename == path:
        return Problem(f"{type(error).__name__}: {error.msg}", path, error.lineno)
    lines = [frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == path]
    return Problem(f"{type(error).__name__}: {error}", path, lines[-1] if lines else None)


@contextmanager
def replaced(owner: object, name: str, value: object) -> Iterator[None]:
    """For the places where lit has no hook."""
    original = getattr(owner, name)
    setattr(owner, name, value)
    try:
        yield
    finally:
        setattr(owner, name, original)


@contextmanager
def external_shell_allowed() -> Iterator[None]:
    """lit 18 took `ShTest(True)`; lit 23 wants it confirmed."""
    initialise = lit.formats.ShTest.__init__

    def confirming(self: object, *arguments: Any, **keywords: Any) -> None:
        initialise(self, *arguments[:3], **{**keywords, "force_execute_external": True})

    with replaced(lit.formats.ShTest, "__init__", confirming):
        yield


@contextmanager
def utilities_supplied(names: tuple[str, ...]) -> Iterator[None]:
    """Lets `lit.llvm` find by their bare names the utilities that the suite's own folder lacks."""
    from lit.llvm.subst import FindTool

    resolve = FindTool.resolve

    def resolving(self: Any, *arguments: Any) -> str | None:
        return resolve(self, *arguments) or (self.name if self.name in names else None)

    with replaced(FindTool, "resolve", resolving):
        yield
