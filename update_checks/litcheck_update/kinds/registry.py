"""The kinds of check, and which of them an output calls for."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from litcheck_update.drafting.task import Run
from litcheck_update.drafting.writer import Writer
from litcheck_update.kinds.analysis import AnalysisWriter, is_analysis
from litcheck_update.kinds.assembly.writer import AssemblyWriter
from litcheck_update.kinds.ir.writer import IrWriter
from litcheck_update.kinds.mir.writer import MirWriter, is_mir
from litcheck_update.kinds.mlir.units import is_mlir
from litcheck_update.kinds.mlir.writer import MlirWriter
from litcheck_update.kinds.text import TextWriter

_IR = re.compile(r"^(?:; ModuleID = |define .*\{$)", re.MULTILINE)
_ASSEMBLY = re.compile(r"^\t\.[a-z]|^\.version |OpFunctionEnd|^Selected selection DAG", re.MULTILINE)


@dataclass(frozen=True)
class Kind:
    name: str
    writer: type[Writer]
    recognises: Callable[[str], object]
    tool: str | None = None
    """The one whose RUN lines LLVM's script takes; None where there is no such script."""
    takes_pipelines: bool = True
    """Whether that script lets other commands feed the tool."""

    def tools(self, named: str | None) -> set[str | None]:
        """`--tool` stands in place of opt, but beside llc."""
        return {named or self.tool, "llc"} if self.tool == "llc" else {named or self.tool}


# In order of precedence: machine IR holds IR, and an analysis may be followed by it.
KINDS = {
    kind.name: kind
    for kind in (
        Kind("mir", MirWriter, is_mir, "llc", takes_pipelines=False),
        Kind("analysis", AnalysisWriter, is_analysis, "opt", takes_pipelines=False),
        Kind("ir", IrWriter, _IR.search, "opt"),
        Kind("mlir", MlirWriter, is_mlir),
        Kind("assembly", AssemblyWriter, _ASSEMBLY.search, "llc"),
        Kind("text", TextWriter, lambda output: True),
    )
}


def kind_of(run: Run) -> Kind:
    if run.output.startswith("; ModuleID = "):
        return KINDS["ir"]
    return next(kind for kind in KINDS.values() if kind.recognises(run.output))
