"""Where a run is shown as it goes: as plain lines here, or on a terminal."""

import argparse
import os
import sys
from collections.abc import Iterable

from litcheck_harness.reports.layout import Line, plain
from litcheck_harness.runner.lit_output import DottedProgress


class Screen:
    def __init__(self, total: int, with_progress: bool) -> None:
        self._dots = DottedProgress(total) if with_progress else None

    def show_progress(self, done: int, failed: int, name: str) -> None:
        if self._dots:
            self._dots.show(done)

    def hide_progress(self) -> None:
        if self._dots:
            self._dots.hide()

    def print_result(self, text: str, is_failure: bool) -> None:
        """`text` is lit's, and starts with the result code."""
        sys.stdout.write(text)

    def print_lines(self, lines: Iterable[Line], indent: str = "") -> None:
        sys.stdout.write(plain(lines, indent))


def is_terminal() -> bool:
    return sys.stdout.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") not in ("dumb", "unknown")


def open_screen(total: int, flags: argparse.Namespace) -> Screen:
    if not is_terminal():
        return Screen(total, flags.useProgressBar)
    from litcheck_harness.reports.terminal import Terminal

    return Terminal(total, flags.useProgressBar, flags.minOutputInterval)
