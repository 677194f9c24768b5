"""Functions in an output that its RUN line does not check."""

import re
from collections.abc import Iterator, Sequence
from enum import IntEnum

from litcheck_harness.audit.mutations import code_lines
from litcheck_harness.audit.outputs import CheckedOutput
from litcheck_harness.audit.results import Finding, Weakness
from litcheck_harness.reading.functions import Outline
from litcheck_harness.reading.note import arguments_on, find_note

_FOR_PART_OF_THE_TEST = re.compile(r"--(?:function[= ]|disable\b|filter)")


class _Depth(IntEnum):
    NOTHING = 0
    HEADING = 1
    BODY = 2


def unchecked_functions(outputs: Sequence[CheckedOutput], source: Outline, text: str) -> Iterator[Finding]:
    lines = text.split("\n")
    flags = " ".join(filter(None, map(arguments_on, lines)))
    all_meant = find_note(lines) is not None and not _FOR_PART_OF_THE_TEST.search(flags)
    depths = [_depths(output, all_meant) for output in outputs]
    places = {function.name: function.lines.start + 1 for function in source.all}
    for output, own in zip(outputs, depths, strict=True):
        if not any(own.values()) and output.matched and not all_meant:
            continue  # This RUN line is about something other than functions, such as a remark or a section.
        for name, depth in own.items():
            if depth > (_Depth.HEADING if all_meant else _Depth.NOTHING):
                continue
            better = [other for other, theirs in zip(outputs, depths, strict=True) if theirs.get(name, 0) > depth]
            if better or (all_meant and not depth):
                what = "checks only the heading of" if depth else "does not check"
                why = f"{better[0].label} checks it" if better else "the test is generated"
                message = f"{output.label} {what} '{name}', though {why}"
                yield output.finding(Weakness.UNCHECKED_FUNCTION, places.get(name, output.run_line), message, name)


def _depths(output: CheckedOutput, all_meant: bool) -> dict[str, _Depth]:
    """An output may hold a function more than once; the best-checked copy counts."""
    depths: dict[str, _Depth] = {}
    code = code_lines(output.lines, output.functions)
    for function in output.functions.all:
        depth = _Depth.NOTHING
        if not output.matched.isdisjoint(function.lines):
            has_body = any(line in code for line in function.body)
            depth = _Depth.HEADING if has_body and output.matched.isdisjoint(function.body) else _Depth.BODY
        elif not all_meant and output.searched.issuperset(function.lines):
            depth = _Depth.HEADING
        depths[function.name] = max(depth, depths.get(function.name, depth))
    return depths
