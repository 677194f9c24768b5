"""Turns what each FileCheck command wishes into edits of the test's lines.

Commands that read one check may wish different things of it. Each then gets a copy, under prefixes that the test has:

    ALL: srai a0, a0, 56    ->    BASE: srai a0, a0, 56
                                  ZBB: sext.b a0, a0
"""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from litcheck_harness.mending.checks import HandCheck
from litcheck_harness.mending.results import LineEdit, Obstacle
from litcheck_harness.mending.wishes import NewCheck, Wishes

_COMMENT_LEADER = re.compile(rb"[^\w\s]*[ \t]*$")
_UNSHARED = "the RUN lines that share this check now differ, and have no prefixes that tell them apart"


class Wisher(NamedTuple):
    """One FileCheck command."""

    prefixes: Sequence[str]
    wishes: Sequence[Wishes]


def edits_for(wishers: Sequence[Wisher]) -> list[LineEdit] | Obstacle:
    users: dict[str, set[int]] = defaultdict(set)
    checks: dict[int, HandCheck] = {}
    changed: dict[int, dict[int, tuple[NewCheck, ...]]] = defaultdict(dict)
    added: dict[tuple[int, bool], dict[int, tuple[NewCheck, ...]]] = defaultdict(dict)
    for number, wisher in enumerate(wishers):
        for prefix in wisher.prefixes:
            users[prefix].add(number)
        for wishes in wisher.wishes:
            for check, new in wishes.changed.items():
                checks[check.line] = check
                changed[check.line][number] = (new,) if new else ()
            for (check, is_after), new_checks in wishes.added.items():
                checks[check.line] = check
                added[check.line, is_after][number] = tuple(new_checks)
    edits = []
    for line, check in sorted(checks.items()):
        layout = check.layout
        as_it_is = (NewCheck(layout.suffix, layout.pattern, layout.padding),)
        own = {number: changed[line].get(number, as_it_is) for number in sorted(users[check.directive.prefix])}
        before, middle, after = (_lines(check, each, users) for each in (added[line, False], own, added[line, True]))
        if before is None or middle is None or after is None:
            return Obstacle(line, _UNSHARED)
        if layout.follows_code and not middle:
            return Obstacle(line, "this check would have to go, and shares its line with code")
        if middle:
            middle[0] = layout.leader + middle[0].removeprefix(_leader_of(check)) + layout.rest
        edits += _narrowed(line - 1, check.written, before, middle, after)
    return edits


def _narrowed(at: int, written: bytes, before: list[bytes], middle: list[bytes], after: list[bytes]) -> list[LineEdit]:
    if middle != [written]:
        return [LineEdit(at, 1, (*before, *middle, *after))]
    return [LineEdit(start, 0, tuple(lines)) for start, lines in ((at, before), (at + 1, after)) if lines]


def _lines(
    model: HandCheck, wished: Mapping[int, tuple[NewCheck, ...]], users: Mapping[str, set[int]]
) -> list[bytes] | None:
    """For all the commands, each of which reads only what it wished for. None if the prefixes do not allow that."""
    parties: dict[tuple[NewCheck, ...], set[int]] = {}
    for number, new_checks in wished.items():
        alike = next((known for known in parties if _texts(known) == _texts(new_checks)), new_checks)
        parties.setdefault(alike, set()).add(number)
    lines = []
    for new_checks, party in parties.items():
        prefixes = prefixes_of(party, users, model.directive.prefix) if new_checks else []
        if prefixes is None:
            return None
        for prefix in prefixes:
            for suffix, pattern, padding in new_checks:
                lines.append(_leader_of(model) + prefix.encode() + suffix + padding + pattern)
    return lines


def _texts(new_checks: Sequence[NewCheck]) -> list[tuple[bytes, bytes]]:
    return [(new.suffix, new.pattern) for new in new_checks]


def prefixes_of(party: set[int], users: Mapping[str, set[int]], preferred: str) -> list[str] | None:
    """Prefixes that reach each command of the party once, and no other command."""
    chosen, left = [], set(party)
    for prefix in sorted(users, key=lambda prefix: (-len(users[prefix]), prefix != preferred)):
        if users[prefix] <= left:
            chosen.append(prefix)
            left -= users[prefix]
    return None if left else chosen


def _leader_of(check: HandCheck) -> bytes:
    """What starts a new line of checks next to this one."""
    leader = check.layout.leader
    if not check.layout.follows_code:
        return leader
    comment = _COMMENT_LEADER.search(leader)
    return leader[: len(leader) - len(leader.lstrip())] + (comment[0] if comment else b"")
