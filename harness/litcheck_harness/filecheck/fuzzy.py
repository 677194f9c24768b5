"""Guesses what a pattern that matched nothing was meant for, as LLVM guesses."""

from litcheck_harness.filecheck.source import as_bytes

_REACH = 4096
_MOST_WORK = 4096 * 2048
_WORST_SCORE = 50


def closest(example: bytes, text: bytes, start: int, end: int) -> int | None:
    """The place with the least edit distance from `example`; each line further on costs a hundredth of an edit."""
    stop = min(end, start + _REACH)
    size = len(example)
    if (stop - start) * size > _MOST_WORK:
        return None
    rows = _rows(example)
    best, best_score = start, float(_WORST_SCORE)
    line_start = start
    for number, line in enumerate(text[start : min(end, stop + size)].split(b"\n")):
        penalty = number / 100
        if number and line_start <= stop and size + penalty < best_score:
            best, best_score = line_start - 1, size + penalty
        column, columns = 0, min(len(line), stop - line_start)
        while column < columns and max(0, size - len(line) + column) + penalty < best_score:
            if line[column] in b" \t":
                column += 1
                continue
            score = _distance(rows, size, line[column : column + size]) + penalty
            if score < best_score:
                best, best_score = line_start + column, score
            # A step to the right drops one byte and adds one, so it saves two edits at most.
            column += max(1, int(score - best_score) // 2)
        line_start += len(line) + 1
    return None if best == start else best


def edit_distance(one: str, other: str) -> int:
    return _distance(_rows(as_bytes(one)), len(as_bytes(one)), as_bytes(other))


def _rows(example: bytes) -> list[int]:
    """For each byte, where in `example` it occurs."""
    rows = [0] * 256
    for index, code in enumerate(example):
        rows[code] |= 1 << index
    return rows


def _distance(rows: list[int], size: int, text: bytes) -> int:
    """Levenshtein distance, a column of the table at a time (Myers, 1999)."""
    full = (1 << size) - 1
    rises, falls = full, 0
    for code in text:
        equal = rows[code]
        diagonal = (((equal & rises) + rises) ^ rises) | equal | falls
        across = (falls | (full ^ (diagonal | rises))) << 1 | 1
        rises = ((rises & diagonal) << 1 | (full ^ (diagonal | across))) & full
        falls = across & diagonal & full
    return len(text) + rises.bit_count() - falls.bit_count()
