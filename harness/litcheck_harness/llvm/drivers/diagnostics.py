"""The errors, warnings and remarks that LLVM reports while `llc` or `llvm-dis` works."""

from litcheck_harness.llvm.drivers.process import ToolError, ToolProcess
from litcheck_harness.llvm.native import cxx
from litcheck_harness.llvm.native.abi import Address
from litcheck_harness.llvm.native.layout import CONSTANT, OFFSET, SLOT

_SEVERITIES = ("error", "warning", "remark", "note")


def stop_at_first_error(tool: ToolProcess, context: Address) -> None:
    """Prints as `llvm-dis` does."""

    def report(info: Address) -> None:
        description = cxx.c_text(tool.llvm.call("LLVMGetDiagInfoDescription", info))
        tool.say(f"{tool.name}: {_severity(info)}: {description}\n")
        if _severity(info) == "error":
            raise ToolError("")

    tool.llvm.call("LLVMContext::setDiagnosticHandlerCallBack", context, tool.callback(report, 1), 0, False)


def _severity(info: Address) -> str:
    return _SEVERITIES[cxx.read(info + OFFSET["DiagnosticInfo::Severity"], 1)]


class Diagnostics:
    """Prints as `llc` does, which unlike `opt` goes on after an error."""

    def __init__(self, tool: ToolProcess, context: Address) -> None:
        self._tool = tool
        self.has_errors = False
        tool.llvm.call("LLVMContext::setDiagnosticHandlerCallBack", context, tool.callback(self._print, 1), 0, False)

    def watch_machine_code(self, context: Address) -> None:
        """For the errors of an MCContext before the passes run, when they start to come through the LLVMContext."""

        def report(_functor: Address, diagnostic: Address) -> None:
            self._tool.say(f"llc: error: {cxx.read_string(diagnostic + OFFSET['SMDiagnostic::Message'])}\n")
            self.has_errors = True

        self._tool.construct_function(context + OFFSET["MCContext::DiagHandler"], self._tool.callback(report, 2))

    def _print(self, info: Address) -> None:
        tool, llvm = self._tool, self._tool.llvm
        kind = cxx.read(info + OFFSET["DiagnosticInfo::Kind"], 4)
        severity = _severity(info)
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
