"""`llc`."""

import os
import re
from dataclasses import dataclass

from litcheck_harness.llvm.drivers import attributes, files, legacy_passes, target, target_options
from litcheck_harness.llvm.drivers.command_line import Grammar
from litcheck_harness.llvm.drivers.diagnostics import Diagnostics
from litcheck_harness.llvm.drivers.flags import Flags, FlagTypes, ValueType, choices
from litcheck_harness.llvm.drivers.job import DriverJob
from litcheck_harness.llvm.drivers.process import CannotHonour, ToolError, ToolProcess
from litcheck_harness.llvm.drivers.target_options import field, set_bit
from litcheck_harness.llvm.drivers.triple import Triple, normalize
from litcheck_harness.llvm.native import cxx
from litcheck_harness.llvm.native.abi import Address
from litcheck_harness.llvm.native.layout import OFFSET, SIZE, SLOT

FLAGS: FlagTypes = {
    **files.FLAGS,
    **target.FLAGS,
    **attributes.FLAGS,
    **dict.fromkeys(("asm-verbose", "dwarf-directory", "preserve-as-comments", "show-mc-encoding"), ValueType.SWITCH),
    **dict.fromkeys(("O", "binutils-version", "split-dwarf-file", "split-dwarf-output", "x"), ValueType.TEXT),
    "filetype": choices("asm obj null"),
    "output-asm-variant": ValueType.UINT,
}
GRAMMAR = Grammar(FLAGS, {"W": "no-warn"}, prefix="O")


@dataclass
class _TargetChoice:
    """The target is chosen during parsing, as soon as the module's triple is known."""

    tool: ToolProcess
    flags: Flags
    machine: Address = 0
    os: str = ""

    def layout(self, own_triple: str, _own_layout: str) -> str:
        llvm, flags = self.tool.llvm, self.flags
        name = normalize(llvm, flags.text("mtriple")) if flags.text("mtriple") else own_triple
        if not name:
            name = cxx.read_string(llvm.call_into(cxx.allocate(cxx.STRING), "sys::getDefaultTargetTriple"))
        triple = Triple.parse(llvm, name)
        try:
            found = target.look_up(self.tool, flags, triple)
        except target.NoSuchTarget as error:
            raise self.tool.error(str(error)) from None
        options = _options(self.tool, flags, triple)
        self.machine = target.create_machine(flags, found, triple, options, int(_level(flags)))
        self.os = triple.os
        return cxx.c_text(
            llvm.call("LLVMCopyStringRepOfTargetData", llvm.call("LLVMCreateTargetDataLayout", self.machine))
        )


def main(tool: ToolProcess, flags: Flags) -> int:
    llvm = tool.llvm
    _check(tool, flags)
    context = files.create_context(tool, flags)
    diagnostics = Diagnostics(tool, context)
    remarks = files.open_remarks(tool, flags, context)
    choice = _TargetChoice(tool, flags)
    if flags.text("mcpu") == "help" or ",".join(flags.every("mattr")).partition(",")[0] == "help":
        choice.layout("", "")  # Making the machine prints the help.
        return 0
    module = files.read_module(tool, flags.input, context, choice.layout, prefix="llc: error: ")
    if flags.text("mtriple"):
        llvm.call("LLVMSetTarget", module, os.fsencode(normalize(llvm, flags.text("mtriple"))))
    output = _open(tool, _output_path(flags, choice.os))
    _adjust_machine(tool, flags, choice.machine, module, output.path)
    split_path = flags.text("split-dwarf-output")
    split = _open(tool, split_path, f"'{split_path}': ") if split_path else None
    if files.is_broken(tool, flags, module):
        raise tool.error(f"'{'<stdin>' if flags.input == '-' else flags.input}': input module cannot be verified")
    _refuse_unprintable_collectors(tool, flags, module)
    attributes.apply(llvm, flags, context, module)
    if "mc-relax-all" in flags and flags.text("filetype") != "obj":
        tool.say("llc: warning: : warning: ignoring -mc-relax-all because filetype != obj")
    triple = Triple.of_module(llvm, module)
    job = DriverJob(tool, flags, context, module, triple, choice.machine, target.library_info(flags, triple))
    _generate(job, output, split, diagnostics)
    for file in filter(None, (output, split, remarks)):
        file.keep()
    return 0


def _level(flags: Flags) -> str:
    """LLVM reads one character, and ignores the rest."""
    return flags.text("O", "2")[:1]


def _check(tool: ToolProcess, flags: Flags) -> None:
    language = flags.text("x")
    if language not in ("", "ir", "mir"):
        raise tool.error("input language must be '', 'IR' or 'MIR'")
    if language == "mir" or (not language and flags.input.endswith(".mir")):
        raise CannotHonour(f"read '{flags.input}': it has no MIR parser")
    if _level(flags) not in ("0", "1", "2", "3"):
        raise tool.error("invalid optimization level.")
    version = re.fullmatch(r"|none|0*([1-9][0-9]{0,9})(?:\.0*([0-9]{1,10}))?", flags.text("binutils-version"))
    if not version or any(int(part) >= 2**32 for part in version.groups("0")):
        raise tool.error("invalid -binutils-version, accepting 'none' or major.minor")


