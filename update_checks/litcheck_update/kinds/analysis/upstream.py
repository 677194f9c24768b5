"""The habits of update_analyze_test_checks.py."""

import re
from dataclasses import replace

from litcheck_update.generators.shim import ESCAPES, ShimGenerator
from litcheck_update.generators.task import Function, Run, Task
from litcheck_update.kinds.analysis.functions import VPLAN
from litcheck_update.kinds.analysis.generator import AnalysisGenerator
from litcheck_update.kinds.llvm.base import UpstreamLlvmGenerator

_FORMATS = (
    (
        re.compile("Printing analysis "),
        re.compile(r"\s*'(?P<analysis>[\w\s-]+)' for function '(?P<name>[\w.$-]+)':\s*\n"),
        "",
    ),
    (re.compile("(?:LV|LDist|HashRecognize): Checking a loop in "), re.compile(r"\s*'(?P<name>[\w.$-]+)'.*\s*\n"), ""),
    (re.compile(f"{VPLAN} "), re.compile(r"[^']*'(?P<name>[\w.$-]+)'.*\n"), f"{VPLAN} "),
)
_KNOWN_ANALYSES = {
    *(f"{name} Analysis" for name in ("Branch Probability", "Cost Model", "Dependence", "Loop Access")),
    *("Scalar Evolution Analysis", "Delinearization", "Scalar Evolution Division", "Loop Cache Analysis"),
}


class UpstreamAnalysisGenerator(UpstreamLlvmGenerator, AnalysisGenerator):
    def __init__(self, task: Task) -> None:
        super().__init__(task)
        self._groups: dict[str, int] = {}

    def functions(self, run: Run) -> list[Function] | None:
        output = run.output
        for marker, header, lead in _FORMATS:
            if markers := list(marker.finditer(output)):
                functions = []
                for start, end in zip(markers, [*(later.start() for later in markers[1:]), len(output)], strict=True):
                    if not (piece := header.match(output, start.end(), end)):
                        continue
                    if (analysis := piece.groupdict().get("analysis")) and analysis not in _KNOWN_ANALYSES:
                        self.script_says(f"Unsupported analysis mode: {analysis!r}!")
                    name = piece["name"]
                    functions.append(self.function(name, f"{lead}'{name}'", output, (piece.end(), end)))
                return functions
        self.script_says("Don't know how to deal with this output")
        return None

    def compared(self, body: list[str]) -> list[str]:
        return [line.partition(";")[0].rstrip() for line in body]

    def group_numbers(self) -> dict[str, int]:
        return self._groups


class ShimAnalysisGenerator(ShimGenerator, UpstreamAnalysisGenerator):
    def is_address(self, number: re.Match[str]) -> bool:
        return self.is_address_to_script(number)

    def escapes_brackets(self) -> bool:
        return self.task.follows(ESCAPES)

    def function(self, name: str, label: str, output: str, span: tuple[int, int]) -> Function:
        whole = super().function(name, label, output, span)
        return replace(whole, body=whole.body[-1:], loose=whole.loose[-1:]) if name.startswith("stress") else whole
