"""`opt -passes=`: builds a pipeline for the new pass manager, and runs it."""

from harness.llvm.native import cxx
from harness.llvm.native.layout import OFFSET, SIZE
from harness.llvm.native.library import Address
from harness.llvm.tools import files, pass_builder
from harness.llvm.tools.command_line import FlagKinds, Flags, Kind
from harness.llvm.tools.job import Job
from harness.llvm.tools.pass_builder import PassBuilder
from harness.llvm.tools.process import CannotHonour, Failure, ToolProcess

LEVELS = ("O0", "O1", "O2", "O3", "Os", "Oz")
FLAGS: FlagKinds = {
    **pass_builder.FLAGS,
    **dict.fromkeys((*LEVELS, "enable-debugify", "module-summary", "module-hash"), Kind.SWITCH),
    "disable-pipeline-verification": Kind.SWITCH,
    "passes": Kind.TEXT,
}
_WATCHERS = ("print-changed", "print-pass-numbers", "print-pipeline-passes", "time-passes")
"""Library options whose output would name BitcodeWriterPass, which this LLVM cannot put in a pipeline."""


def print_pass_names(tool: ToolProcess) -> None:
    tool.llvm.call("PassBuilder::printPassNames", cxx.allocate(SIZE["PassBuilder"]), tool.llvm.call("outs"))


def run(job: Job, output: Address | None) -> None:
    flags, llvm = job.flags, job.tool.llvm
    text = _pipeline_text(flags)
    writes_bitcode = output is not None and not flags.on("S")
    watchers = [name for name in _WATCHERS if name in flags.library]
    if writes_bitcode and watchers:
        raise CannotHonour(f"honour '-{watchers[0]}' while it writes bitcode: add -S or -disable-output")
    builder = PassBuilder(job)
    passes = cxx.allocate(SIZE["ModulePassManager"])
    debugify = flags.on("enable-debugify") and not flags.on("debugify-each")
    if debugify:
        builder.add(passes, "debugify")
    if text:
        builder.add(passes, text)
    if flags.on("verify-each") or not flags.on("disable-verify"):
        builder.add(passes, "verify")
    if debugify:
        builder.add(passes, "check-debugify")
    if output is not None and not writes_bitcode:
        builder.add(passes, "print")
        printer = cxx.vector_items(passes)[-1] + cxx.WORD
        cxx.write_int(printer + OFFSET["PrintModulePass::OS"], output)
        cxx.write_int(printer + OFFSET["PrintModulePass::EmitSummaryIndex"], flags.on("module-summary"), 1)
    if flags.library_switch("print-pipeline-passes"):
        _print_pipeline(job, builder, passes)
        return
    preserved = cxx.allocate(SIZE["PreservedAnalyses"])
    llvm.call("ModulePassManager::run", preserved, passes, job.module, builder.module_analyses)
    if output is not None and writes_bitcode:
        if "debug-pass-manager" in flags:
            job.tool.say("Running pass: BitcodeWriterPass on [module]\n")
        options = bytes([True, flags.on("module-summary"), flags.on("module-hash")])
        writer = cxx.store(output.to_bytes(cxx.WORD, "little") + options)
        llvm.call("BitcodeWriterPass::run", preserved, writer, job.module, builder.module_analyses)
    # Some passes, aa-eval for one, print their report as they are destroyed.
    for each in cxx.vector_items(passes):
        cxx.delete(each)
    builder.close()


def _pipeline_text(flags: Flags) -> str:
    if flags.library.get("debug-pass", "Disabled") != "Disabled":
        raise Failure(
            "-debug-pass does not work with the new PM, either use -debug-pass-manager, or use the legacy PM\n"
        )
    levels = [level for level in LEVELS if flags.on(level)]
    if len(levels) > 1:
        raise Failure("Cannot specify multiple -O#\n")
    if levels and "passes" in flags:
        raise Failure("Cannot specify -O# and --passes=/--foo-pass, use -passes='default<O#>,other-pass'\n")
    return f"default<{levels[0]}>" if levels else flags.text("passes")


def _print_pipeline(job: Job, builder: PassBuilder, passes: Address) -> None:
    tool, scratch = job.tool, files.Scratch(job.tool)
    # A member function and its object are called just as a function_ref's two halves are.
    names = cxx.Pair(tool.llvm.address("PassInstrumentationCallbacks::getPassNameForClassName"), builder.callbacks)
    tool.llvm.call("ModulePassManager::printPipeline", passes, scratch.stream, names)
    try:
        builder.add(cxx.allocate(SIZE["ModulePassManager"]), scratch.text())
    except Failure:
        # Where a pass has no name, `opt` prints that of its class, and the text here has a gap.
        raise CannotHonour("honour '-print-pipeline-passes' for a pipeline that cannot be parsed back") from None
    tool.write(tool.llvm.call("outs"), scratch.text() + "\n")
