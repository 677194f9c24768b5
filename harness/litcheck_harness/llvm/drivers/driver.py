"""Prepares LLVM once, and then runs one of the tools."""

from collections.abc import Callable, Sequence

from litcheck_harness.llvm.drivers import command_line, legacy_passes, llc, opt, usage
from litcheck_harness.llvm.drivers.command_line import Grammar
from litcheck_harness.llvm.drivers.process import ToolProcess
from litcheck_harness.llvm.native import cxx
from litcheck_harness.llvm.native.library import Library

_NEED_THE_REAL_TOOL = ("print-options", "print-all-options", "debug-buffer-size")
"""The library declares these, but leaves it to a tool's `main` to act on them."""


class Driver:
    def __init__(self, llvm: Library) -> None:
        self._llvm = llvm
        for part in ("TargetInfos", "Targets", "TargetMCs", "AsmPrinters"):
            llvm.call(f"LLVMPY_InitializeAll{part}")
        llvm.call("LLVMInitializeX86AsmParser")
        registry = llvm.call("PassRegistry::getPassRegistry")
        for initializer in llvm.names("initialize"):
            llvm.call(initializer, registry)
        options = command_line.library_options(llvm)
        for name in _NEED_THE_REAL_TOOL:
            del options[name]
        self._tools = {
            "opt": (opt.main, Grammar(opt.FLAGS, options, opt.ALIASES, self._is_pass)),
            "llc": (llc.main, Grammar(llc.FLAGS, options, llc.ALIASES, lambda _: False)),
        }

    def main(self, name: str, arguments: Sequence[str], note_refusal: Callable[[str], object]) -> int:
        main, grammar = self._tools[name]
        tool = ToolProcess(self._llvm, name, note_refusal)
        if any(word in ("-h", "-help", "--help") for word in arguments):
            tool.write(self._llvm.call("outs"), usage.help_text(name, list(grammar.own)))
            return tool.finish(lambda: 0)
        # A crash then names the pass and the function, and a failed assertion the tool rather than Python.
        self._llvm.call("LLVMEnablePrettyStackTrace")
        cxx.set_program_name(name)
        status = tool.finish(lambda: main(tool, command_line.parse(tool, grammar, arguments)))
        # Destroying all of LLVM's statics is slow, so it is done only where one of them has a report to print.
        if status == 0 and any("print-debug-counter" in word for word in arguments):
            cxx.destroy_statics(self._llvm.address("__dso_handle"))
        return status

    def _is_pass(self, name: str) -> bool:
        return bool(legacy_passes.pass_info(self._llvm, name))
