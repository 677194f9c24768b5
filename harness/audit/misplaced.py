"""Checks that look at the wrong part of the output: a match in another function, and a -NOT with nothing to guard."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from harness.audit.functions import Function, Functions
from harness.audit.matching import Hit
from harness.audit.outputs import CheckedOutput
from harness.audit.results import Finding, Kind


def misplaced_checks(output: CheckedOutput, hits: Sequence[Hit], source: Functions) -> Iterator[Finding]:
    """`source` is the file that the checks are written in."""
    reported: set[tuple[str, str]] = set()
    for hit, homes in _homes(output, hits, source):
        if not homes or not all(home in output.functions.names for home in homes):
            continue
        home = homes[0]
        if hit.forbids:
            own = (function for function in output.functions.all if function.name in homes)
            if not any(_overlap(hit.lines, function.lines) for function in own):
                message = f"this -NOT is written for '{home}', but {output.label} searches none of that function"
                yield output.finding(Kind.IDLE_NOT, hit.check_line, message, home)
            continue
        found = output.functions.at(hit.lines[-1])
        # A function that the compiler made, by outlining for instance, has no place of its own for checks.
        if found and found.name not in homes and found.name in source.names and (home, found.name) not in reported:
            reported.add((home, found.name))
            message = f"this check is written for '{home}', but under {output.label} it matches in '{found.name}'"
            yield output.finding(Kind.STRAY_MATCH, hit.check_line, message, home)


def _homes(output: CheckedOutput, hits: Sequence[Hit], source: Functions) -> Iterator[tuple[Hit, tuple[str, ...]]]:
    """With each hit, the functions that its check may be written for; none if there is no telling."""
    named: Function | None = None
    named_near: Function | None = None
    for hit in sorted(hits, key=lambda hit: hit.check_line):
        if not hit.check_line:
            continue
        inside = source.at(hit.check_line - 1)
        before, after = source.around(hit.check_line - 1)
        found = None if hit.forbids else output.functions.at(hit.lines[0])
        if found and _names(hit, found, output.lines):
            named, named_near = found, inside or after
        elif named and (named_near is (inside or after) or (named_near is before and not inside)):
            yield hit, (named.name, *((after.name,) if after and not inside and named_near is before else ()))
        elif inside:
            yield hit, (inside.name,)
        elif before and after:
            yield hit, (after.name, before.name)


def _names(hit: Hit, function: Function, lines: Sequence[str]) -> bool:
    """Whether the check says that the ones after it are about this function."""
    return hit.lines[0] < function.body.start or function.name in lines[hit.lines[0]].partition("(")[0]


def _overlap(first: range, second: range) -> bool:
    return max(first.start, second.start) < min(first.stop, second.stop)


def pinned_nots(output: CheckedOutput, hits: Sequence[Hit]) -> Iterator[Finding]:
    """A -NOT over an empty range is still a guard if something could come to stand there. Before a -NEXT it cannot."""
    written = sorted((hit for hit in hits if hit.check_line), key=lambda hit: hit.check_line)
    is_pinned = False
    for following, hit in pairwise(reversed(written)):
        is_pinned = is_pinned if following.forbids else following.is_next_line
        if hit.forbids and hit.is_blank and is_pinned:
            function = output.functions.at(hit.lines.start)
            message = f"this -NOT searches an empty range under {output.label}: the next check must match the next line"
            yield output.finding(Kind.IDLE_NOT, hit.check_line, message, function.name if function else None)