def _refuse_unprintable_collectors(tool: ToolProcess, flags: Flags, module: Address) -> None:
    """Without the printer for a collector's tables LLVM would crash, where the real tool does not."""
    if any(flags.library.get(stop) for stop in ("stop-before", "stop-after")):
        return
    for function in attributes.walk(tool.llvm, "Function", module):
        if (name := tool.llvm.call("LLVMGetGC", function)) and cxx.c_text(name) in ("erlang", "ocaml"):
            raise CannotHonour(f"compile for the collector '{cxx.c_text(name)}': it has no printer for its tables")


def _options(tool: ToolProcess, flags: Flags, triple: Triple) -> Address:
    options = target_options.from_flags(flags, triple)
    if triple.arch in ("i386", "x86_64") and flags.text("fp-contract", "on") != "on":
        tool.say("llc: warning: X86 backend ignores --fp-contract setting; use IR fast-math flags instead.")
    version = tool.llvm.call("TargetMachine::parseBinutilsVersion", cxx.string_ref(flags.text("binutils-version")))
    cxx.write_int(field(options, "BinutilsVersion"), version)
    set_bit(options, "MCOptions.ShowMCEncoding", flags.on("show-mc-encoding"))
    set_bit(options, "MCOptions.AsmVerbose", flags.on("asm-verbose", True))
    set_bit(options, "MCOptions.PreserveAsmComments", flags.on("preserve-as-comments", True))
    variant = flags.optional_number("output-asm-variant")
    cxx.write_int(field(options, "MCOptions.OutputAsmVariant"), cxx.optional_enum(variant))
    cxx.string(flags.text("split-dwarf-file"), at=field(options, "MCOptions.SplitDwarfFile"))
    directory = flags.on("dwarf-directory") if "dwarf-directory" in flags else 2  # DefaultDwarfDirectory
    cxx.write_int(field(options, "MCOptions.MCUseDwarfDirectory"), directory, 4)
    return options


def _adjust_machine(tool: ToolProcess, flags: Flags, machine: Address, module: Address, output: str) -> None:
    own_model = tool.llvm.call("Module::getCodeModel", module)
    if "code-model" not in flags and own_model >> 32 & 0xFF:
        cxx.write_int(machine + OFFSET["TargetMachine::CMModel"], own_model & 0xFFFFFFFF, 4)
    if "large-data-threshold" in flags:
        cxx.write_int(machine + OFFSET["TargetMachine::LargeDataThreshold"], flags.number("large-data-threshold"))
    if flags.number("float-abi"):
        cxx.write_int(field(target.options_of(machine), "FloatABIType"), flags.number("float-abi"), 4)
    cxx.string(output, at=field(target.options_of(machine), "ObjectFilenameForDebug"))


def _output_path(flags: Flags, system: str) -> str:
    kind = flags.text("filetype", "asm")
    if flags.text("o") or flags.input == "-" or kind == "null":
        return flags.text("o") or "-"
    suffix = ".s" if kind == "asm" else ".obj" if system == "windows" else ".o"
    return re.sub(r"\.(bc|ll|mir)\Z", "", flags.input) + suffix


def _open(tool: ToolProcess, path: str, place: str = "") -> files.OutputFile:
    try:
        return files.OutputFile.open(tool, path)
    except OSError as error:
        raise tool.error(f"{place}{error.strerror}") from None


def _generate(
    job: DriverJob, output: files.OutputFile, split: files.OutputFile | None, diagnostics: Diagnostics
) -> None:
    tool, flags, llvm = job.tool, job.flags, job.tool.llvm
    # The writer of an object file goes back to fill in its headers.
    can_seek = cxx.read(output.stream + OFFSET["raw_fd_ostream::SupportsSeeking"], 1)
    scratch = files.Scratch(tool) if flags.number("filetype") and not can_seek else None
    stream = (scratch or output).stream
    manager = legacy_passes.create_manager(job, target.options_of(job.machine))
    info = cxx.allocate(SIZE["MachineModuleInfoWrapperPass"])
    llvm.call("MachineModuleInfoWrapperPass", info, job.machine)
    machine_code = info + OFFSET["MachineModuleInfoWrapperPass::MMI.Context"]
    diagnostics.watch_machine_code(machine_code)
    arguments = (stream, split.stream if split else 0, flags.number("filetype"), flags.on("disable-verify"), info)
    failed = cxx.call_virtual(job.machine, SLOT["TargetMachine::addPassesToEmitFile"], manager, *arguments) & 0xFF
    if failed and not diagnostics.has_errors:
        raise tool.error("target does not support generation of this file type")
    lowering = cxx.call_virtual(job.machine, SLOT["TargetMachine::getObjFileLowering"])
    cxx.call_virtual(lowering, SLOT["TargetLoweringObjectFile::Initialize"], machine_code, job.machine)
    llvm.call("legacy::PassManager::run", manager, job.module)
    cxx.delete(manager)  # The assembly printer holds text back until it is destroyed.
    if diagnostics.has_errors:
        raise ToolError("")
    if scratch:
        tool.write(output.stream, scratch.text())
