"""Colours and a progress bar."""

import math
import sys
import time
from collections.abc import Iterable

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeElapsedColumn
from rich.table import Column
from rich.text import Text

from litcheck_harness.printable import one_line
from litcheck_harness.reports.layout import Line, Style
from litcheck_harness.reports.plain_screen import Screen

_SECONDS_A_FRAME = 0.1
_COLOURS: dict[Style, str] = {
    "plain": "",
    "headline": "bold",
    "faint": "dim",
    "expected": "red",
    "actual": "green",
    "expected-mark": "reverse red",
    "actual-mark": "reverse green",
    "command": "cyan",
    "passed": "green",
}


class Terminal(Screen):
    def __init__(self, total: int, with_progress: bool, interval: float) -> None:
        super().__init__(total, with_progress=False)
        self._console = Console(soft_wrap=True, force_terminal=True)
        self._with_progress = with_progress
        self._interval = max(interval, _SECONDS_A_FRAME)
        self._drawn_at = -math.inf
        self._bar = BarColumn(bar_width=24, complete_style="green", finished_style="green")
        self._progress = Progress(
            self._bar,
            MofNCompleteColumn(),
            TimeElapsedColumn(),
            TextColumn("{task.fields[failed]}", style="bold red"),
            TextColumn("{task.description}", style="dim", markup=False, table_column=Column(ratio=1, no_wrap=True)),
            console=Console(force_terminal=True),
            expand=True,
            transient=True,
            # Workers are forked from this process, so it must have no thread, and its own standard streams.
            auto_refresh=False,
            redirect_stdout=False,
            redirect_stderr=False,
        )
        self._task = self._progress.add_task("", total=total, failed="")

    def _show_progress(self, name: str) -> None:
        if not self._with_progress or time.monotonic() < self._drawn_at + self._interval:
            return
        self._drawn_at = time.monotonic()
        if self.failed:
            self._bar.complete_style = self._bar.finished_style = "red"
        failures = f"{self.failed} failed" if self.failed else ""
        self._progress.update(self._task, completed=self.done, description=one_line(name), failed=failures)
        if self._progress.live.is_started:
            self._progress.refresh()
        else:
            self._progress.start()

    def hide_progress(self) -> None:
        self._progress.live.stop()
        self._drawn_at = -math.inf

    def print_result(self, text: str, is_failure: bool) -> None:
        code, colon, rest = text.partition(":")
        self._console.print(Text(code, "bold red" if is_failure else "green"), end="")
        sys.stdout.write(colon + rest)

    def print_lines(self, lines: Iterable[Line], indent: str = "") -> None:
        styled = [Text.assemble(indent, *((text, _COLOURS[style]) for style, text in line)) for line in lines]
        if styled:
            self._console.print(Text("\n").join(styled))
