"""lit's command line, with litcheck's flags added to it."""

import argparse
import sys
from collections.abc import Callable, Sequence
from types import SimpleNamespace
from typing import Any

import lit.cl_arguments

from litcheck_harness.suite.lit_config import replaced
from litcheck_harness.suite.options import add_tool_flags

AddFlags = Callable[[argparse.ArgumentParser], None]


def parse_arguments(arguments: Sequence[str], add_flags: AddFlags | None = None) -> argparse.Namespace:
    """lit builds its parser and reads `sys.argv` in one call. Joining in there makes LIT_OPTS and @FILE work too."""

    class Parser(argparse.ArgumentParser):
        def __init__(self, **settings: Any) -> None:
            ours = {
                "prog": "litcheck run",
                "usage": "%(prog)s [OPTIONS] PATH...",
                "description": "Run tests, as lit does.",
            }
            super().__init__(**{**settings, **ours})

        def parse_args(self, *arguments: Any, **keywords: Any) -> Any:
            add_tool_flags(self)
            self.add_argument(
                "--target",
                metavar="NAME",
                dest="targets",
                action="extend",
                type=_names,
                default=[],
                help="run only the RUN lines of this target or FileCheck prefix, and those that prepare their input",
            )
            if add_flags:
                add_flags(self)
            return self.parse_intermixed_args(*arguments, **keywords)

    with (
        replaced(lit.cl_arguments, "argparse", SimpleNamespace(**{**vars(argparse), "ArgumentParser": Parser})),
        replaced(sys, "argv", ["litcheck", *arguments]),
    ):
        try:
            flags: argparse.Namespace = lit.cl_arguments.parse_args()
        except ValueError as error:
            Parser().error(f"LIT_OPTS cannot be split into words: {error}")
    return flags


def _names(text: str) -> list[str]:
    names = text.split(",")
    if not all(names):
        raise argparse.ArgumentTypeError("expected the name of a target")
    return names


def lit_config_flags(flags: argparse.Namespace) -> dict[str, Any]:
    same_name = (
        "diagnostic_level",
        "useValgrind",
        "valgrindLeakCheck",
        "valgrindArgs",
        "noExecute",
        "debug",
        "order",
        "per_test_coverage",
        "gtest_sharding",
        "maxRetriesPerTest",
        "update_tests",
    )
    return {"config_prefix": flags.configPrefix, **{name: getattr(flags, name) for name in same_name}}
