"""lit's global configuration, made to report errors as values and to accept suites written for lit 18."""

import sys
import traceback
from typing import Any, NoReturn

import lit.LitConfig
import lit.TestingConfig
from lit.ShellEnvironment import kIsWindows

from litcheck_harness.problem import Problem


class ConfigError(SystemExit):
    """A SystemExit, since lit lets nothing else out of a configuration that another one loads."""

    def __init__(self, problem: Problem) -> None:
        super().__init__(2)
        self.problem = problem


class LitConfig(lit.LitConfig.LitConfig):  # type: ignore[misc]
    def __init__(self, timeout: int | None, **arguments: Any) -> None:
        self._forced_timeout = timeout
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
        super().__init__(progname="litcheck", isWindows=kIsWindows, parallelism_groups={}, **defaults | arguments)

    @property
    def quiet(self) -> bool:
        """What configurations asked before lit had levels of diagnostics."""
        return not self.diagnostic_level_enabled("note")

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
