"""Functions in an output that its RUN line does not check.

That is a fault only where a generator should have written the checks. Whoever writes by hand picks what matters.
"""

import re
from collections.abc import Iterator, Sequence
from enum import IntEnum

from litcheck_harness.audit.mutations import code_lines
from litcheck_harness.audit.outputs import CheckedOutput
from litcheck_harness.audit.results import AuditRule
from litcheck_harness.filecheck import DirectiveKind
from litcheck_harness.reading.functions import Outline
from litcheck_harness.reading.note import arguments_on, find_note
from litcheck_harness.reports.diagnostic import Diagnostic, Level

_FOR_PART_OF_THE_TEST = re.compile(r"--(?:function[= ]|disable\b|filter)")
_FEW_NAMES = 3


class _Depth(IntEnum):
    """How much of a function is checked."""

    NOTHING = 0
    HEADING = 1
    BODY = 2


def unchecked_functions(outputs: Sequence[CheckedOutput], source: Outline, text: str) -> Iterator[Diagnostic]:
    lines = text.split("\n")
    flags = " ".join(filter(None, map(arguments_on, lines)))
    all_meant = find_note(lines) is not None and not _FOR_PART_OF_THE_TEST.search(flags)
    generated = [all_meant and _has_generated_checks(output) for output in outputs]
    depths = list(map(_depths, outputs, generated))
    places = {function.name: function.lines.start + 1 for function in source.all}
    # A function that the compiler made has no place for checks.
    placed = places.keys() or set(re.findall(r"(\w+) ?\(", text))
    for output, own, is_generated in zip(outputs, depths, generated, strict=True):
        if not any(own.values()) and output.matched and not is_generated:
            continue  # This RUN line is about something other than functions, such as a remark or a section.
        level: Level = "error" if is_generated else "note"
        findings = []
        for name, depth in own.items():
            if depth > (_Depth.HEADING if is_generated else _Depth.NOTHING):
                continue
            better = [other for other, theirs in zip(outputs, depths, strict=True) if theirs.get(name, 0) > depth]
            is_required = is_generated and not depth and (name in placed or "--include-generated-funcs" in flags)
            if better or is_required:
                what = "checks only the heading of" if depth else "does not check"
                why = f"{better[0].label} checks it" if better else "the test is generated"
                message = f"{output.label} {what} '{name}', though {why}"
                line = places.get(name, output.run_line)
                findings.append(output.finding(AuditRule.UNCHECKED_FUNCTION, line, message, name, level))
        if len(findings) > _FEW_NAMES and not any(own.values()):
            names = ", ".join(f"'{finding.function}'" for finding in findings[:_FEW_NAMES])
            message = f"{output.label} checks no function at all: {names} and {len(findings) - _FEW_NAMES} more"
            findings = [output.finding(AuditRule.UNCHECKED_FUNCTION, output.run_line, message, None, level)]
        yield from findings


def _has_generated_checks(output: CheckedOutput) -> bool:
    """Or none. A generated test may have a RUN line more, whose few checks are written by hand."""
    matches = [match for match in output.matches if match.pattern != b"{{.*}}"]
    return not matches or any(match.kind is DirectiveKind.LABEL for match in matches)


def _depths(output: CheckedOutput, is_generated: bool) -> dict[str, _Depth]:
    """An output may hold a function more than once; the best-checked copy counts."""
    depths: dict[str, _Depth] = {}
    code = code_lines(output.lines, output.functions)
    for function in output.functions.all:
        depth = _Depth.NOTHING
        if not output.matched.isdisjoint(function.lines):
            has_body = any(line in code for line in function.body)
            depth = _Depth.HEADING if has_body and output.matched.isdisjoint(function.body) else _Depth.BODY
        elif not is_generated and output.searched.issuperset(function.lines):
            depth = _Depth.HEADING
        depths[function.name] = max(depth, depths.get(function.name, depth))
    return depths
