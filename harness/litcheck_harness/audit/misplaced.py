"""Checks that look at the wrong part of the output: a match in another function, and a -NOT with nothing to guard.

A check is written for the function that the last label near it names, or else for the one that it stands in or beside:

    define @f() {
    ; CHECK: add        for f
    }
    ; CHECK: mul        for g or for f, since checks may precede a function or follow it
    define @g() {
"""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from litcheck_harness.audit.matching import CheckMatch
from litcheck_harness.audit.outputs import CheckedOutput
from litcheck_harness.audit.results import AuditRule
from litcheck_harness.audit.sections import SectionedOutline
from litcheck_harness.filecheck import DirectiveKind
from litcheck_harness.reading.functions import FunctionLines
from litcheck_harness.reports.diagnostic import Diagnostic, Level

_DIAGNOSTIC = re.compile(r"\d+\.\s|.*?\b(?:error|ERROR|warning|remark):")
"""Under `2>&1`, such a line may land in the middle of any function."""


class _PlacedCheck(NamedTuple):
    match: CheckMatch
    functions: tuple[str, ...]
    """Those that it may be written for, the likeliest first."""
    is_inside: bool
    """Whether it stands within the first of them."""


def misplaced_checks(
    output: CheckedOutput, matches: Sequence[CheckMatch], source: SectionedOutline
) -> Iterator[Diagnostic]:
    """`source` is the file that the checks are written in."""
    reported: set[tuple[str, str]] = set()
    for check in _placed_checks(output, matches, source):
        meant = check.functions[0]
        if meant not in output.functions.names:
            continue  # It was inlined or deleted, and its code may be anywhere.
        if check.match.forbids:
            yield from _idle_not(check, output)
            continue
        other = _other_function_matched(check, output)
        # A function that the compiler made, by outlining for instance, has no place of its own for checks.
        if other and other.name in source.names and (meant, other.name) not in reported:
            reported.add((meant, other.name))
            message = f"this check is written for '{meant}', but under {output.label} it matches in '{other.name}'"
            is_sure = check.is_inside or _is_code(check.match.lines[-1], other, output)
            level: Level = "error" if is_sure else "note"
            yield output.finding(AuditRule.STRAY_MATCH, check.match.check_line, message, meant, level)


def _idle_not(check: _PlacedCheck, output: CheckedOutput) -> Iterator[Diagnostic]:
    searched = check.match.lines
    for name in check.functions:
        for function in output.functions.by_name.get(name, ()):
            if max(searched.start, function.lines.start) <= min(searched.stop, function.lines.stop):
                return
    meant = check.functions[0]
    message = f"this -NOT is written for '{meant}', but {output.label} searches none of that function"
    # Where it searches no function, it may be meant for declarations or attributes.
    searches_a_function = output.functions.at(searched[0]) or output.functions.at(searched[-1])
    level: Level = "warning" if check.is_inside and searches_a_function else "note"
    yield output.finding(AuditRule.IDLE_NOT, check.match.check_line, message, meant, level)


def _other_function_matched(check: _PlacedCheck, output: CheckedOutput) -> FunctionLines | None:
    line = check.match.lines[-1]
    function = output.functions.at(line)
    if function is None or function.name in check.functions or check.match.kind is DirectiveKind.LABEL:
        return None
    text = output.lines[line]
    if _DIAGNOSTIC.match(text):
        return None
    if not _is_code(line, function, output) and any(name in text for name in check.functions):
        return None  # A directive such as `.globl` comes before the function that it names.
    return function


def _is_code(line: int, function: FunctionLines, output: CheckedOutput) -> bool:
    return line in function.body and bool(function.language.instruction(output.lines[line]).strip())


def _placed_checks(
    output: CheckedOutput, matches: Sequence[CheckMatch], source: SectionedOutline
) -> Iterator[_PlacedCheck]:
    named: FunctionLines | None = None  # In the output: the function that the last label named.
    beside_label: FunctionLines | None = None  # In the test: the function that this label stands in or before.
    for match in sorted(matches, key=lambda match: match.check_line):
        if not match.check_line:
            continue
        before, after = source.around(match.check_line - 1)
        inside = before if before and match.check_line <= before.body.stop else None
        matched = None if match.forbids else output.functions.at(match.lines[0])
        if matched and _acts_as_label(match, matched, output.lines):
            named, beside_label = matched, inside or after
        elif not (matched or match.forbids or inside):
            named = None  # The checks have gone on to what lies outside functions.
        elif named and inside and beside_label is inside:
            yield _PlacedCheck(match, (named.name, inside.name), named.name == inside.name)
        elif named and not inside and beside_label in (before, after):
            names = [named.name]
            if before:
                names.append(before.name)
            if after and beside_label is before:
                names.append(after.name)
            yield _PlacedCheck(match, tuple(names), False)
        elif inside:
            yield _PlacedCheck(match, (inside.name,), True)
        elif before and after:
            yield _PlacedCheck(match, (after.name, before.name), False)


def _acts_as_label(match: CheckMatch, function: FunctionLines, lines: Sequence[str]) -> bool:
    """Whether the check says that the ones after it are about this function."""
    if match.lines[0] < function.body.start:
        return True
    mention = rf"[@' ]{re.escape(function.name)}\b"
    return function.language.names_function_in_body and re.search(mention, lines[match.lines[0]]) is not None
