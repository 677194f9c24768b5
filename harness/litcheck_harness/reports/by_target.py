"""Counts results by processor."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence

from litcheck_harness.printable import one_line
from litcheck_harness.reports.layout import Line, Style
from litcheck_harness.runner.outcome import Outcome
from litcheck_harness.targets.processors import canonical
from litcheck_harness.targets.selection import Offer

NO_TARGET = "(no target)"
MAX_ROWS = 12
"""Of the closing table, but for processors that fail."""
MAX_FAILING_ROWS = 30

_COLUMNS: dict[str, Style] = {"passed": "passed", "failed": "expected", "xfail": "plain", "not run": "plain"}
_WORST_LAST = ("passed", "not run", "failed")


def row_names(processors: Iterable[str]) -> dict[str, str]:
    """One GPU has one row, however tests spell it: both `fiji` and `gfx803` give `fiji/gfx803`."""
    spellings: dict[str, list[str]] = defaultdict(list)
    for processor in sorted(set(processors)):
        spellings[canonical(processor)].append(processor)
    return {processor: "/".join(same) for same in spellings.values() for processor in same}


def target_results(outcomes: Sequence[Outcome]) -> list[dict[str, str]]:
    """For each test, the column that it counts in, by row. Prefixes are rows only in a run with no processor."""
    rows = row_names(processor for outcome in outcomes for processor in outcome.processors.values())
    return [_results(outcome, rows) for outcome in outcomes]


def _results(outcome: Outcome, rows: Mapping[str, str]) -> dict[str, str]:
    failed = "failed" if outcome.is_failure else "xfail"
    results = {}
    for name, result in sorted(outcome.targets.items(), key=lambda pair: _WORST_LAST.index(pair[1])):
        row: str | None = name
        if rows:
            row = rows.get(outcome.processors.get(name, ""))
        if row:
            results[row] = failed if result == "failed" else result
    # A failure must show in the table even if it is that of no target, as an unexpected pass is.
    if (outcome.is_failure or outcome.code == "XFAIL") and failed not in results.values():
        results[NO_TARGET] = failed
    if results or outcome.code == "EXCLUDED":
        return results
    return {NO_TARGET: "not run" if outcome.code in ("UNSUPPORTED", "SKIPPED") else "passed"}


def count_by_target(outcomes: Sequence[Outcome]) -> dict[str, Counter[str]]:
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for results in target_results(outcomes):
        for name, column in results.items():
            counts[name][column] += 1
    return dict(counts)


def _table_rows(counts: Mapping[str, Counter[str]]) -> dict[str, Counter[str]]:
    """Those that fail most come first. Of the rest, the least used are folded into one row."""
    named = sorted(set(counts) - {NO_TARGET}, key=lambda name: (-counts[name].total(), _natural(name)))
    failing = [name for name in named if counts[name]["failed"]]
    failing.sort(key=lambda name: -counts[name]["failed"])
    passing = [name for name in named if not counts[name]["failed"]]
    room = max(MAX_ROWS - len(failing), 0)
    shown = [*failing[:MAX_FAILING_ROWS], *sorted(passing[:room], key=_natural)]
    rows = {one_line(name): counts[name] for name in shown}
    if others := set(named).difference(shown):
        rows[f"({len(others)} more)"] = sum((counts[name] for name in others), Counter())
    if NO_TARGET in counts:
        rows[NO_TARGET] = counts[NO_TARGET]
    return rows


def table_lines(outcomes: Sequence[Outcome]) -> Iterator[Line]:
    """Nothing if no test has a target."""
    counts = count_by_target(outcomes)
    if counts.keys() <= {NO_TARGET}:
        return
    heading = "Target" if any(outcome.processors for outcome in outcomes) else "Prefix"
    rows = _table_rows(counts)
    columns = [name for name in _COLUMNS if name in ("passed", "failed") or any(row[name] for row in rows.values())]
    width = max(map(len, [heading, *rows]))
    yield []
    yield [("headline", f"{heading:{width}}" + "".join(f"{column:>9}" for column in columns))]
    for name, row in rows.items():
        cells: Line = [(_COLUMNS[column] if row[column] else "faint", f"{row[column]:>9}") for column in columns]
        yield [("plain", f"{name:{width}}"), *cells]


def unknown_targets(wanted: Sequence[str], offers: Sequence[Offer]) -> str | None:
    """The complaint about a `--target` that selects nothing."""
    unknown = [name for name in wanted if not any(name in offer.found for offer in offers)]
    if not unknown:
        return None
    known = {name for offer in offers for name in offer.targets}
    known = known or {name for offer in offers for name in offer.prefixes}
    listed = ", ".join(sorted(known, key=_natural)) or "none"
    return f"no test has a RUN line for {', '.join(unknown)}; the known targets are: {listed}"


def _natural(name: str) -> str:
    """Puts GFX9 before GFX10, and gfx90a between gfx908 and gfx942."""
    name = re.sub(r"(?<=gfx\d\d)[a-f]", lambda letter: f"9{letter[0]}", canonical(name.partition("/")[0]))
    return re.sub(r"\d+", lambda digits: digits[0].zfill(9), name)
