"""A -NOT over an empty range is still a guard if something could come to stand there. Before a -NEXT, no line can."""

import re
from collections.abc import Iterator, Sequence
from functools import cache, partial

from litcheck_harness.audit.matching import CheckMatch
from litcheck_harness.audit.outputs import CheckedOutput
from litcheck_harness.audit.results import AuditRule
from litcheck_harness.reports.diagnostic import Diagnostic

_FIRST_WORD = re.compile(r"(?P<result>\S+ = )|[A-Za-z][\w.]*")
_TRAILING_WORDS = ("align", "offset", "glc", "slc", "dlc", "clamp", "implicit")
_UP_TO_OPCODE = re.compile(r"\s*(?:\S+ = )?(?:\w*tail )?\S*")


def nots_over_empty_ranges(output: CheckedOutput, matches: Sequence[CheckMatch]) -> Iterator[Diagnostic]:
    written = [match for match in matches if match.check_line]
    written.sort(key=lambda match: match.check_line)
    forbids_a_line = cache(partial(_forbids_a_line, output=output))
    precedes_next = False
    for match in reversed(written):
        if not match.forbids:
            precedes_next = match.is_next_line
        elif precedes_next and not match.text.strip() and forbids_a_line(match.pattern):
            function = output.functions.at(match.lines.start)
            message = f"this -NOT searches an empty range under {output.label}: the next check must match the next line"
            name = function.name if function else None
            yield output.finding(AuditRule.IDLE_NOT, match.check_line, message, name, "note")


def _forbids_a_line(pattern: bytes, output: CheckedOutput) -> bool:
    """As opposed to something like `!tbaa`, which could still be added to the end of the line before."""
    start = _FIRST_WORD.match(pattern.decode(errors="replace").removeprefix("{{.*}}").lstrip())
    if start is None:
        return False
    if start["result"]:
        return True
    if start[0] in _TRAILING_WORDS:
        return False
    word = re.compile(rf"\b{re.escape(start[0])}")
    operands = (_UP_TO_OPCODE.sub("", line, count=1) for line in output.lines if start[0] in line)
    return not any(map(word.search, operands))
