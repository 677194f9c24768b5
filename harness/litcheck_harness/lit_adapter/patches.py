"""The places where lit has no hook, so that one of its names is replaced for a while."""

import argparse
import os
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from types import SimpleNamespace
from typing import Any

import lit.cl_arguments
import lit.formats
import lit.TestTimes
from lit.TestingConfig import TestingConfig

from litcheck_harness.lit_adapter.config import ConfigError, LitConfig, problem_in_python


@contextmanager
def replaced(owner: object, name: str, value: object) -> Iterator[None]:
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
def times_read_as_utf8() -> Iterator[None]:
    """lit reads and writes `.lit_test_times.txt` in the locale's encoding, and dies of any other byte."""
    vars(lit.TestTimes)["open"] = partial(open, encoding="utf-8", errors="surrogateescape")
    try:
        yield
    finally:
        vars(lit.TestTimes).pop("open", None)


@contextmanager
def utilities_supplied(names: tuple[str, ...]) -> Iterator[None]:
    """Lets `lit.llvm` find by their bare names the utilities that the suite's own folder lacks."""
    from lit.llvm.subst import FindTool

    resolve = FindTool.resolve

    def resolving(self: Any, *arguments: Any) -> str | None:
        return resolve(self, *arguments) or (self.name if self.name in names else None)

    with replaced(FindTool, "resolve", resolving):
        yield


@contextmanager
def configurations_watched(own_name: str, on_loaded: Callable[[Any, str], None]) -> Iterator[None]:
    """`on_loaded` gets each configuration that no other one loads, and its path. A file of `own_name` is no Python."""
    load_python = TestingConfig.load_from_path
    depth = 0

    def load(config: Any, path: str, lit_config: LitConfig) -> None:
        nonlocal depth
        depth += 1
        config.litcheck_files = (*getattr(config, "litcheck_files", ()), path)
        try:
            if os.path.basename(path) != own_name:
                load_python(config, path, lit_config)
        except ConfigError:
            raise
        except (SystemExit, UnicodeDecodeError) as error:
            raise ConfigError(problem_in_python(error, path)) from None
        finally:
            depth -= 1
        if depth == 0:
            lit_config.suite_timeout = None
            on_loaded(config, path)

    with replaced(TestingConfig, "load_from_path", load):
        yield


def parse_lit_arguments(
    arguments: Sequence[str], parser: argparse.ArgumentParser, add_flags: Callable[[argparse.ArgumentParser], None]
) -> argparse.Namespace:
    """lit builds its parser and reads `sys.argv` in one call. Joining in there makes LIT_OPTS and @FILE work too."""

    def parse(words: Sequence[str]) -> argparse.Namespace:
        add_flags(parser)
        return parser.parse_intermixed_args(words)

    parser.fromfile_prefix_chars = "@"
    with (
        replaced(
            lit.cl_arguments, "argparse", SimpleNamespace(**vars(argparse) | {"ArgumentParser": lambda **_: parser})
        ),
        replaced(parser, "parse_args", parse),
        replaced(sys, "argv", ["litcheck", *arguments]),
    ):
        try:
            flags: argparse.Namespace = lit.cl_arguments.parse_args()
        except ValueError as error:
            parser.error(f"LIT_OPTS cannot be split into words: {error}")
    return flags
