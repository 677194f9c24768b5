"""Sets a change's diff out, with the words that differ marked."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from litcheck_harness.printable import one_line
from litcheck_harness.reports.diagnostic import Row, Span
from litcheck_harness.reports.explain.likeness import counterparts, differences
from litcheck_harness.reports.layout import Line, Style, row_lines
from litcheck_update.review.results import Change


def signed(number: int) -> str:
    return f"{number:+,}" if number else "0"


def tone_of(growth: int) -> Style:
    if growth > 0:
        return "expected"
    return "passed" if growth else "faint"


def size_of(change: Change) -> str:
    return f"{change.before:,} to {change.after:,} instructions" if change.growth else ""


def change_lines(change: Change) -> Iterator[Line]:
    targets = f"[{', '.join(change.targets)}] " if change.targets else ""
    size = f"  {signed(change.growth)} ({size_of(change)})" if change.growth else ""
    place = one_line(f"{change.test}:{change.line}: ")
    yield [("faint", place), ("headline", one_line(targets + change.title)), ("plain", size)]
    yield from diff_lines(change.diff)


def diff_lines(diff: Sequence[str]) -> Iterator[Line]:
    rows: list[Row] = []
    for is_changed, run in groupby(diff, key=lambda line: line.startswith(("-", "+"))):
        lines = list(run)
        if is_changed:
            rows += _marked(*([line[1:] for line in lines if line[0] == sign] for sign in "-+"))
        else:
            rows += (Row("note" if line.startswith("@") else "context", line[1:]) for line in lines)
    return row_lines(rows)


def _marked(gone: Sequence[str], come: Sequence[str]) -> Iterator[Row]:
    old_marks: dict[int, tuple[Span, ...]] = {}
    new_marks: dict[int, tuple[Span, ...]] = {}
    for old, new in counterparts(gone, come):
        old_marks[old], new_marks[new] = differences(gone[old], come[new], of_checks=True)
    yield from (Row("expected", text, None, old_marks.get(at, ())) for at, text in enumerate(gone))
    yield from (Row("actual", text, None, new_marks.get(at, ())) for at, text in enumerate(come))


def underlined(lines: Iterable[Line]) -> Iterator[Line]:
    """For where there is no colour to mark a word with."""
    for line in lines:
        yield line
        if any(style == "actual-mark" or style == "expected-mark" for style, _ in line):
            yield [("plain", ("^" if style.endswith("-mark") else " ") * len(text)) for style, text in line]
