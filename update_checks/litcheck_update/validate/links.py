"""Two old checks may be tied by a name. If only one of them stays, each line is still checked, and the tie is not.

old checks                            new checks that lose the tie
call void @g() #0                     call void @g() #[[ATTR0:[0-9]+]]
attributes #0 = { cold }              attributes #0 = { cold }

@[[S:.*]] = constant c"yes"           @[[S:.*]] = constant c"yes"
ret ptr @[[S]]                        ret ptr @.str
"""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator

from litcheck_harness.filecheck import Event
from litcheck_update.running.matching import CheckTrace

_NUMBERED_NAME = re.compile(rb"[#!@]\d+\b")


def numbered_names(events: Iterable[Event]) -> set[bytes]:
    """Those of attributes, metadata and globals that the checks spell out."""
    return {name for event in events for piece in event.pattern.pieces[::2] for name in _NUMBERED_NAME.findall(piece)}


def definitions_used_by(event: Event, trace: CheckTrace) -> Iterator[tuple[bytes, int, int]]:
    """Each variable that the check takes from an earlier one, and the range of the output that it holds."""
    for name, _ in event.values:
        ranges = trace.captures.get(name, [])
        earlier = bisect_right(ranges, event.start, key=lambda span: span[1])
        if earlier:
            yield name, *ranges[earlier - 1]


def as_regex(value: bytes) -> bytes:
    return re.sub(rb"[][(){}.*+?|^$\\]", rb"\\\g<0>", value)


def is_pinned(name: bytes, value: bytes, definition: Event) -> bool:
    """Whether the variable can hold nothing else, as in `[[S:\\.str]]`."""
    return b"[[%s:%s]]" % (name, as_regex(value)) in definition.pattern.pieces[1::2]
