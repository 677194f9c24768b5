"""The habits of update_llc_test_checks.py."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from litcheck_update.generators.shim import ShimGenerator
from litcheck_update.generators.task import CannotGenerate, Function, Run
from litcheck_update.generators.text import split_lines
from litcheck_update.kinds.assembly.generator import AssemblyGenerator
from litcheck_update.kinds.assembly.syntax import SPIRV, Body, Syntax, syntax_for
from litcheck_update.kinds.llvm.base import UpstreamLlvmGenerator


class UpstreamAssemblyGenerator(UpstreamLlvmGenerator, AssemblyGenerator):
    x86_return = re.compile(r"ret[lq|]")
    default_architecture = "x86"

    def assembly_functions(self, run: Run, syntax: Syntax | None) -> list[Function]:
        if not syntax:
            return super().assembly_functions(run, syntax)
        found = _first_spirv_body(run.output) if syntax is SPIRV else self.usual_bodies(run, syntax)
        return [self.function(body, self.literals.escape(body.name + syntax.label_end), syntax) for body in found]

    def function(self, found: Body, label: str, syntax: Syntax | None) -> Function:
        whole = super().function(found, label, syntax)
        if not found.name.startswith("stress") or self.checks_whole_functions():
            return whole
        end = found.span[1]
        return replace(whole, body=whole.body[-1:], span=(end - sum(len(line) + 1 for line in found.lines[-1:]), end))

    def checked_lines(self, body: Sequence[str]) -> Sequence[str]:
        return body

    def unlabelled_prefixes(self) -> set[str]:
        return super().unlabelled_prefixes() - self.machine.prefixes


class ShimAssemblyGenerator(ShimGenerator, UpstreamAssemblyGenerator):
    learnt_to_escape = True

    def write_checks(self) -> None:
        others = {prefix for run in self.task.runs if run not in self.machine.runs for prefix in run.prefixes}
        if both := ", ".join(sorted(others & self.machine.prefixes)):
            clash = "are used for both ASM and MIR output, which will cause FileCheck failures"
            self.script_says(f"The following prefixes {clash}: {both}: {self.task.source.path}")
        super().write_checks()
        if not all(found for run, found in self.found_in.items() if run not in self.machine.runs):
            self.script_says("Couldn't match any function. Possibly the wrong target triple has been provided")

    def checks_whole_functions(self) -> bool:
        return False

    def dumps_selection(self, run: Run) -> bool:
        return super().dumps_selection([other for other in self.task.runs if other not in self.machine.runs][-1])

    def syntax(self, run: Run) -> Syntax | None:
        triple = self.triple(run)
        known = syntax_for(triple or "", newer=True)
        if not self.dumps_selection(run) and not known:
            raise CannotGenerate(f"Triple '{triple}' is not supported" if triple else "no triple and no -march")
        return super().syntax(run) or known


def _first_spirv_body(output: str) -> Iterator[Body]:
    for named in re.finditer(r'OpName (%\d+) "([^"\n]+)"', output):
        start = output.rfind(f"{named[1]} = OpFunction", named.end())
        if start >= 0 and (end := output.find("OpFunctionEnd", start)) >= 0:
            end += len("OpFunctionEnd")
            yield Body(named[2], split_lines(output[start:end]), (start, end))
            return
