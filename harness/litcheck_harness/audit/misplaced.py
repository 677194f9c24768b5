"""Checks that look at the wrong part of the output: a match in another function, and a -NOT with nothing to guard."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from litcheck_harness.audit.matching import Hit
from litcheck_harness.audit.outputs import CheckedOutput
from litcheck_harness.audit.results import Finding, Weakness
from litcheck_harness.filecheck import DirectiveKind
from litcheck_harness.reading.functions import FunctionLines, Outline

_DIAGNOSTIC = re.compile(r"\d+\.\s|.*?\b(?:error|ERROR|warning|remark):")
"""Under `2>&1`, such a line may land in the middle of any function."""


class _Placed(NamedTuple):
    hit: Hit
    homes: tuple[str, ...]
    """The functions that its check may be written for, the likeliest first."""
    is_inside: bool
    """Whether the check stands within the first of them."""


def misplaced_checks(output: CheckedOutput, hits: Sequence[Hit], source: Outline) -> Iterator[Finding]:
    """`source` is the file that the checks are written in."""
    reported: set[tuple[str, str]] = set()
    for hit, homes, is_inside in _placed(output, hits, source):
        home = homes[0]
        if home not in output.functions.names:
            continue  # It was inlined or deleted, and its code may be anywhere.
        if hit.forbids:
            own = (function for name in homes for function in output.functions.by_name.get(name, ()))
            if not any(_touch(hit.lines, function.lines) for function in own):
                message = f"this -NOT is written for '{home}', but {output.label} searches none of that function"
                # Where it searches no function, it may be meant for declarations or attributes.
                is_sure = is_inside and any(map(output.functions.at, (hit.lines[0], hit.lines[-1])))
                yield output.finding(Weakness.IDLE_NOT, hit.check_line, message, home, is_sure)
            continue
        found, matched = output.functions.at(hit.lines[-1]), output.lines[hit.lines[-1]]
        if found is None or hit.kind is DirectiveKind.LABEL or _DIAGNOSTIC.match(matched):
            continue
        is_code = hit.lines[-1] in found.body and bool(found.language.instruction(matched).strip())
        if not is_code and any(name in matched for name in homes):
            continue  # A directive such as `.globl` comes before the function that it names.
        # A function that the compiler made, by outlining for instance, has no place of its own for checks.
        if found.name not in homes and found.name in source.names and (home, found.name) not in reported:
            reported.add((home, found.name))
            message = f"this check is written for '{home}', but under {output.label} it matches in '{found.name}'"
            yield output.finding(Weakness.STRAY_MATCH, hit.check_line, message, home, is_code or is_inside)


def _placed(output: CheckedOutput, hits: Sequence[Hit], source: Outline) -> Iterator[_Placed]:
    named: FunctionLines | None = None
    named_near: FunctionLines | None = None
    for hit in sorted(hits, key=lambda hit: hit.check_line):
        if not hit.check_line:
            continue
        before, after = source.around(hit.check_line - 1)
        inside = before if before and hit.check_line <= before.body.stop else None
        found = None if hit.forbids else output.functions.at(hit.lines[0])
        if found and _names(hit, found, output.lines):
            named, named_near = found, inside or after
        elif not (found or hit.forbids or inside):
            named = None  # The checks have gone on to what lies outside functions.
        elif named and named_near is inside is not None:
            yield _Placed(hit, (named.name, inside.name), named.name == inside.name)
        elif named and not inside and named_near in (before, after):
            # Between two functions, checks may follow the one or precede the other.
            beside = (before, after if named_near is before else None)
            yield _Placed(hit, (named.name, *(function.name for function in beside if function)), False)
        elif inside:
            yield _Placed(hit, (inside.name,), True)
        elif before and after:
            yield _Placed(hit, (after.name, before.name), False)


def _names(hit: Hit, function: FunctionLines, lines: Sequence[str]) -> bool:
    """Whether the check says that the ones after it are about this function."""
    if hit.lines[0] < function.body.start:
        return True
    mention = rf"[@' ]{re.escape(function.name)}\b"
    return function.language.names_function_in_body and re.search(mention, lines[hit.lines[0]]) is not None


def _touch(first: range, second: range) -> bool:
    return max(first.start, second.start) <= min(first.stop, second.stop)
