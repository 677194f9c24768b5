"""How alike two lines are, and where they differ. Both are judged by words, as a reader does."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from functools import lru_cache

from litcheck_harness.reports.diagnostic import Row, Span

_WILDCARD = r"\{\{.*?\}\}+"
_WORD = re.compile(rf"{_WILDCARD}|[%@!#]?\[\[.*?\]\]+|[%@!#-]?[\w.$]+|\S")
_LETTER = re.compile(r"[^\W\d]")
_WEIGHT_OF_A_NAME = 4
_ALIKE = 0.5
_LINES_AHEAD = 30
_MAX_WORDS = 600
"""Marking the words that differ takes quadratic time."""


def nearest(text: str, lines: Sequence[str], among: Sequence[int], within: bool = False) -> int | None:
    """The first of the lines most like the text, if any is much like it. `within` is as for `differences`."""
    words = {word: weight for word, weight in _words(text).items() if not _is_block(word)}
    size = sum(words.values())
    head, equals, _ = text.partition(" = ")

    def likeness(index: int) -> float:
        others = _words(lines[index])
        shared = sum(min(count, others[word]) for word, count in words.items() if word in others)
        # What else a line has hardly counts against a check that stands for only part of it.
        weight = 0.1 if within else 0.5
        share = shared / max((1 - weight) * size + weight * others.total(), _WEIGHT_OF_A_NAME)
        return share + bool(equals and lines[index].startswith(head + equals))

    best = max(among, key=likeness, default=None)
    return best if best is not None and likeness(best) >= _ALIKE else None


def _is_block(word: str) -> bool:
    return word.endswith(("}}", "]]"))


@lru_cache(maxsize=4 * _LINES_AHEAD)
def _words(line: str) -> Counter[str]:
    """Each with its weight. `Size: 0` is more like `Size: 16` than like `Count: 0`."""
    return Counter(
        {
            word: count * (_WEIGHT_OF_A_NAME if _LETTER.search(word) else 1)
            for word, count in Counter(_WORD.findall(line)).items()
        }
    )


def counterparts(before: Sequence[str], after: Sequence[str]) -> Iterator[tuple[int, int]]:
    """Which line became which, in order."""
    if len(before) == len(after) == 1:
        yield 0, 0
        return
    start = 0
    for position, text in enumerate(before):
        found = nearest(text, after, range(start, min(start + _LINES_AHEAD, len(after))))
        if found is None:
            continue
        if nearest(after[found], before, range(position, min(position + _LINES_AHEAD, len(before)))) == position:
            yield position, found
            start = found + 1


def marked_rows(expected: Sequence[Row], actual: Sequence[Row]) -> list[Row]:
    """A hunk of a diff, with the words marked that differ between each line and what it became."""
    gone, come = list(expected), list(actual)
    for old, new in counterparts([row.text for row in gone], [row.text for row in come]):
        old_marks, new_marks = differences(gone[old].text, come[new].text)
        gone[old] = gone[old]._replace(marks=old_marks)
        come[new] = come[new]._replace(marks=new_marks)
    return gone + come


def differences(
    before: str, after: str, within: bool = False, of_checks: bool = False
) -> tuple[tuple[Span, ...], tuple[Span, ...]]:
    """`within` is for a check that stands for only part of a line. A block fits any word of output."""

    def is_wild(word: str) -> bool:
        return not of_checks and _is_block(word)

    old, new = list(_WORD.finditer(before)), list(_WORD.finditer(after))
    if max(len(old), len(new)) > _MAX_WORDS:
        same = next((n for n, (a, b) in enumerate(zip(old, new, strict=False)) if a[0] != b[0]), len(old))
        return tuple(word.span() for word in old[same : same + 1]), tuple(word.span() for word in new[same : same + 1])
    if len(old) == len(new):
        unlike = [(a, b) for a, b in zip(old, new, strict=True) if a[0] != b[0] and not is_wild(a[0])]
        if len(unlike) <= 2:  # Such as swapped operands, which the longest match would show as one moved comma.
            return tuple(a.span() for a, _ in unlike), tuple(b.span() for _, b in unlike)
    gone: list[Span] = []
    come: list[Span] = []
    matcher = SequenceMatcher(None, [word[0] for word in old], [word[0] for word in new], autojunk=False)
    for action, start, end, new_start, new_end in matcher.get_opcodes():
        if action == "equal" or (end - start == 1 and is_wild(old[start][0])):
            continue
        if within and action == "insert" and start in (0, len(old)):
            continue
        gone += [(old[start].start(), old[end - 1].end())] if end > start else []
        come += [(new[new_start].start(), new[new_end - 1].end())] if new_end > new_start else []
    return tuple(gone), tuple(come)
