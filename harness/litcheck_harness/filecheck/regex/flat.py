"""The engine for nearly every real pattern: literals with a run of one class of bytes between each two.

Such a pattern needs no compiling. If two divisions of the text both match, so does the one that takes the later of
each pair of boundaries; so the greedy match is also POSIX's longest, and a place that failed for a literal never
needs a second try.
"""

from collections.abc import Sequence

from litcheck_harness.filecheck.regex.lines import first_line_with
from litcheck_harness.filecheck.regex.nodes import ANY_IN_LINE, UNBOUNDED, ByteRun, run_matcher

FROM_LINE_START, TO_LINE_END, BRANCHED = 1, 2, 4
"""The traits of a pattern: its anchors, and whether it needs the engine in `branched`."""
_PATIENCE = 200
_NEWLINE = 10


class TooManyTries(Exception):
    """The input is full of near misses, which the bitset engine gets through faster."""


def search(
    literals: Sequence[bytes],
    runs: Sequence[ByteRun],
    anchors: int,
    text: bytes,
    start: int,
    end: int,
) -> list[int] | None:
    """Where each literal of the leftmost longest match begins. There is one more than runs; none has a newline."""
    head = literals[0]
    if len(runs) == 1 and head and not anchors:
        # The commonest shape by far, `[[X:%.*]] = ...`, usually matches where its head first occurs.
        members, least, most = runs[0]
        first = text.find(head, start, end)
        if first < 0:
            return None
        if members is ANY_IN_LINE and most == UNBOUNDED:
            reach = text.find(b"\n", first, end)
            found = text.rfind(literals[1], first + len(head) + least, end if reach < 0 else reach)
            if found >= 0:
                return [first, found]
    from_line_start, to_line_end = bool(anchors & FROM_LINE_START), bool(anchors & TO_LINE_END)
    scan, tries = start, _PATIENCE
    while True:
        if head or not runs:
            first = anchor = text.find(head, scan, end)
        else:
            anchor = text.find(literals[1], scan + runs[0].least, end)
            first = _run_start(runs[0], text, start, anchor)
            anchor -= runs[0].least
        if anchor < 0:
            return None
        if not from_line_start or first == start or text[first - 1] == _NEWLINE:
            places, tries = _place(literals, runs, to_line_end, text, first, end, tries)
            if places:
                return places
        tries -= 4
        if tries < 0 or (from_line_start and not head and runs and _NEWLINE in runs[0].members):
            raise TooManyTries
        scan = anchor + 1
        if not any(_NEWLINE in run.members for run in runs):
            scan = first_line_with(literals, text, scan, end)
            if scan < 0:
                return None


def _run_start(run: ByteRun, text: bytes, start: int, end: int) -> int:
    start = max(start, end - run.most)
    if run.members is ANY_IN_LINE:
        return max(start, text.rfind(b"\n", start, end) + 1)
    return start + len(text[start : max(start, end)].rstrip(run.members))


def _place(
    literals: Sequence[bytes], runs: Sequence[ByteRun], to_line_end: bool, text: bytes, first: int, end: int, tries: int
) -> tuple[list[int] | None, int]:
    """Puts each literal as far right as it can go, given the place of the first. Also returns the tries left."""
    last = len(runs)
    places = [end] * (last + 1)
    places[0] = first
    index = 0
    while True:
        after = places[index] + len(literals[index])
        if index < last:
            members, least, most = runs[index]
            if members is not ANY_IN_LINE:
                reach = run_matcher(members)(text, after, end).end()
            elif (reach := text.find(b"\n", after, end)) < 0:
                reach = end
            literal = literals[index + 1]
            limit = min(reach, after + most, places[index + 1]) + len(literal)
            found = text.rfind(literal, after + least, limit if limit < end else end) if limit >= 0 else -1
            if found >= 0:
                index += 1
                places[index] = found
                continue
        elif not to_line_end or after == end or text[after] == _NEWLINE:
            return places, tries
        tries -= 1
        if index == 0 or tries < 0:
            return None, tries
        places[index] -= 1
        index -= 1
