"""What a tool reads and writes: the module, its output, and the file of remarks."""

import os
from collections.abc import Callable
from contextlib import suppress

from litcheck_harness.llvm.drivers.flags import Flags, FlagTypes, ValueType
from litcheck_harness.llvm.drivers.process import ToolError, ToolProcess
from litcheck_harness.llvm.native import cxx
from litcheck_harness.llvm.native.layout import OFFSET, SIZE
from litcheck_harness.llvm.native.library import Address
from litcheck_harness.system.descriptors import nameless_file, path_of

FLAGS: FlagTypes = {
    **dict.fromkeys(("o", "pass-remarks-output", "pass-remarks-filter", "pass-remarks-format"), ValueType.TEXT),
    **dict.fromkeys(("disable-verify", "discard-value-names", "pass-remarks-with-hotness"), ValueType.SWITCH),
    "pass-remarks-hotness-threshold": ValueType.HOTNESS,
}

ChooseLayout = Callable[[str, str], str | None]
"""From the triple and the data layout in the file to the layout to parse it with, or None for its own."""


class OutputFile:
    """A ToolOutputFile, which is removed at the end unless the tool keeps it."""

    def __init__(self, tool: ToolProcess, address: Address) -> None:
        self._tool, self._address = tool, address
        self.stream = cxx.read(address + OFFSET["ToolOutputFile::OS"])
        self.path = cxx.read_string(address)
        self._kept = False
        tool.cleanups.append(self._close)

    @staticmethod
    def open(tool: ToolProcess, path: str) -> "OutputFile":
        """Raises OSError."""
        address, error = cxx.allocate(SIZE["ToolOutputFile"]), cxx.allocate(2 * cxx.WORD)
        tool.llvm.call("ToolOutputFile", address, cxx.string_ref(path), error, 0)
        if code := cxx.read(error, 4):
            raise OSError(code, os.strerror(code))
        return OutputFile(tool, address)

    def keep(self) -> None:
        self._kept = True

    def _close(self) -> None:
        self._tool.flush(self.stream)
        if not self._kept and self.path != "-" and os.path.isfile(self.path):
            with suppress(OSError):
                os.unlink(self.path)


class Scratch:
    """A stream that can seek, and be read back."""

    def __init__(self, tool: ToolProcess) -> None:
        self._tool, self._file = tool, nameless_file()
        file = OutputFile.open(tool, path_of(self._file.fileno()))
        file.keep()
        self.stream = file.stream

    def text(self) -> str:
        self._tool.flush(self.stream)
        return os.fsdecode(os.pread(self._file.fileno(), os.fstat(self._file.fileno()).st_size, 0))


def create_context(tool: ToolProcess, flags: Flags) -> Address:
    context = tool.llvm.call("LLVMContextCreate")
    tool.llvm.call("LLVMContext::setDiscardValueNames", context, flags.on("discard-value-names"))
    return context


def open_remarks(tool: ToolProcess, flags: Flags, context: Address) -> OutputFile | None:
    threshold = "pass-remarks-hotness-threshold"
    result = cxx.allocate(SIZE["Expected<LLVMRemarkFileHandle>"])
    tool.llvm.call(
        "setupLLVMOptimizationRemarks",
        result,
        context,
        cxx.string_ref(flags.text("pass-remarks-output")),
        cxx.string_ref(flags.text("pass-remarks-filter")),
        cxx.string_ref(flags.text("pass-remarks-format", "yaml")),
        flags.on("pass-remarks-with-hotness"),
        cxx.Pair(flags.number(threshold), flags.text(threshold) != "auto"),
    )
    if cxx.read(result + 2 * cxx.WORD, 1) & 1:  # Expected::HasError
        message = cxx.c_text(tool.llvm.call("LLVMGetErrorMessage", cxx.read(result)))
        place = f"'{flags.text('pass-remarks-output')}': " if flags.text("pass-remarks-output") else ""
        raise tool.error(place + message) if tool.name == "llc" else ToolError(f"{message}\n")
    if not cxx.read(result):
        return None
    remarks = OutputFile(tool, cxx.read(result))

    def finalize() -> None:
        tool.llvm.call("LLVMRemarkFileHandle::finalize", result + cxx.WORD)

    tool.cleanups.append(finalize)
    return remarks


def read_module(
    tool: ToolProcess, path: str, context: Address, choose_layout: ChooseLayout, prefix: str = ""
) -> Address:
    """Parses text or bitcode. The layout is chosen on the way, since default alignments come from it."""

    def invoke(result: Address, _functor: Address, triple: Address, layout: Address) -> Address:
        chosen = choose_layout(cxx.read_string_ref(triple), cxx.read_string_ref(layout))
        cxx.write_int(result + cxx.WORD, chosen is not None, 1)
        if chosen is not None:
            cxx.string(chosen, at=result)
        return result

    # ParserCallbacks starts with an optional std::function.
    callbacks = cxx.allocate(SIZE["ParserCallbacks"])
    tool.construct_function(callbacks, invoke, 4)
    cxx.write_int(callbacks + 4 * cxx.WORD, True, 1)
    module, diagnostic = cxx.allocate(cxx.WORD), _empty_diagnostic()
    tool.llvm.call("parseIRFile", module, cxx.string_ref(path), diagnostic, context, callbacks, 0)
    if not cxx.read(module):
        tool.say(prefix)
        tool.llvm.call("SMDiagnostic::print", diagnostic, tool.name.encode(), tool.llvm.call("errs"), True, True, True)
        raise ToolError("")
    return cxx.read(module)


def is_broken(tool: ToolProcess, flags: Flags, module: Address) -> bool:
    return not flags.on("disable-verify") and tool.llvm.test("verifyModule", module, tool.llvm.call("errs"), 0)


def _empty_diagnostic() -> Address:
    diagnostic = cxx.allocate(SIZE["SMDiagnostic"])
    for name in ("Filename", "Message", "LineContents"):
        cxx.string(at=diagnostic + OFFSET[f"SMDiagnostic::{name}"])
    return diagnostic
