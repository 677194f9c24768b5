"""Takes the checks of some prefixes out of a test, or carries them into it. No other line changes either way."""

import re
from collections.abc import Collection, Iterator, Sequence
from itertools import groupby

from litcheck_harness.causes.diff import file_hunks
from litcheck_harness.reading.checks import CheckReader
from litcheck_update.testfile.trailer import listed_prefix, trailer_start

_SEPARATOR = re.compile(r"\s*(?:;+|#|//)\.?\s*")


def lines_of(prefixes: Collection[str], lines: Sequence[str], reader: CheckReader) -> set[int]:
    """Their checks, from 0, with the separators and the trailer's heading that only these need."""
    checks = [reader.read(line) for line in lines]
    own = {at for at, check in enumerate(checks) if check and check.prefix in prefixes}
    separators = {at for at, line in enumerate(lines) if _SEPARATOR.fullmatch(line)}
    for is_checks, stretch in groupby(range(len(lines)), key=lambda at: bool(checks[at]) or at in separators):
        if is_checks:
            own.update(_spare_separators(list(stretch), own, separators))
    heading = trailer_start(lines)
    entries = [at for at in range(heading, len(lines)) if listed_prefix(lines[at])]
    return own | {heading} if entries and own.issuperset(entries) else own


def _spare_separators(stretch: Sequence[int], own: set[int], separators: set[int]) -> list[int]:
    """A generator puts one after each block, or between two, or around each."""
    blocks = [list(block) for is_own, block in groupby(stretch, key=own.__contains__) if is_own]
    if blocks and all(at in own or at in separators for at in stretch):
        return list(stretch[max(blocks[0][0] - stretch[0] - 1, 0) : blocks[-1][-1] - stretch[0] + 2])
    spare = []
    for before, after in ((block[0] - 1, block[-1] + 1) for block in blocks):
        if after in separators:
            spare.append(after)
        elif after > stretch[-1]:
            while before in own or before in spare:
                before -= 1
            spare += [before] if before in separators else []
    return spare


def without(lines: Sequence[str], dropped: Collection[int]) -> list[str]:
    return [line for at, line in enumerate(lines) if at not in dropped]


def grafted(stock: Sequence[str], donor: Sequence[str], taken: Collection[int]) -> list[str]:
    """`stock`, with those lines of `donor` in the places that they have there. The two may differ in other lines."""
    rest = without(donor, taken)
    if rest == list(stock):
        return list(donor)
    places = dict(_places(rest, stock))
    added: dict[int, list[str]] = {}
    passed = 0
    for at, line in enumerate(donor):
        if at in taken:
            added.setdefault(places[passed], []).append(line)
        else:
            passed += 1
    return [line for at in range(len(stock) + 1) for line in (*added.get(at, ()), *stock[at : at + 1])]


def _places(lines: Sequence[str], others: Sequence[str]) -> Iterator[tuple[int, int]]:
    """For each gap between lines, the gap between the others that answers to it."""
    ours, theirs = (["".join(line.split()) for line in side] for side in (lines, others))
    done = shift = 0
    for gone, come in file_hunks(ours, theirs):
        yield from ((at, at + shift) for at in range(done, gone.start + 1))
        yield from ((at, come.stop) for at in range(gone.start + 1, gone.stop))
        done, shift = gone.stop, come.stop - gone.stop
    yield from ((at, at + shift) for at in range(done, len(ours) + 1))
