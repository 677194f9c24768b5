"""Counts results by target."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping

from litcheck_harness.printable import one_line
from litcheck_harness.reports.layout import Line, Style
from litcheck_harness.runner.outcome import Outcome

NO_TARGET = "(no target)"
MAX_TARGETS = 12
"""In the closing table. Any FileCheck prefix can be a target, so a large suite has thousands."""

_COLUMNS: dict[str, Style] = {"passed": "passed", "failed": "expected", "xfail": "plain", "not run": "plain"}


def target_results(outcome: Outcome) -> dict[str, str]:
    """The column that the test counts in, for each of its targets."""
    failed = "failed" if outcome.is_failure else "xfail"
    results = {name: failed if result == "failed" else result for name, result in outcome.targets.items()}
    # A failure must show in the table even if it is that of no target, as an unexpected pass is.
    if (outcome.is_failure or outcome.code == "XFAIL") and failed not in results.values():
        results[NO_TARGET] = failed
    return results or {NO_TARGET: "not run" if outcome.code in ("UNSUPPORTED", "EXCLUDED", "SKIPPED") else "passed"}


def count_by_target(outcomes: Iterable[Outcome]) -> dict[str, Counter[str]]:
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for outcome in outcomes:
        for name, column in target_results(outcome).items():
            counts[name][column] += 1
    return dict(counts)


def table_lines(counts: Mapping[str, Counter[str]]) -> Iterator[Line]:
    """Nothing if no test has a target. Where there are too many, those that fail most are shown."""
    named = sorted(set(counts) - {NO_TARGET}, key=lambda name: (-counts[name]["failed"], -counts[name].total(), name))
    if not named:
        return
    rows = {one_line(name): counts[name] for name in sorted(named[:MAX_TARGETS], key=_natural)}
    if others := named[MAX_TARGETS:]:
        rows[f"({len(others)} more)"] = sum((counts[name] for name in others), Counter())
    if NO_TARGET in counts:
        rows[NO_TARGET] = counts[NO_TARGET]
    columns = [name for name in _COLUMNS if name in ("passed", "failed") or any(row[name] for row in rows.values())]
    width = max(map(len, ["Target", *rows]))
    yield []
    yield [("headline", f"{'Target':{width}}" + "".join(f"{column:>9}" for column in columns))]
    for name, row in rows.items():
        cells: Line = [(_COLUMNS[column] if row[column] else "faint", f"{row[column]:>9}") for column in columns]
        yield [("plain", f"{name:{width}}"), *cells]


def _natural(name: str) -> str:
    """Puts GFX9 before GFX10."""
    return re.sub(r"\d+", lambda digits: digits[0].zfill(9), name)
