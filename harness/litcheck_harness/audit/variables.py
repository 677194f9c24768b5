"""Checks that use, in one function, the name of a value that was captured in another.

CHECK-LABEL: @f
CHECK: %[[X:.*]] = load         captures %0
CHECK-LABEL: @g
CHECK: return %[[X]]            passes only because the printer also calls a value of @g %0
"""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from litcheck_harness.audit.matching import CheckMatch
from litcheck_harness.audit.outputs import CheckedOutput
from litcheck_harness.audit.results import AuditRule
from litcheck_harness.filecheck.source import as_text
from litcheck_harness.reading.functions import FunctionLines
from litcheck_harness.reports.diagnostic import Diagnostic

_LOCAL_NAME = re.compile(r"%[-\w.$]+")


class _Capture(NamedTuple):
    match: CheckMatch
    start: int
    end: int


def variables_of_other_functions(output: CheckedOutput, matches: Sequence[CheckMatch]) -> Iterator[Diagnostic]:
    """One finding for each variable and function, at its first use there."""
    captures: dict[bytes, _Capture] = {}
    seen: set[tuple[bytes, int]] = set()
    for match in matches:
        function = None if match.forbids else output.functions.at(match.lines[0])
        for name, _ in match.event.values:
            capture = captures.get(name)
            if not function or not capture or (name, function.lines.start) in seen:
                continue
            seen.add((name, function.lines.start))
            origin = output.functions.at(capture.match.lines[0])
            if origin and origin.name != function.name and _is_local_value(capture, origin, output):
                message = (
                    f"'{as_text(name)}' was captured in '{origin.name}', at line {capture.match.check_line}, "
                    f"and under {output.label} this check uses it in '{function.name}'"
                )
                yield output.finding(AuditRule.FOREIGN_VARIABLE, match.check_line, message, function.name, "warning")
        for name, start, end in match.event.captures:
            captures[name] = _Capture(match, start, end)


def _is_local_value(capture: _Capture, function: FunctionLines, output: CheckedOutput) -> bool:
    """Whether the function defines it, as an argument or a result.

    Checks share types, constants and physical registers among functions on purpose.
    """
    text = capture.match.output.text
    start = capture.start
    if text[start - 1 : start] == b"%":
        start -= 1
    name = as_text(text[start : capture.end])
    if not _LOCAL_NAME.fullmatch(name) or f"{name} = type ".encode() in text:
        return False
    value = rf"{re.escape(name)}(?![-\w.$])"
    heading = "\n".join(output.lines[function.lines.start : function.body.start])
    body = "\n".join(output.lines[function.body.start : function.body.stop])
    is_result = re.search(rf"(?m)^[^=;#\n]*{value}[^=;#\n]* = ", body)
    is_block_argument = re.search(rf"{value} ?: ", body)
    return bool(re.search(value, heading) or is_result or is_block_argument)
