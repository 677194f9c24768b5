"""What LLVM reports while it works: `llc`'s diagnostics, and the fatal errors of both tools."""

from harness.llvm.native import cxx
from harness.llvm.native.layout import CONSTANT, OFFSET, SLOT
from harness.llvm.native.library import Address
from harness.llvm.tools.process import CannotHonour, ToolProcess

_SEVERITIES = ("error", "warning", "remark", "note")
_NO_ASSEMBLY_PARSER = "we don't have an asm parser for this target"


class Diagnostics:
    """Prints as `llc` does, which unlike `opt` goes on after an error."""

    def __init__(self, tool: ToolProcess, context: Address) -> None:
        self._tool = tool
        self.has_errors = False
        tool.llvm.call("LLVMContext::setDiagnosticHandlerCallBack", context, tool.callback(self._print, 1), 0, False)

    def _print(self, info: Address) -> None:
        tool, llvm = self._tool, self._tool.llvm
        kind = cxx.read(info + OFFSET["DiagnosticInfo::Kind"], 4)
        severity = _SEVERITIES[cxx.read(info + OFFSET["DiagnosticInfo::Severity"], 1)]
        self.has_errors |= severity == "error"
        if kind == CONSTANT["DK_SrcMgr"]:
            diagnostic = cxx.read(info + OFFSET["DiagnosticInfoSrcMgr::Diagnostic"])
            llvm.call("SMDiagnostic::print", diagnostic, 0, llvm.call("errs"), True, True, True)
            cookie = cxx.read(info + OFFSET["DiagnosticInfoSrcMgr::LocCookie"])
            if cookie and cxx.read(info + OFFSET["DiagnosticInfoSrcMgr::InlineAsmDiag"], 1):
                tool.say(f"note: !srcloc = {cookie}\n")
        elif (
            not CONSTANT["DK_FirstRemark"] <= kind <= CONSTANT["DK_LastMachineRemark"]
            or cxx.call_virtual(info, SLOT["DiagnosticInfoOptimizationBase::isEnabled"]) & 0xFF
        ):
            tool.say(f"{severity}: {cxx.c_text(llvm.call('LLVMGetDiagInfoDescription', info))}\n")


def watch_fatal_errors(tool: ToolProcess) -> None:
    """A fatal error that is due to a part missing from this LLVM must not pass for the tool's own crash."""

    def report(reason: Address) -> None:
        message = cxx.c_text(reason)
        if _NO_ASSEMBLY_PARSER in message:
            raise CannotHonour("read inline assembly for this target: it has an assembly parser for x86 only")
        tool.say(f"LLVM ERROR: {message}\n")

    tool.llvm.call("LLVMInstallFatalErrorHandler", tool.callback(report, 1))
    tool.llvm.call("LLVMEnablePrettyStackTrace")
