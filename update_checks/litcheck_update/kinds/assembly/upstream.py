"""The habits of update_llc_test_checks.py."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from litcheck_update.kinds.assembly.syntax import SPIRV, Syntax, syntax_for
from litcheck_update.kinds.assembly.writer import AssemblyWriter
from litcheck_update.kinds.llvm.base import UpstreamLlvmWriter
from litcheck_update.shims.writer import ShimWriter
from litcheck_update.writers.task import CannotWrite, Function, Run
from litcheck_update.writers.text import split_lines


class UpstreamAssemblyWriter(UpstreamLlvmWriter, AssemblyWriter):
    x86_return = re.compile(r"ret[lq|]")
    default_architecture = "x86"

    def functions(self, run: Run) -> list[Function]:
        if not (syntax := self.syntax(run)):
            return super().functions(run)
        found = _first_spirv_body(run.output) if syntax is SPIRV else syntax.bodies(run.output)
        return [
            self.function(name, self.literals.escape(name + syntax.label_end), body, syntax) for name, body in found
        ]

    def function(self, name: str, label: str, lines: Sequence[str], syntax: Syntax | None) -> Function:
        whole = super().function(name, label, lines, syntax)
        return replace(whole, body=whole.body[-1:]) if name.startswith("stress") else whole

    def checked_lines(self, body: Sequence[str]) -> Sequence[str]:
        return body


class ShimAssemblyWriter(ShimWriter, UpstreamAssemblyWriter):
    def dumps_selection(self, run: Run) -> bool:
        return super().dumps_selection(self.task.runs[-1])

    def syntax(self, run: Run) -> Syntax | None:
        triple = self.triple(run)
        if not self.dumps_selection(run) and not syntax_for(triple or ""):
            raise CannotWrite(f"Triple '{triple}' is not supported" if triple else "no triple and no -march")
        return super().syntax(run)


def _first_spirv_body(output: str) -> Iterator[tuple[str, list[str]]]:
    for named in re.finditer(r'OpName (%\d+) "([^"\n]+)"', output):
        start = output.rfind(f"{named[1]} = OpFunction", named.end())
        if start >= 0 and (end := output.find("OpFunctionEnd", start)) >= 0:
            yield named[2], split_lines(output[start : end + len("OpFunctionEnd")])
            return
