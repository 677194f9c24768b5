"""The engine for flat patterns that also have alternatives, or use a variable on the line that defines it.

It follows every way through the pattern, of which a real line leaves very few. Where there are many, it gives up.
"""

from collections.abc import Sequence
from typing import NamedTuple, TypeAlias

from litcheck_harness.filecheck.regex.flat import FROM_LINE_START, TO_LINE_END, TooManyTries
from litcheck_harness.filecheck.regex.fork import Fork
from litcheck_harness.filecheck.regex.lines import first_line_with
from litcheck_harness.filecheck.regex.nodes import ANY_IN_LINE, ByteRun, member_finder, run_matcher

_PATIENCE = 200
_NEWLINE = 10


class Echo(NamedTuple):
    """The text from `before` bytes short of the end of literal `first`, to `after` bytes into literal `last`."""

    first: int
    before: int
    last: int
    after: int


Gap: TypeAlias = ByteRun | Fork | Echo


def search(
    literals: Sequence[bytes], gaps: Sequence[Gap], traits: int, text: bytes, exact: bytes, start: int, end: int
) -> Sequence[int] | None:
    """As `flat.search`. `exact` is `text` in its own case, which echoes compare even where case is ignored."""
    head, scan, tries = literals[0], start, _PATIENCE
    openings = None if head or traits & FROM_LINE_START else _openings(literals, gaps)
    while scan <= end:
        if traits & FROM_LINE_START:
            first = scan if scan == start else text.find(b"\n", scan - 1, end) + 1 or -1
        elif openings:
            first = found.start() if (found := member_finder(openings)(text, scan, end)) else -1
        else:
            first = text.find(head, scan, end)
        if first < 0:
            break
        if text.startswith(head, first, end):
            places, tries = _longest(literals, gaps, bool(traits & TO_LINE_END), text, exact, first, end, tries)
            if places:
                return places
        if (tries := tries - 2) < 0:
            raise TooManyTries
        scan = first + 1
        if not any(_NEWLINE in gap.members for gap in gaps if not isinstance(gap, Echo)):
            scan = first_line_with(literals, text, scan, end)
            if scan < 0:
                break
    return None


def _openings(literals: Sequence[bytes], gaps: Sequence[Gap]) -> bytes | None:
    """The bytes that a match can begin with, where the first literal is empty. None stands for any."""
    openings = b""
    for gap, literal in zip(gaps, literals[1:], strict=True):
        if isinstance(gap, Echo) or (isinstance(gap, Fork) and gap.hides_starts):
            raise TooManyTries
        openings += gap.openings if isinstance(gap, Fork) else gap.members
        if gap.least:
            return openings
        if literal:
            return openings + literal[:1]
    return None


def _longest(
    literals: Sequence[bytes],
    gaps: Sequence[Gap],
    to_line_end: bool,
    text: bytes,
    exact: bytes,
    first: int,
    end: int,
    tries: int,
) -> tuple[tuple[int, ...] | None, int]:
    """Of the longest matches at `first`, the one whose earlier gaps are longest. Also returns the tries left."""
    ways: list[tuple[int, ...]] = [(first,)]
    size, has_echo = len(literals[0]), False
    for index, gap in enumerate(gaps, 1):
        literal, further = literals[index], []
        for way in ways:
            at = way[-1] + size
            if isinstance(gap, ByteRun):
                members, least, most = gap
                if members is not ANY_IN_LINE:
                    reach = run_matcher(members)(text, at, end).end()
                elif (reach := text.find(b"\n", at, end)) < 0:
                    reach = end
                limit = min(min(reach, at + most) + len(literal), end)
                while limit >= 0 and (found := text.rfind(literal, at + least, limit)) >= 0:
                    further.append((*way, found))
                    if (not literal and index == len(gaps)) or len(further) > tries:
                        break
                    limit = found + len(literal) - 1
            elif isinstance(gap, Fork):
                for found in gap.ends(text, at, end):
                    if text.startswith(literal, found, end):
                        further.append((*way, found))
            else:
                has_echo = True
                value = exact[way[gap.first] + len(literals[gap.first]) - gap.before : way[gap.last] + gap.after]
                if exact.startswith(value, at, end) and text.startswith(literal, at + len(value), end):
                    further.append((*way, at + len(value)))
        if not further:
            return None, tries
        if (tries := tries + 1 - len(further)) <= 0:
            raise TooManyTries
        ways, size = further, len(literal)
    if to_line_end:
        ways = [way for way in ways if way[-1] + size == end or text[way[-1] + size] == _NEWLINE]
    if len(ways) < 2:
        return ways[0] if ways else None, tries
    last = max(way[-1] for way in ways)
    longest = [way for way in ways if way[-1] == last]
    if has_echo and len(longest) > 1:
        raise TooManyTries  # LLVM then prefers the first alternative to the longest.
    return longest[0], tries
