"""Lines of styled text. Each way of showing it chooses only the colours."""

import os
from collections.abc import Iterable, Iterator, Sequence
from typing import Literal

from litcheck_harness.printable import one_line
from litcheck_harness.reports.diagnostic import MAX_COLUMNS, Row

Style = Literal["plain", "headline", "faint", "expected", "actual", "expected-mark", "actual-mark", "command", "passed"]
Line = list[tuple[Style, str]]

_SIGNS = {"expected": "-", "actual": "+"}


def row_lines(rows: Sequence[Row]) -> Iterator[Line]:
    width = max((len(str(row.number)) for row in rows if row.number), default=0)
    for row in rows:
        if row.kind in ("note", "gap"):
            yield [("faint", f"  {one_line(row.text)}" if row.text else f"  {'':{width}}   ...")]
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
    relative = os.path.relpath(path)
    return path if relative.startswith(os.pardir + os.sep) else relative


def _marked(row: Row) -> Line:
    base: Style = "expected" if row.kind == "expected" else "actual" if row.kind == "actual" else "plain"
    mark: Style = "expected-mark" if row.kind == "expected" else "actual-mark"
    # A line too long to show whole is shown from shortly before its first difference.
    first = row.marks[0][0] if row.marks else 0
    done = first - MAX_COLUMNS // 10 if len(row.text) > MAX_COLUMNS and first > MAX_COLUMNS // 2 else 0
    text = row.text[: done + MAX_COLUMNS]
    parts: Line = [(base, f"{_SIGNS.get(row.kind, ' ')} {'... ' if done else ''}")]
    for start, end in row.marks:
        parts += [(base, text[done:start]), (mark, text[start:end])]
        done = end
    parts += [(base, text[done:]), ("faint", " ..." if text != row.text else "")]
    return [(style, one_line(part)) for style, part in parts if part]
