"""How every command that takes many tests begins, complains and ends."""

import io
import os
import sys
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from litcheck.version import VERSION
from litcheck_harness.execution.banner import describe_tools
from litcheck_harness.execution.session import Session, open_session
from litcheck_harness.printable import visible
from litcheck_harness.problem import Problem
from litcheck_harness.reports.annotations import Annotation, under_github_actions
from litcheck_harness.suite.options import SuiteOptions
from litcheck_harness.suite.test import SuiteTest
from litcheck_harness.system.current import host

FAILED, BAD_INPUT = 1, 2


@contextmanager
def command_session(options: SuiteOptions, lit_flags: Mapping[str, Any] | None = None) -> Iterator[Session]:
    """Ends the process if there can be no session, as argparse does for any other bad flag."""
    print_any_text()
    host.stop_as_on_ctrl_c()
    with open_session(options, lit_flags) as session:
        if isinstance(session, Problem):
            sys.exit(refuse(session))
        yield session


def print_any_text() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=host.output_encoding, errors="backslashreplace")


def banner(tests: Iterable[SuiteTest]) -> str:
    return f"litcheck {VERSION}; {describe_tools(tests)}"


def warn(*messages: str) -> None:
    _to_stderr(f"litcheck: warning: {message}" for message in messages)


def refuse(*problems: Problem) -> int:
    """The exit status for these problems, of which there may be none."""
    _to_stderr(map(str, problems))
    return BAD_INPUT if problems else 0


def annotate(annotations: Iterable[Annotation]) -> None:
    if under_github_actions(os.environ):
        for annotation in annotations:
            print(annotation.command(os.environ))


def _to_stderr(messages: Iterable[str]) -> None:
    sys.stdout.flush()
    for message in messages:
        print(visible(message), file=sys.stderr)
