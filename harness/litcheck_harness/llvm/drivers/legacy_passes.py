"""The legacy pass manager: all of `llc`, and the code generator's IR passes that `opt` takes as flags."""

import re

from litcheck_harness.llvm.drivers import pipeline, target, target_options
from litcheck_harness.llvm.drivers.command_line import pass_info
from litcheck_harness.llvm.drivers.flags import Flags
from litcheck_harness.llvm.drivers.job import DriverJob
from litcheck_harness.llvm.drivers.process import CannotHonour, ToolError
from litcheck_harness.llvm.native import cxx
from litcheck_harness.llvm.native.abi import Address, call_address
from litcheck_harness.llvm.native.layout import OFFSET, SIZE, SLOT

# `opt` keeps the legacy pass manager for the code generator's passes, save some that it has moved already.
_LEGACY = """(?x)
    (x86|xcore|wasm|systemz|ppc|nvvm|nvptx|mips|lanai|hexagon|bpf|avr|thumb2|arm|si|gcn|amdgpu|aarch64|amdgcn|riscv|dxil)-.*
    | .*-eh-prepare.* | (dot|view)-regions(-only)? | expand-(reductions|memcmp|ir-insts) | lower-amx-(type|intrinsics)
    | interleaved-(load-combine|access) | safe-stack | cost-model | codegenprepare | unreachableblockelim
    | verify-safepoint-ir | atomic-expand | expandvp | mve-tail-predication | global-merge | pre-isel-intrinsic-lowering
    | indirectbr-expand | generic-to-nvvm | loop-reduce | replace-with-veclib | jmc-instrumenter | select-optimize
    | structurizecfg | fix-irreducible | callbrprepare | scalarizer
"""
_MOVED = """(?x)
    nvvm-(reflect|intr-range) | amdgpu-(simplifylib|image-intrinsic-opt|usenative|promote-alloca(-to-vector)?)
    | amdgpu-(lower-kernel-attributes|printf-runtime-binding|always-inline)
"""
_WRONG_SYNTAX = """\
The `opt -passname` syntax for the new pass manager is not supported, please use `opt -passes=<pipeline>` (or the `-p` \
alias for a more concise version).
See https://llvm.org/docs/NewPassManager.html#invoking-opt for more details on the pass pipeline syntax.

"""


def are_asked_for(flags: Flags) -> bool:
    legacy = "passes" not in flags and (flags.on("bugpoint-enable-legacy-pm") or any(map(_is_legacy, flags.passes)))
    if flags.passes and not legacy:
        raise ToolError(_WRONG_SYNTAX)
    return legacy


def create_manager(job: DriverJob, options: Address) -> Address:
    """A pass manager that knows the target's libraries."""
    llvm = job.tool.llvm
    manager = llvm.call("LLVMCreatePassManager")
    for name, arguments in (
        ("TargetLibraryInfoWrapperPass", [job.library_info]),
        ("RuntimeLibraryInfoWrapper", target.runtime_library_arguments(job.triple, options)),
    ):
        wrapper = cxx.allocate(SIZE[name])
        llvm.call(name, wrapper, *arguments)
        llvm.call("legacy::PassManager::add", manager, wrapper)
    return manager


def run(job: DriverJob, output: Address | None) -> None:
    flags, llvm = job.flags, job.tool.llvm
    if any(flags.on(level) for level in pipeline.LEVELS):
        raise ToolError("Cannot use -O# with legacy PM.\n")
    for name in pipeline.FLAGS:
        if name in flags and name != "verify-each":
            raise CannotHonour(f"honour '-{name}' with passes that are named as flags")
    manager = create_manager(job, target_options.from_flags(flags, job.triple))

    def add(each: Address) -> None:
        llvm.call("legacy::PassManager::add", manager, each)

    if job.machine:
        llvm.call("LLVMAddAnalysisPasses", job.machine, manager)
        add(cxx.call_virtual(job.machine, SLOT["TargetMachine::createPassConfig"], manager))
    for name in flags.passes:
        add(call_address(cxx.read(pass_info(llvm, name) + OFFSET["PassInfo::NormalCtor"])))
        if flags.on("verify-each"):
            add(llvm.call("createVerifierPass", True))
    if not flags.on("disable-verify") and not flags.on("verify-each"):
        add(llvm.call("createVerifierPass", True))
    if output and flags.on("S"):
        add(llvm.call("createPrintModulePass", output, cxx.string(), False))
    llvm.call("legacy::PassManager::run", manager, job.module)
    if output and not flags.on("S"):
        llvm.call("WriteBitcodeToFile", job.module, output, True, 0, False, 0)
    cxx.delete(manager)


def _is_legacy(name: str) -> bool:
    return bool(re.fullmatch(_LEGACY, name)) and not re.fullmatch(_MOVED, name)
