"""Checks that look at the wrong part of the output: a match in another function, and a -NOT with nothing to guard."""

import re
from collections.abc import Iterator, Sequence

from litcheck_harness.audit.matching import Hit
from litcheck_harness.audit.outputs import CheckedOutput
from litcheck_harness.audit.results import Finding, Weakness
from litcheck_harness.reading.functions import FunctionLines, Outline

_DIAGNOSTIC = re.compile(r"\d+\.\s|.*?\b(?:error|ERROR|warning|remark):")
"""Under `2>&1`, such a line may land in the middle of any function."""


def misplaced_checks(output: CheckedOutput, hits: Sequence[Hit], source: Outline) -> Iterator[Finding]:
    """`source` is the file that the checks are written in."""
    reported: set[tuple[str, str]] = set()
    for hit, homes in _homes(output, hits, source):
        home = homes[0]
        if home not in output.functions.names:
            continue  # It was inlined or deleted, and its code may be anywhere.
        if hit.forbids:
            own = (function for name in homes for function in output.functions.by_name.get(name, ()))
            if not any(_overlap(hit.lines, function.lines) for function in own):
                message = f"this -NOT is written for '{home}', but {output.label} searches none of that function"
                yield output.finding(Weakness.IDLE_NOT, hit.check_line, message, home)
            continue
        found = output.functions.at(hit.lines[-1])
        if found is None or _DIAGNOSTIC.match(output.lines[hit.lines[-1]]):
            continue
        # A function that the compiler made, by outlining for instance, has no place of its own for checks.
        if found.name not in homes and found.name in source.names and (home, found.name) not in reported:
            reported.add((home, found.name))
            message = f"this check is written for '{home}', but under {output.label} it matches in '{found.name}'"
            yield output.finding(Weakness.STRAY_MATCH, hit.check_line, message, home)


def _homes(output: CheckedOutput, hits: Sequence[Hit], source: Outline) -> Iterator[tuple[Hit, tuple[str, ...]]]:
    """With each hit, the functions that its check may be written for, the likeliest first."""
    named: FunctionLines | None = None
    named_near: FunctionLines | None = None
    for hit in sorted(hits, key=lambda hit: hit.check_line):
        if not hit.check_line:
            continue
        inside = source.at(hit.check_line - 1)
        before, after = source.around(hit.check_line - 1)
        found = None if hit.forbids else output.functions.at(hit.lines[0])
        if found and _names(hit, found, output.lines):
            named, named_near = found, inside or after
        elif named and (named_near is (inside or after) or (named_near is before and not inside)):
            # Between two functions, checks may follow the one or precede the other.
            beside = () if inside else (before, after if named_near is before else None)
            yield hit, (named.name, *(function.name for function in beside if function))
        elif inside:
            yield hit, (inside.name,)
        elif before and after:
            yield hit, (after.name, before.name)


def _names(hit: Hit, function: FunctionLines, lines: Sequence[str]) -> bool:
    """Whether the check says that the ones after it are about this function."""
    if hit.lines[0] < function.body.start:
        return True
    mention = rf"[@' ]{re.escape(function.name)}\b"
    return function.language.names_function_in_body and re.search(mention, lines[hit.lines[0]]) is not None


def _overlap(first: range, second: range) -> bool:
    return max(first.start, second.start) < min(first.stop, second.stop)
