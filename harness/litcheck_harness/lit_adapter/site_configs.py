"""Which sources a site configuration belongs to, and how lit is led from those sources to it."""

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from copy import copy
from io import StringIO
from typing import Any

import lit.discovery
from lit.TestingConfig import TestingConfig

from litcheck_harness.lit_adapter.config import ConfigError, LitConfig, problem_in_python
from litcheck_harness.lit_adapter.patches import replaced
from litcheck_harness.problem import Problem

_LOAD_UNWATCHED = TestingConfig.load_from_path


class _Reached(SystemExit):
    """A SystemExit, since lit lets nothing else out of a configuration."""


def source_folder(site_config: str, lit_config: LitConfig) -> str | Problem | None:
    """Runs the file until it loads a suite's main configuration. One that loads none may name its own source root."""
    import lit.llvm

    def load(config: Any, path: str, _: LitConfig) -> None:
        if os.path.basename(path) in lit_config.config_names:
            raise _Reached(os.path.dirname(os.path.abspath(path)))
        _LOAD_UNWATCHED(config, path, trial)

    # Whatever the file says or sets, it will again when it is loaded in earnest.
    trial = copy(lit_config)
    trial.params = dict(lit_config.params)
    config = TestingConfig.fromdefaults(trial)
    try:
        with (
            replaced(TestingConfig, "load_from_path", load),
            replaced(lit.llvm, "llvm_config", lit.llvm.llvm_config),
            replaced(sys, "path", list(sys.path)),
            redirect_stdout(StringIO()),
            redirect_stderr(StringIO()),
        ):
            _LOAD_UNWATCHED(config, site_config, trial)
    except _Reached as reached:
        return str(reached.code)
    except ConfigError as error:
        return error.problem
    except (SystemExit, UnicodeDecodeError) as error:
        return problem_in_python(error, site_config)
    return config.test_source_root and str(config.test_source_root)


@contextmanager
def configurations_chosen(choose: Callable[[str, str | None], str | None]) -> Iterator[None]:
    """`choose` gets each folder that lit looks at and the configuration that lit finds there, and has the last word."""
    find = lit.discovery.dirContainsTestSuite
    with replaced(lit.discovery, "dirContainsTestSuite", lambda folder, config: choose(folder, find(folder, config))):
        yield
