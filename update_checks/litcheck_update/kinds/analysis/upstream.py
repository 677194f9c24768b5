"""The habits of update_analyze_test_checks.py."""

import re
from dataclasses import replace

from litcheck_update.kinds.analysis.writer import GROUP_ADDRESS, AnalysisWriter
from litcheck_update.kinds.llvm.base import UpstreamLlvmWriter
from litcheck_update.shims.writer import ShimWriter
from litcheck_update.writers.task import Function, Run, Task

_FORMATS = (
    (
        re.compile("Printing analysis "),
        re.compile(r"\s*'(?P<analysis>[\w\s-]+)' for function '(?P<name>[\w.$-]+)':\s*\n"),
    ),
    (re.compile("(?:LV|LDist|HashRecognize): Checking a loop in "), re.compile(r"\s*'(?P<name>[\w.$-]+)'.*\s*\n")),
)
_KNOWN_ANALYSES = {
    *(f"{name} Analysis" for name in ("Branch Probability", "Cost Model", "Dependence", "Loop Access")),
    *("Scalar Evolution Analysis", "Delinearization", "Scalar Evolution Division"),
}


class UpstreamAnalysisWriter(UpstreamLlvmWriter, AnalysisWriter):
    def __init__(self, task: Task) -> None:
        super().__init__(task)
        self._groups: dict[str, int] = {}

    def functions(self, run: Run) -> list[Function] | None:
        for marker, header in _FORMATS:
            if marker.search(run.output):
                found = list(filter(None, map(header.match, marker.split(run.output))))
                for analysis in (piece.groupdict().get("analysis") for piece in found):
                    if analysis and analysis not in _KNOWN_ANALYSES:
                        self.script_says(f"Unsupported analysis mode: {analysis!r}!")
                return [self.function(p["name"], f"'{p['name']}'", p.string[p.end() :]) for p in found]
        self.script_says("Don't know how to deal with this output")
        return None

    def compared(self, body: list[str]) -> list[str]:
        return [line.partition(";")[0].rstrip() for line in body]

    def group_numbers(self) -> dict[str, int]:
        return self._groups


class ShimAnalysisWriter(ShimWriter, UpstreamAnalysisWriter):
    address = GROUP_ADDRESS
    special = re.compile(r"\{\{+|\}\}+")

    def function(self, name: str, label: str, text: str) -> Function:
        whole = super().function(name, label, text)
        return replace(whole, body=whole.body[-1:], loose=whole.loose[-1:]) if name.startswith("stress") else whole
