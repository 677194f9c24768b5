"""Turns an alignment into the rows of a diff. Expected lines are spelt with the names that the output uses."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from litcheck_harness.reports.diagnostic import Row, Span
from litcheck_harness.reports.explain.alignment import Alignment, Pair
from litcheck_harness.reports.explain.bindings import Bindings
from litcheck_harness.reports.explain.likeness import counterparts, differences, names_for_variables, nearest
from litcheck_harness.reports.explain.templates import Template

_CONTEXT = 2
_NEVER_CHECKED = re.compile(r"$|\d+:")
"""Blank lines, and the numbered labels that older generated checks leave out."""


class CodeEnd(NamedTuple):
    line: int
    """Among the actual lines. What follows is shown only where a check is tied to it."""
    is_loose: bool
    """Whether lines before it may have come without breaking a check."""


class _Change(NamedTuple):
    gone: range
    """Positions among the expected lines."""
    come: list[int]
    """Positions among the actual lines."""


def diff_rows(expected: Sequence[Template], actual: Sequence[str], alignment: Alignment, end: CodeEnd) -> list[Row]:
    """With all the lines that are the same."""
    actual = [line.strip() for line in actual]
    bindings = Bindings.of(alignment.values)
    texts = [line.spell(bindings.values) for line in expected]
    rows: list[Row] = []
    for before, after in pairwise([(-1, -1), *alignment.pairs, (len(expected), len(actual))]):
        for change in _changes(expected, texts, actual, before, after, end):
            rows += _changed_rows([expected[n] for n in change.gone], [actual[n] for n in change.come], bindings)
        if after[0] < len(expected):
            rows.append(Row("context", actual[after[1]], expected[after[0]].line))
    return rows


def _changes(
    expected: Sequence[Template],
    texts: Sequence[str],
    actual: Sequence[str],
    before: Pair,
    after: Pair,
    code_end: CodeEnd,
) -> Iterator[_Change]:
    """What differs between two pairs. A plain CHECK may skip lines, and what it skips by design is no difference."""
    start, stop, end = before[1] + 1, after[1], code_end.line
    tied_to_next = after[0] < len(expected) and expected[after[0]].is_adjacent
    runs = _runs(expected, range(before[0] + 1, after[0]))
    if not runs:
        # A new basic block breaks no check, but belongs in the diff of a function that fails anyway.
        in_body = before[0] >= 0 and expected[before[0]].is_adjacent and code_end.is_loose
        lines = range(start, stop if tied_to_next else min(stop, end) if in_body else start)
        yield _Change(range(0), [index for index in lines if tied_to_next or not _NEVER_CHECKED.match(actual[index])])
        return
    starts: list[int | None] = []
    for run in runs:
        found = start if expected[run[0]].is_adjacent else nearest(texts[run[0]], actual, range(start, stop))
        starts.append(found)
        start = start if found is None else found + 1
    cursor = before[1] + 1
    for position, (run, found) in enumerate(zip(runs, starts, strict=True)):
        limit = next((later for later in starts[position + 1 :] if later is not None), stop)
        first = cursor if found is None else found
        if tied_to_next and run is runs[-1]:
            last = stop
        elif first <= end and expected[run[-1]].is_adjacent:
            last = min(limit, end)
        else:
            last = first if found is None else min(limit, first + len(run))
        cursor = max(cursor, last)
        yield _Change(
            run,
            [index for index in range(first, last) if actual[index] or (tied_to_next and first == index == last - 1)],
        )


def _runs(expected: Sequence[Template], positions: range) -> list[range]:
    """Each run but the first starts with a check that may skip lines."""
    starts = [position for position in positions if position == positions[0] or not expected[position].is_adjacent]
    return [range(*bounds) for bounds in pairwise([*starts, positions.stop])]


def _changed_rows(gone: Sequence[Template], come: Sequence[str], bindings: Bindings) -> list[Row]:
    values = bindings.values
    pairs = list(counterparts([line.spell(values) for line in gone], come))
    for old, new in pairs:
        # An instruction that changed along with all its users has no name yet.
        if any(slot.variable not in values for slot in gone[old].slots):
            for variable, name in names_for_variables(gone[old].spell(values), come[new]):
                if variable not in values and bindings.is_free(name, variable):
                    bindings.add({variable: name})
    texts = [line.spell(values) for line in gone]
    old_marks: dict[int, tuple[Span, ...]] = {}
    new_marks: dict[int, tuple[Span, ...]] = {}
    for old, new in pairs:
        old_marks[old], new_marks[new] = differences(texts[old], come[new])
    return [
        *(Row("expected", text, gone[n].line, old_marks.get(n, ())) for n, text in enumerate(texts)),
        *(Row("actual", text, None, new_marks.get(n, ())) for n, text in enumerate(come)),
    ]


def near_changes(rows: Sequence[Row]) -> list[Row]:
    """Empty if nothing differs."""
    changed = [index for index, row in enumerate(rows) if row.kind != "context"]
    near = {n for index in changed for n in range(max(index - _CONTEXT, 0), min(index + _CONTEXT + 1, len(rows)))}
    kept: list[Row] = []
    for index in sorted(near):
        if kept and index - 1 not in near:
            kept.append(rows[index - 1] if index - 2 in near else Row("gap"))
        kept.append(rows[index])
    return kept
