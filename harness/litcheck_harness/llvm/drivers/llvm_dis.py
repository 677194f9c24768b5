"""`llvm-dis`."""

from litcheck_harness.llvm.drivers import diagnostics, files, target
from litcheck_harness.llvm.drivers.command_line import Grammar
from litcheck_harness.llvm.drivers.flags import Flags, ValueType
from litcheck_harness.llvm.drivers.process import ToolError, ToolProcess
from litcheck_harness.llvm.native import cxx
from litcheck_harness.llvm.native.abi import Address, Argument
from litcheck_harness.llvm.native.layout import OFFSET, SIZE

_SWITCHES = ("disable-output", "f", "materialize-metadata", "print-thinlto-index-only", "set-importing")
GRAMMAR = Grammar({**dict.fromkeys(_SWITCHES, ValueType.SWITCH), "o": ValueType.TEXT}, takes_many_inputs=True)


def main(tool: ToolProcess, flags: Flags) -> int:
    target.forget_all(tool.llvm)
    if len(flags.inputs) > 1 and flags.text("o"):
        raise ToolError("error: output file name cannot be set for multiple input files\n")
    for path in flags.inputs or ["-"]:
        context = tool.llvm.call("LLVMContextCreate")
        diagnostics.stop_at_first_error(tool, context)
        modules = _bitcode_modules(tool, path)
        if flags.text("o") == "-" and len(modules) > 1:
            tool.say("only single module bitcode files can be written to stdout\n")
        for number, bitcode in enumerate(modules):
            output_path = _output_path(flags, path, f".{number}" if len(modules) > 1 else "")
            _disassemble(tool, flags, context, bitcode, output_path)
    return 0


def _bitcode_modules(tool: ToolProcess, path: str) -> range:
    try:
        with open(0 if path == "-" else path, "rb", closefd=path != "-") as stream:
            data = stream.read()
    except OSError as error:
        raise ToolError(f"error: {path}: {error.strerror}\n") from None
    name = cxx.string_ref("<stdin>" if path == "-" else path)
    buffer = cxx.by_value(cxx.words(cxx.store(data), len(data), name.first, name.second))  # A MemoryBufferRef.
    vector = _expect(tool, 3 * cxx.WORD, "getBitcodeModuleList", buffer)
    return range(cxx.read(vector), cxx.read(vector + cxx.WORD), SIZE["BitcodeModule"])


def _output_path(flags: Flags, input_path: str, number: str) -> str:
    if flags.on("disable-output"):
        return "-" + number
    if flags.text("o"):
        return flags.text("o") + number
    return "-" if input_path == "-" else f"{input_path.removesuffix('.bc')}{number}.ll"


def _disassemble(tool: ToolProcess, flags: Flags, context: Address, bitcode: Address, output_path: str) -> None:
    llvm = tool.llvm
    module = 0 if flags.on("print-thinlto-index-only") else _read_module(tool, flags, context, bitcode)
    info = _expect(tool, cxx.WORD, "BitcodeModule::getLTOInfo", bitcode)
    has_summary = cxx.read(info + OFFSET["BitcodeLTOInfo::HasSummary"], 1)
    index = cxx.read(_expect(tool, cxx.WORD, "BitcodeModule::getSummary", bitcode)) if has_summary else 0
    output = files.open_output(tool, output_path)
    if module and not flags.on("disable-output"):
        llvm.call("Module::removeDebugIntrinsicDeclarations", module)
        llvm.call("Module::print", module, output.stream, 0, False, False)
    if index and not flags.on("disable-output"):
        llvm.call("ModuleSummaryIndex::print", index, output.stream, False)
    output.keep()
    tool.flush(output.stream)


def _read_module(tool: ToolProcess, flags: Flags, context: Address, bitcode: Address) -> Address:
    only_metadata = flags.on("materialize-metadata")
    arguments = (context, only_metadata, flags.on("set-importing"), cxx.allocate(SIZE["ParserCallbacks"]))
    module = cxx.read(_expect(tool, cxx.WORD, "BitcodeModule::getLazyModule", bitcode, *arguments))
    if error := tool.take_error("Module::materializeMetadata" if only_metadata else "Module::materializeAll", module):
        raise tool.error(error)
    return module


def _expect(tool: ToolProcess, size: int, name: str, *arguments: Argument) -> Address:
    value = tool.take_expected(size, name, *arguments)
    if isinstance(value, str):
        raise tool.error(value)
    return value
