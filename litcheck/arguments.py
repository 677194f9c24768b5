"""What the command lines of the commands have in common."""

import argparse
import os
from contextlib import suppress

from litcheck_harness.runner.arguments import add_selection_flags
from litcheck_harness.suite.options import add_lit_flags, add_tool_flags


def parser_of_tests(command: str, description: str, *, owns_filter: bool = False) -> argparse.ArgumentParser:
    """For a command that takes many tests. One that `owns_filter` has a --filter and a --filter-out of its own."""
    parser = argparse.ArgumentParser(prog=f"litcheck {command}", description=description)
    parser.add_argument("test_paths", metavar="PATH", nargs="+", help="a test, or a folder of tests")
    add_selection_flags(parser, owns_filter)
    add_tool_flags(parser)
    add_lit_flags(parser)
    return parser


def existing_path(path: str) -> str:
    if not os.path.exists(path):
        raise argparse.ArgumentTypeError(f"{path!r}: no such file or folder")
    return path


def page_file(path: str) -> str:
    """The FILE of `--html`. A bad one is better refused now than after an hour of tests."""
    if not path or os.path.isdir(path) or not os.path.isdir(os.path.dirname(path) or os.curdir):
        raise argparse.ArgumentTypeError(f"{path!r} is not the name of a file in a folder that exists")
    if os.path.isfile(path) and _is_test(path):
        raise argparse.ArgumentTypeError(f"{path!r} is a test, which the page would replace; name the page first")
    return path


def _is_test(path: str) -> bool:
    with suppress(OSError), open(path, "rb") as file:
        start = file.read(1 << 20)
        return b"RUN:" in start and not start.startswith(b"<!doctype html>")
    return False
