"""Where a command shows its results and its progress: as plain lines, or on a terminal."""

import os
import sys

from litcheck_harness.reports.plain_screen import Screen


def is_terminal() -> bool:
    return sys.stdout.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") not in ("dumb", "unknown")


def open_screen(total: int, with_progress: bool | None = None, interval: float = 0) -> Screen:
    """Unless told, it shows progress on a terminal, for more than one test."""
    if not is_terminal():
        return Screen(total, bool(with_progress))
    from litcheck_harness.reports.terminal import Terminal

    return Terminal(total, total > 1 if with_progress is None else with_progress, interval)
