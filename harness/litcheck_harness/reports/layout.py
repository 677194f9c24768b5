"""Lines of styled text. Each way of showing it chooses only the colours."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Literal

from litcheck_harness.printable import one_line
from litcheck_harness.reports.diagnostic import MAX_COLUMNS, Row
from litcheck_harness.system.paths import relative_path

Style = Literal["plain", "headline", "faint", "expected", "actual", "expected-mark", "actual-mark", "command", "passed"]
Line = list[tuple[Style, str]]

_LOOKS: dict[str, tuple[str, Style, Style]] = {
    "expected": ("-", "expected", "expected-mark"),
    "actual": ("+", "actual", "actual-mark"),
}
"""For a kind of row: its sign, its style, and that of the words that differ."""


def row_lines(rows: Sequence[Row]) -> Iterator[Line]:
    width = max((len(str(row.number)) for row in rows if row.number), default=0)
    for row in rows:
        if row.kind == "gap" or (row.kind == "note" and not row.text):
            yield [("faint", f"  {'':{width}}   ...")]
        elif row.kind == "note":
            yield [("faint", f"  {one_line(row.text)}")]
        else:
            yield [("faint", f"  {row.number or '':>{width}} "), *_marked(row)]


def plain(lines: Iterable[Line], indent: str = "") -> str:
    return "".join(f"{indent}{''.join(text for _, text in line)}".rstrip() + "\n" for line in lines)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def cut(text: str, width: int) -> str:
    return text if len(text) <= width else f"{text[: width - 3]}..."


def short_path(path: str) -> str:
    """Relative if it is below the current folder."""
    relative = relative_path(path)
    return path if relative.startswith("../") else relative


def _marked(row: Row) -> Line:
    sign, style, mark_style = _LOOKS.get(row.kind, (" ", "plain", "actual-mark"))
    # A line too long to show whole is shown from shortly before its first difference.
    done = 0
    if len(row.text) > MAX_COLUMNS and row.marks and row.marks[0][0] > MAX_COLUMNS // 2:
        done = row.marks[0][0] - MAX_COLUMNS // 10
    text = row.text[: done + MAX_COLUMNS]
    parts: Line = [(style, f"{sign} ... " if done else f"{sign} ")]
    for start, end in row.marks:
        parts += [(style, text[done:start]), (mark_style, text[start:end])]
        done = end
    parts.append((style, text[done:]))
    if text != row.text:
        parts.append(("faint", " ..."))
    return [(its_style, one_line(part)) for its_style, part in parts if part]
