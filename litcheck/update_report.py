"""What `litcheck update` prints: a line or a diff for each test as it is done, and a closing count."""

import sys
from collections import Counter
from collections.abc import Iterator

from litcheck_harness.printable import one_line, visible
from litcheck_harness.problem import Problem
from litcheck_harness.reports.annotations import Annotation
from litcheck_harness.reports.layout import Line, Style, counted
from litcheck_harness.reports.plain_screen import Screen
from litcheck_update.patch import Patch
from litcheck_update.pipeline.eligibility import OF_OTHER_GENERATORS
from litcheck_update.update import Regenerated, Skipped

_UPDATED, _CURRENT, _REFUSED = "updated", "up to date", "refused"
_FAILING, _STALE = "failing", "passing but out of date"
_DIFF_STYLES: dict[str, Style] = {"-": "expected", "+": "actual", "@": "faint"}


class UpdateReport:
    def __init__(self, screen: Screen, *, only_checking: bool, verbose: bool) -> None:
        self._only_checking, self._verbose = only_checking, verbose
        self._screen = screen
        self._counts: Counter[str] = Counter()
        self._skipped: Counter[str] = Counter()
        self.annotations: list[Annotation] = []

    @property
    def has_failure(self) -> bool:
        return any(self._counts[group] for group in (_REFUSED, _FAILING, _STALE))

    @property
    def skipped_all(self) -> bool:
        return bool(self._skipped) and not self._counts

    def add(self, path: str, is_named: bool, result: Regenerated | Skipped | Problem) -> None:
        if isinstance(result, Problem):
            self.refuse(result)
        elif isinstance(result, Skipped):
            self._skipped[result.group] += 1
            if self._verbose or result.is_news or (is_named and result.reason):
                self._say(f"{path}: skipped: {result.reason or result.group}")
        else:
            self._add_regenerated(path, result)
        self._screen.advance(path, failed=isinstance(result, Problem))

    def refuse(self, problem: Problem) -> None:
        self._counts[_REFUSED] += 1
        self._to_stderr(str(problem))
        if problem.path:
            self.annotations.append(Annotation(problem.path, problem.line, "litcheck update", problem.message))

    def close(self) -> None:
        groups = (_UPDATED, _FAILING, _STALE, _CURRENT, _REFUSED)
        parts = [f"{self._counts[group]} {group}" for group in groups if self._counts[group]]
        if self._skipped:
            parts.append(f"skipped: {', '.join(f'{count} {group}' for group, count in sorted(self._skipped.items()))}")
        if self._only_checking and (count := self._skipped[OF_OTHER_GENERATORS]):
            self._say(f"not judged: {counted(count, 'test')} of generators that litcheck.yaml does not name")
        self._say("; ".join(parts) or "no generated tests")

    def _add_regenerated(self, path: str, result: Regenerated) -> None:
        for warning in result.warnings:
            self._to_stderr(f"{path}: warning: {warning}")
        if not result.patch:
            self._counts[_CURRENT] += 1
            if self._verbose:
                self._say(f"{path}: {_CURRENT}")
            return
        if self._only_checking:
            fails = result.old_checks_fail
            self._counts[_FAILING if fails else _STALE] += 1
            verdict = "fails, and `litcheck update` would mend it" if fails else "passes, but would be rewritten"
            self._say(f"{path}: {verdict}")
            self._screen.print_lines(_diff(result.patch.patch))
            self.annotations.append(
                Annotation(path, result.patch.patch.first_line, "litcheck update", f"This test {verdict}.")
            )
        else:
            self._counts[_UPDATED] += 1
            self._say(f"{path}: {_UPDATED}")
        for notice in result.notices:
            self._say(f"{path}: note: {notice}")

    def _say(self, text: str) -> None:
        self._screen.hide_progress()
        print(one_line(text))

    def _to_stderr(self, text: str) -> None:
        self._screen.hide_progress()
        sys.stdout.flush()
        print(visible(text), file=sys.stderr)


def _diff(patch: Patch) -> Iterator[Line]:
    for line in list(patch.diff()) or ["(only line ends change)"]:
        yield [(_DIFF_STYLES.get(line[:1], "plain"), one_line(line))]
