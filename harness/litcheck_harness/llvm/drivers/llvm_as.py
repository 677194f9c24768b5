"""`llvm-as`."""

from litcheck_harness.llvm.drivers import files, target
from litcheck_harness.llvm.drivers.command_line import Grammar
from litcheck_harness.llvm.drivers.flags import Flags, ValueType
from litcheck_harness.llvm.drivers.process import ToolError, ToolProcess
from litcheck_harness.llvm.native import cxx
from litcheck_harness.llvm.native.abi import Address
from litcheck_harness.llvm.native.layout import OFFSET

GRAMMAR = Grammar(
    {
        **dict.fromkeys(("d", "disable-output", "disable-verify", "f", "module-hash"), ValueType.SWITCH),
        **dict.fromkeys(("data-layout", "o"), ValueType.TEXT),
    }
)


def main(tool: ToolProcess, flags: Flags) -> int:
    llvm = tool.llvm
    target.forget_all(llvm)
    module, index = _parse(tool, flags)
    llvm.call("Module::removeDebugIntrinsicDeclarations", module)
    faults = files.Scratch(tool)
    if not flags.on("disable-verify") and llvm.test("verifyModule", module, faults.stream, 0):
        raise ToolError(f"llvm-as: assembly parsed, but does not verify as correct!\n{faults.text()}")
    if flags.on("d"):
        tool.say("Here's the assembly:\n")
        llvm.call("Module::print", module, llvm.call("errs"), 0, False, False)
        if _has_entries(index):
            llvm.call("ModuleSummaryIndex::print", index, llvm.call("errs"), False)
    if not flags.on("disable-output"):
        _write(tool, flags, module, index)
    return 0


def _parse(tool: ToolProcess, flags: Flags) -> tuple[Address, Address]:
    """The module, and the summary index that its text may have."""

    def choose_layout(result: Address) -> Address:
        return cxx.optional_string(flags.text("data-layout") or None, at=result)

    parser = "parseAssemblyFileWithIndex" + ("NoUpgradeDebugInfo" if flags.on("disable-verify") else "")
    parsed, diagnostic = cxx.allocate(2 * cxx.WORD), files.empty_diagnostic()
    context, callback = tool.llvm.call("LLVMContextCreate"), cxx.Pair(tool.object_callback(choose_layout, 1), 0)
    tool.llvm.call_into(parsed, parser, cxx.string_ref(flags.input), diagnostic, context, 0, callback)
    if not cxx.read(parsed):
        files.fail_with(tool, diagnostic)
    return cxx.read(parsed), cxx.read(parsed + cxx.WORD)


def _has_entries(index: Address) -> bool:
    return cxx.read(index + OFFSET["ModuleSummaryIndex::GlobalValueMap._M_t._M_impl._M_node_count"]) > 0


def _write(tool: ToolProcess, flags: Flags, module: Address, index: Address) -> None:
    llvm = tool.llvm
    beside_input = "-" if flags.input == "-" else flags.input.removesuffix(".ll") + ".bc"
    output = files.open_output(tool, flags.text("o") or beside_input)
    if files.takes_bitcode(tool, flags, output):
        summary = index if _has_entries(index) or llvm.call("ModuleSummaryIndex::getFlags", index) else 0
        if not summary or llvm.call("LLVMGetFirstFunction", module) or llvm.call("LLVMGetFirstGlobal", module):
            llvm.call("WriteBitcodeToFile", module, output.stream, True, summary, flags.on("module-hash"), 0)
        else:
            llvm.call("writeIndexToFile", summary, output.stream, 0, 0)
    output.keep()
