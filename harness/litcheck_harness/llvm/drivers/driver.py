"""Prepares LLVM once, and then runs one of the tools."""

from collections.abc import Callable, Sequence

from litcheck_harness.llvm.drivers import command_line, llc, llvm_as, llvm_dis, opt, usage
from litcheck_harness.llvm.drivers.process import ToolProcess
from litcheck_harness.llvm.native import cxx
from litcheck_harness.llvm.native.library import Library

_TOOLS = {
    "opt": (opt.main, opt.GRAMMAR),
    "llc": (llc.main, llc.GRAMMAR),
    "llvm-as": (llvm_as.main, llvm_as.GRAMMAR),
    "llvm-dis": (llvm_dis.main, llvm_dis.GRAMMAR),
}
_NEED_THE_REAL_TOOL = ("print-options", "print-all-options", "debug-buffer-size")
"""The library declares these, but leaves it to a tool's `main` to act on them."""


class Driver:
    def __init__(self, llvm: Library) -> None:
        self._llvm = llvm
        for part in ("TargetInfos", "Targets", "TargetMCs", "AsmPrinters"):
            llvm.call(f"LLVMPY_InitializeAll{part}")
        llvm.call("LLVMPY_InitializeNativeAsmParser")
        registry = llvm.call("PassRegistry::getPassRegistry")
        for initializer in llvm.names("initialize"):
            llvm.call(initializer, registry)
        self._options = command_line.library_options(llvm)
        for name in _NEED_THE_REAL_TOOL:
            del self._options[name]

    def main(self, name: str, arguments: Sequence[str], note_refusal: Callable[[str], object]) -> int:
        tool = ToolProcess(self._llvm, name, note_refusal)
        # A crash then names the pass and the function, and a failed assertion the tool rather than Python.
        self._llvm.call("LLVMEnablePrettyStackTrace")
        cxx.set_program_name(name)
        status = tool.finish(lambda: self._run(tool, arguments))
        # Destroying all of LLVM's statics is slow, so it is done only where one of them has a report to print.
        if status == 0 and any("print-debug-counter" in word for word in arguments):
            cxx.destroy_statics(self._llvm.address("__dso_handle"))
        return status

    def _run(self, tool: ToolProcess, arguments: Sequence[str]) -> int:
        main, grammar = _TOOLS[tool.name]
        try:
            flags = command_line.parse(tool, grammar, self._options, arguments)
        except command_line.HelpWanted:
            tool.write(self._llvm.call("outs"), usage.help_text(tool.name, list(grammar.own)))
            return 0
        return main(tool, flags)
