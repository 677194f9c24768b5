"""GitHub Actions annotations: lines of a step's output that GitHub shows at a file and line of the change."""

import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Literal, NamedTuple, TextIO

from litcheck_harness.printable import one_line, visible
from litcheck_harness.system.paths import relative_path

_IN_MESSAGE = str.maketrans({"%": "%25", "\n": "%0A"})
_IN_PROPERTY = str.maketrans({"%": "%25", ":": "%3A", ",": "%2C"})


class Annotation(NamedTuple):
    path: str
    line: int | None
    title: str
    message: str
    level: Literal["error", "warning"] = "error"

    def command(self, env: Mapping[str, str]) -> str:
        """The line to print. GitHub finds a file by its path from the root of the checkout."""
        root = os.path.realpath(env.get("GITHUB_WORKSPACE") or os.curdir)
        properties = {
            "file": relative_path(os.path.realpath(self.path), root),
            "line": self.line,
            "title": self.title,
        }
        listed = ",".join(
            f"{name}={one_line(str(value)).translate(_IN_PROPERTY)}" for name, value in properties.items() if value
        )
        return f"::{self.level} {listed}::{visible(self.message).translate(_IN_MESSAGE)}"


def under_github_actions(env: Mapping[str, str]) -> bool:
    return env.get("GITHUB_ACTIONS") == "true"


@contextmanager
def commands_suspended(stream: TextIO, env: Mapping[str, str]) -> Iterator[None]:
    """Around output that quotes users' text, in which GitHub would take `::error` or `##[error]` for a command."""
    if not under_github_actions(env):
        yield
        return
    token = os.urandom(16).hex()
    print(f"::stop-commands::{token}", file=stream, flush=True)
    try:
        yield
    finally:
        print(f"::{token}::", file=stream, flush=True)
