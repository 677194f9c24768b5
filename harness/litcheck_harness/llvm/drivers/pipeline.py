"""`opt -passes=`: builds a pipeline for the new pass manager, and runs it."""

import re

from litcheck_harness.llvm.drivers import files, pass_builder, writers
from litcheck_harness.llvm.drivers.flags import Flags, FlagTypes, ValueType
from litcheck_harness.llvm.drivers.job import DriverJob
from litcheck_harness.llvm.drivers.pass_builder import PassBuilder
from litcheck_harness.llvm.drivers.process import CannotHonour, ToolError, ToolProcess
from litcheck_harness.llvm.native import cxx
from litcheck_harness.llvm.native.abi import Address
from litcheck_harness.llvm.native.layout import SIZE

LEVELS = ("O0", "O1", "O2", "O3", "Os", "Oz")
FLAGS: FlagTypes = {
    **pass_builder.FLAGS,
    **writers.FLAGS,
    **dict.fromkeys((*LEVELS, "enable-debugify", "disable-pipeline-verification"), ValueType.SWITCH),
    "passes": ValueType.TEXT,
}


def print_pass_names(tool: ToolProcess) -> None:
    tool.llvm.call("PassBuilder::printPassNames", cxx.allocate(SIZE["PassBuilder"]), tool.llvm.call("outs"))


def run(job: DriverJob, output: Address | None) -> None:
    flags, llvm = job.flags, job.tool.llvm
    text = _pipeline_text(flags)
    builder = PassBuilder(job)
    passes = cxx.allocate(SIZE["ModulePassManager"])
    debugify = flags.on("enable-debugify")
    if debugify:
        builder.add(passes, "debugify")
    if text:
        builder.add(passes, text)
    if flags.on("verify-each") or not flags.on("disable-verify"):
        builder.add(passes, "verify")
    if debugify:
        builder.add(passes, "check-debugify")
    if output is not None:
        writers.add(job, builder, passes, output)
    if flags.library_switch("print-pipeline-passes"):
        _print_pipeline(job, builder, passes)
        return
    preserved = cxx.allocate(SIZE["PreservedAnalyses"])
    llvm.call_into(preserved, "ModulePassManager::run", passes, job.module, builder.module_analyses)
    # Some passes, aa-eval for one, print their report as they are destroyed.
    for each in cxx.vector_items(passes):
        cxx.delete(each)
    builder.close()


def _pipeline_text(flags: Flags) -> str:
    if flags.library.get("debug-pass", "Disabled") != "Disabled":
        raise ToolError(
            "-debug-pass does not work with the new PM, either use -debug-pass-manager, or use the legacy PM\n"
        )
    levels = [level for level in LEVELS if flags.on(level)]
    if len(levels) > 1:
        raise ToolError("Cannot specify multiple -O#\n")
    if levels and "passes" in flags:
        raise ToolError("Cannot specify -O# and --passes=/--foo-pass, use -passes='default<O#>,other-pass'\n")
    return f"default<{levels[0]}>" if levels else flags.text("passes")


def _print_pipeline(job: DriverJob, builder: PassBuilder, passes: Address) -> None:
    tool, scratch = job.tool, files.Scratch(job.tool)
    # A member function and its object are called just as a function_ref's two halves are.
    names = cxx.Pair(tool.llvm.address("PassInstrumentationCallbacks::getPassNameForClassName"), builder.callbacks)
    tool.llvm.call("ModulePassManager::printPipeline", passes, scratch.stream, names)
    text = scratch.text()
    # Where a pass has no name, `opt` prints that of its class, and the text here has a gap.
    if text and re.search(r"(^|[,(])($|[,)<])|(require|invalidate)<>", text):
        raise CannotHonour("honour '-print-pipeline-passes' for a pipeline with a pass that has no name")
    tool.write(tool.llvm.call("outs"), f"{text}\n")
    if not job.flags.on("disable-pipeline-verification"):
        builder.add(cxx.allocate(SIZE["ModulePassManager"]), text, "Could not parse dumped pass pipeline")
