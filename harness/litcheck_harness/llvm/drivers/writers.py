"""The last pass of `opt`'s pipeline, which writes the module."""

from litcheck_harness.llvm.drivers.flags import FlagTypes, ValueType
from litcheck_harness.llvm.drivers.job import DriverJob
from litcheck_harness.llvm.drivers.pass_builder import PassBuilder
from litcheck_harness.llvm.native import cxx
from litcheck_harness.llvm.native.abi import Address
from litcheck_harness.llvm.native.layout import OFFSET

FLAGS: FlagTypes = dict.fromkeys(("module-summary", "module-hash"), ValueType.SWITCH)


def add(job: DriverJob, builder: PassBuilder, passes: Address, output: Address) -> None:
    builder.add(passes, "print")
    last = cxx.read(passes + cxx.WORD) - cxx.WORD
    if job.flags.on("S"):
        printer = cxx.read(last) + cxx.WORD  # Past the pointer to the model's virtual table.
        cxx.write_int(printer + OFFSET["PrintModulePass::OS"], output)
        cxx.write_int(printer + OFFSET["PrintModulePass::EmitSummaryIndex"], job.flags.on("module-summary"), 1)
    else:
        cxx.write_int(last, _bitcode_writer(job, output))


def _bitcode_writer(job: DriverJob, output: Address) -> Address:
    """The library has BitcodeWriterPass, but not the PassConcept that would wrap it, so that is assembled here.

    The writer has to be in the pipeline, since -debug-pass-manager, -print-after-all and others report on it.
    """
    tool, llvm, name = job.tool, job.tool.llvm, b"BitcodeWriterPass"
    preserve_use_lists = True
    writer = cxx.store(cxx.words(output) + bytes([preserve_use_lists, *map(job.flags.on, FLAGS)]))

    def run(result: Address, _this: Address, module: Address, analyses: Address) -> int:
        return llvm.call_into(result, "BitcodeWriterPass::run", writer, module, analyses)

    destroy = tool.callback(lambda: None, 0)
    print_pipeline = tool.callback(lambda _this, stream: tool.write(stream, name.decode()), 2)
    is_required = tool.callback(lambda: True, 0)
    # A ctypes callback cannot return a StringRef. This getter can, and needs only the second word of an MDString.
    get_name = llvm.address("MDString::getString")
    text = llvm.call("LLVMMDStringInContext2", job.context, name, len(name))
    table = cxx.store(cxx.words(destroy, destroy, tool.object_callback(run, 4), print_pipeline, get_name, is_required))
    return cxx.store(cxx.words(table, cxx.read(text + cxx.WORD)))
