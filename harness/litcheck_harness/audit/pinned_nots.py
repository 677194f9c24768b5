"""A -NOT over an empty range is still a guard if something could come to stand there. Before a -NEXT, no line can."""

import re
from collections.abc import Iterator, Sequence
from functools import cache, partial
from itertools import pairwise

from litcheck_harness.audit.matching import Hit
from litcheck_harness.audit.outputs import CheckedOutput
from litcheck_harness.audit.results import Finding, Weakness

_FIRST_WORD = re.compile(r"(?P<result>\S+ = )|[A-Za-z][\w.]*")
_TRAILING_WORDS = ("align", "offset", "glc", "slc", "dlc", "clamp", "implicit")
_UP_TO_OPCODE = re.compile(r"\s*(?:\S+ = )?(?:\w*tail )?\S*")


def pinned_nots(output: CheckedOutput, hits: Sequence[Hit]) -> Iterator[Finding]:
    written = sorted((hit for hit in hits if hit.check_line), key=lambda hit: hit.check_line)
    forbids_a_line = cache(partial(_forbids_a_line, output=output))
    is_pinned = False
    for following, hit in pairwise(reversed(written)):
        is_pinned = is_pinned if following.forbids else following.is_next_line
        if hit.forbids and hit.is_blank and is_pinned and forbids_a_line(hit.pattern):
            function = output.functions.at(hit.lines.start)
            message = f"this -NOT searches an empty range under {output.label}: the next check must match the next line"
            name = function.name if function else None
            yield output.finding(Weakness.IDLE_NOT, hit.check_line, message, name, is_sure=False)


def _forbids_a_line(pattern: bytes, output: CheckedOutput) -> bool:
    """As opposed to something like `!tbaa`, which could still be added to the end of the line before."""
    start = _FIRST_WORD.match(pattern.decode(errors="replace").removeprefix("{{.*}}").lstrip())
    if start is None or start["result"]:
        return start is not None
    tails = (_UP_TO_OPCODE.sub("", line, count=1) for line in output.lines if start[0] in line)
    word = re.compile(rf"\b{re.escape(start[0])}")
    return start[0] not in _TRAILING_WORDS and not any(map(word.search, tails))
