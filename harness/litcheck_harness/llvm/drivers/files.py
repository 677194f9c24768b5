"""What a tool reads and writes: the module, its output, and the file of remarks."""

import os
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import NoReturn

from litcheck_harness.llvm.drivers.flags import Flags, FlagTypes, ValueType
from litcheck_harness.llvm.drivers.process import ToolError, ToolProcess
from litcheck_harness.llvm.native import cxx
from litcheck_harness.llvm.native.abi import Address
from litcheck_harness.llvm.native.layout import OFFSET, SIZE
from litcheck_harness.system.descriptors import nameless_file, read_start_of
from litcheck_harness.system.linux.open_files import path_of

FLAGS: FlagTypes = {
    **dict.fromkeys(("o", "pass-remarks-output", "pass-remarks-filter", "pass-remarks-format"), ValueType.TEXT),
    **dict.fromkeys(("disable-verify", "discard-value-names", "pass-remarks-with-hotness"), ValueType.SWITCH),
    "pass-remarks-hotness-threshold": ValueType.HOTNESS,
}
_BITCODE_TO_TERMINAL = """\
WARNING: You're attempting to print out a bitcode file.
This is inadvisable as it may cause display problems. If
you REALLY want to taste LLVM bitcode first-hand, you
can force output with the `-f' option.

"""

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
        return os.fsdecode(read_start_of(self._file.fileno(), sys.maxsize))


def open_output(tool: ToolProcess, path: str) -> OutputFile:
    try:
        return OutputFile.open(tool, path)
    except OSError as error:
        raise ToolError(f"{error.strerror}\n") from None


def takes_bitcode(tool: ToolProcess, flags: Flags, output: OutputFile) -> bool:
    """Warns if it does not."""
    if output.path == "-" and not flags.on("f") and os.isatty(1):
        tool.say(_BITCODE_TO_TERMINAL)
        return False
    return True


def create_context(tool: ToolProcess, flags: Flags) -> Address:
    context = tool.llvm.call("LLVMContextCreate")
    tool.llvm.call("LLVMContext::setDiscardValueNames", context, flags.on("discard-value-names"))
    return context


def open_remarks(tool: ToolProcess, flags: Flags, context: Address) -> OutputFile | None:
    threshold = "pass-remarks-hotness-threshold"
    result = tool.take_expected(
        SIZE["LLVMRemarkFileHandle"],
        "setupLLVMOptimizationRemarks",
        context,
        cxx.string_ref(flags.text("pass-remarks-output")),
        cxx.string_ref(flags.text("pass-remarks-filter")),
        cxx.string_ref(flags.text("pass-remarks-format", "yaml")),
        flags.on("pass-remarks-with-hotness"),
        cxx.Pair(flags.number(threshold), flags.text(threshold) != "auto"),
    )
    if isinstance(result, str):
        place = f"'{flags.text('pass-remarks-output')}': " if flags.text("pass-remarks-output") else ""
        raise tool.error(place + result) if tool.name == "llc" else ToolError(f"{result}\n")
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
        return cxx.optional_string(choose_layout(cxx.read_string_ref(triple), cxx.read_string_ref(layout)), at=result)

    # ParserCallbacks starts with an optional std::function.
    callbacks = cxx.allocate(SIZE["ParserCallbacks"])
    tool.construct_function(callbacks, tool.object_callback(invoke, 4))
    cxx.write_int(callbacks + 4 * cxx.WORD, True, 1)
    module, diagnostic = cxx.allocate(cxx.WORD), empty_diagnostic()
    tool.llvm.call_into(module, "parseIRFile", cxx.string_ref(path), diagnostic, context, callbacks, 0)
    if not cxx.read(module):
        tool.say(prefix)
        fail_with(tool, diagnostic)
    return cxx.read(module)


def is_broken(tool: ToolProcess, flags: Flags, module: Address) -> bool:
    return not flags.on("disable-verify") and tool.llvm.test("verifyModule", module, tool.llvm.call("errs"), 0)


def fail_with(tool: ToolProcess, diagnostic: Address) -> NoReturn:
    tool.llvm.call("SMDiagnostic::print", diagnostic, tool.name.encode(), tool.llvm.call("errs"), True, True, True)
    raise ToolError("")


def empty_diagnostic() -> Address:
    diagnostic = cxx.allocate(SIZE["SMDiagnostic"])
    for name in ("Filename", "Message", "LineContents"):
        cxx.string(at=diagnostic + OFFSET[f"SMDiagnostic::{name}"])
    return diagnostic
