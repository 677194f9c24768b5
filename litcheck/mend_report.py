"""What `litcheck mend` prints: each edit or refusal as its test is done, and a closing count."""

import sys
from collections import Counter
from collections.abc import Iterator, Sequence

from litcheck_harness.causes.diff import file_hunks
from litcheck_harness.printable import one_line, visible
from litcheck_harness.problem import Problem
from litcheck_harness.reports.annotations import Annotation
from litcheck_harness.reports.diagnostic import Row
from litcheck_harness.reports.emitters import as_annotation
from litcheck_harness.reports.explain.likeness import counterparts, differences
from litcheck_harness.reports.layout import Line, plain, row_lines
from litcheck_harness.reports.plain_screen import Screen
from litcheck_harness.reports.screen import is_terminal
from litcheck_update.mend.mend import PASSING
from litcheck_update.mend.results import Mended, Unmended
from litcheck_update.patch import Patch
from litcheck_update.update import Skipped

_MENDED, _MENDABLE, _LEFT = "mended", "failing and can be mended", "not mended"
_TITLE = "litcheck mend"
_REASONS_SHOWN = 3


class MendReport:
    def __init__(self, screen: Screen, *, only_checking: bool, verbose: bool) -> None:
        self._screen, self._only_checking, self._verbose = screen, only_checking, verbose
        self._counts: Counter[str] = Counter()
        self._skipped: Counter[str] = Counter()
        self.annotations: list[Annotation] = []

    @property
    def has_failure(self) -> bool:
        return bool(self._counts[_LEFT] or self._counts[_MENDABLE])

    def add(self, path: str, is_named: bool, result: Mended | Unmended | Skipped | Problem) -> None:
        if isinstance(result, Problem):
            self.refuse(result)
        elif isinstance(result, Unmended):
            self._add_unmended(path, result)
        elif isinstance(result, Mended):
            self._add_mended(path, result)
        elif result.group == PASSING:
            self._counts[PASSING] += 1
            if self._verbose:
                self._say(f"{path}: passes")
        else:
            self._skipped[result.group] += 1
            if self._verbose or is_named:
                self._say(f"{path}: skipped: {result.reason}")
        self._screen.advance(path, failed=isinstance(result, Problem | Unmended))

    def refuse(self, problem: Problem) -> None:
        self._counts[_LEFT] += 1
        self._to_stderr(str(problem))
        if problem.path:
            self.annotations.append(Annotation(problem.path, problem.line, _TITLE, problem.message))

    def close(self) -> None:
        parts = [f"{count} {group}" for group in (_MENDED, _MENDABLE, _LEFT, PASSING) if (count := self._counts[group])]
        if self._skipped:
            parts.append(f"skipped: {', '.join(f'{count} {group}' for group, count in sorted(self._skipped.items()))}")
        self._say("; ".join(parts) or "no tests")

    def _add_mended(self, path: str, result: Mended) -> None:
        patch = result.valid.patch
        if self._only_checking:
            self._counts[_MENDABLE] += 1
            verdict = "fails, and `litcheck mend` would mend it"
            self._say(f"{path}: {verdict}")
            self.annotations.append(Annotation(path, patch.first_line, _TITLE, f"This test {verdict}."))
        else:
            self._counts[_MENDED] += 1
            self._say(f"{path}: {_MENDED}")
        lines = row_lines(list(_edit_rows(patch)))
        self._screen.print_lines(lines if is_terminal() else _with_carets(lines))
        self._warn(path, result.warnings)

    def _add_unmended(self, path: str, result: Unmended) -> None:
        self._counts[_LEFT] += 1
        shown = result.diagnostics if self._verbose else result.diagnostics[:_REASONS_SHOWN]
        for diagnostic in shown:
            headline = Problem(f"not mended: {diagnostic.message}", path, diagnostic.line)
            self._to_stderr(f"{headline}\n{plain(_with_carets(row_lines(diagnostic.rows)))}".rstrip())
            self.annotations.append(as_annotation(diagnostic, _TITLE))
        if len(shown) < len(result.diagnostics):
            self._to_stderr(f"{path}: note: and {len(result.diagnostics) - len(shown)} more, which -v shows")
        self._warn(path, result.warnings)

    def _warn(self, path: str, warnings: Sequence[str]) -> None:
        for warning in warnings:
            self._to_stderr(f"{path}: note: a tool said: {warning}")

    def _say(self, text: str) -> None:
        self._screen.hide_progress()
        print(one_line(text))

    def _to_stderr(self, text: str) -> None:
        self._screen.hide_progress()
        sys.stdout.flush()
        print(visible(text), file=sys.stderr)


def _edit_rows(patch: Patch) -> Iterator[Row]:
    """Old lines have their numbers in the test as it was, and new ones in the test as it will be."""
    for gone, come in file_hunks(patch.saved.lines, patch.lines):
        old = [Row("expected", patch.saved.lines[at].expandtabs(), at + 1) for at in gone]
        new = [Row("actual", patch.lines[at].expandtabs(), at + 1) for at in come]
        for was, now in counterparts([row.text for row in old], [row.text for row in new]):
            old_marks, new_marks = differences(old[was].text, new[now].text, of_checks=True)
            old[was], new[now] = old[was]._replace(marks=old_marks), new[now]._replace(marks=new_marks)
        yield from (*old, *new)


def _with_carets(lines: Iterator[Line]) -> Iterator[Line]:
    """Where there are no colours, the changed words are marked on a line below."""
    for line in lines:
        yield line
        carets = "".join(("^" if style.endswith("-mark") else " ") * len(text) for style, text in line)
        if "^" in carets:
            yield [("plain", carets)]
