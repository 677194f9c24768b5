"""Results and progress as plain lines, for a pipe or a log."""

import sys
from collections.abc import Iterable
from typing import Self

from litcheck_harness.reports.layout import Line, plain
from litcheck_harness.runner.lit_output import DottedProgress


class Screen:
    """A context: leaving it takes the progress off the screen."""

    def __init__(self, total: int, with_progress: bool) -> None:
        self._dots = DottedProgress(total) if with_progress else None
        self.done = self.failed = 0

    def __enter__(self) -> Self:
        self._show_progress("")
        return self

    def __exit__(self, *_: object) -> None:
        self.hide_progress()

    def advance(self, name: str, failed: bool = False) -> None:
        """One more test is done."""
        self.done += 1
        self.failed += failed
        self._show_progress(name)

    def _show_progress(self, name: str) -> None:
        if self._dots:
            self._dots.show(self.done)

    def hide_progress(self) -> None:
        if self._dots:
            self._dots.hide()

    def print_result(self, text: str, is_failure: bool) -> None:
        """`text` is lit's, and starts with the result code."""
        sys.stdout.write(text)

    def print_lines(self, lines: Iterable[Line], indent: str = "") -> None:
        sys.stdout.write(plain(lines, indent))
