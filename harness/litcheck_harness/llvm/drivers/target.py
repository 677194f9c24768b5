"""From the flags to a TargetMachine, and to the library functions that the target has."""

from litcheck_harness.llvm.drivers import target_options
from litcheck_harness.llvm.drivers.flags import Flags, FlagTypes, ValueType, choices
from litcheck_harness.llvm.drivers.process import CannotHonour, ToolProcess
from litcheck_harness.llvm.drivers.triple import Triple
from litcheck_harness.llvm.native import cxx
from litcheck_harness.llvm.native.abi import Address, Argument, ByMachine, call_address
from litcheck_harness.llvm.native.layout import OFFSET, SIZE
from litcheck_harness.llvm.native.library import Library

FLAGS: FlagTypes = {
    **target_options.FLAGS,
    **dict.fromkeys(("march", "mattr", "mcpu", "mtriple"), ValueType.TEXT),
    "code-model": choices("tiny small kernel medium large"),
    "disable-simplify-libcalls": ValueType.SWITCH,
    "large-data-threshold": ValueType.ULONG,
    "relocation-model": choices("static pic dynamic-no-pic ropi rwpi ropi-rwpi"),
}
_EXPERIMENTAL = ("arc", "csky", "dxil", "m68k", "xtensa")
"""Back ends that some builds of LLVM have, and this one has not."""
_NATIVE = ByMachine("x86", "AArch64").on()
_NEVER_PARSED = ("NVPTX", "SPIRV", "XCore")
"""Back ends that have no assembly parser in any build."""


class NoSuchTarget(Exception):
    """With LLVM's message."""


def cpu(llvm: Library, flags: Flags) -> str:
    return cxx.c_text(llvm.call("LLVMGetHostCPUName")) if flags.text("mcpu") == "native" else flags.text("mcpu")


def features(llvm: Library, flags: Flags) -> str:
    host = [cxx.c_text(llvm.call("LLVMGetHostCPUFeatures"))] if flags.text("mcpu") == "native" else []
    named = [feature for value in (*host, *flags.every("mattr")) for feature in value.split(",") if feature]
    return ",".join((feature if feature[0] in "+-" else f"+{feature}").lower() for feature in named)


def look_up(tool: ToolProcess, flags: Flags, triple: Triple) -> Address:
    """The llvm::Target. As in LLVM, -march rewrites the triple."""
    complaint, march = cxx.string(), flags.text("march")
    if target := triple.llvm.call("TargetRegistry::lookupTarget", cxx.string_ref(march), triple.address, complaint):
        _refuse_to_parse_assembly(tool, target)
        return target
    if (arch := march or triple.arch) in _EXPERIMENTAL:
        raise CannotHonour(f"compile for '{arch}': it has no such back end")
    raise NoSuchTarget(cxx.read_string(complaint))


def forget_all(llvm: Library) -> None:
    """For a tool that registers no back end. With one, LLVM would parse module assembly as it writes bitcode."""
    cxx.write_int(llvm.address("FirstTarget"), 0)


def _refuse_to_parse_assembly(tool: ToolProcess, target: Address) -> None:
    """Without a parser LLVM would crash or leave something out, where the real tool does neither."""
    back_end = cxx.c_text(cxx.read(target + OFFSET["Target::BackendName"]))

    def refuse() -> None:
        raise CannotHonour(f"read inline assembly for {back_end}: it has an assembly parser for {_NATIVE} only")

    parser = target + OFFSET["Target::MCAsmParserCtorFn"]
    if not cxx.read(parser) and back_end not in _NEVER_PARSED:
        cxx.write_int(parser, tool.callback(refuse, 0))


def create_machine(flags: Flags, target: Address, triple: Triple, options: Address, level: int) -> Address:
    return call_address(
        cxx.read(target + OFFSET["Target::TargetMachineCtorFn"]),
        target,
        triple.address,
        cxx.string_ref(cpu(triple.llvm, flags)),
        cxx.string_ref(features(triple.llvm, flags)),
        options,
        cxx.optional_enum(flags.optional_number("relocation-model")),
        cxx.optional_enum(flags.optional_number("code-model")),
        level,
        False,
    )


def options_of(machine: Address) -> Address:
    return machine + OFFSET["TargetMachine::Options"]


def library_info(flags: Flags, triple: Triple) -> Address:
    """A TargetLibraryInfoImpl."""
    info = cxx.allocate(SIZE["TargetLibraryInfoImpl"])
    triple.llvm.call("TargetLibraryInfoImpl", info, triple.address, flags.number("vector-library"))
    if flags.on("disable-simplify-libcalls"):
        triple.llvm.call("TargetLibraryInfoImpl::disableAllFunctions", info)
    return info


def runtime_library_arguments(triple: Triple, options: Address) -> list[Argument]:
    """What RuntimeLibraryAnalysis and its legacy wrapper are constructed from."""
    exceptions, float_abi, eabi, vectors = (
        cxx.read(target_options.field(options, name), 4)
        for name in ("ExceptionModel", "FloatABIType", "EABIVersion", "VecLib")
    )
    abi = cxx.read_string(target_options.field(options, "MCOptions.ABIName"))
    return [triple.address, exceptions, float_abi, eabi, cxx.string_ref(abi), vectors]
