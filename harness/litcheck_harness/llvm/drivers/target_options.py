"""The code generator's flags that `opt` and `llc` share, and the llvm::TargetOptions that they stand for."""

from collections.abc import Mapping

from litcheck_harness.llvm.drivers.flags import Flags, FlagType, FlagTypes, ValueType, choices
from litcheck_harness.llvm.drivers.process import CannotHonour
from litcheck_harness.llvm.drivers.triple import Triple
from litcheck_harness.llvm.native import cxx
from litcheck_harness.llvm.native.abi import Address
from litcheck_harness.llvm.native.layout import OFFSET, SIZE, TARGET_OPTION_BIT

_SWITCHES = {
    "addrsig": "EmitAddrsig",
    "asm-show-inst": "MCOptions.ShowMCInst",
    "basic-block-address-map": "BBAddrMap",
    "call-graph-section": "EmitCallGraphSection",
    "data-sections": "DataSections",
    "debug-entry-values": "EnableDebugEntryValues",
    "dwarf64": "MCOptions.Dwarf64",
    "emit-call-site-info": "EmitCallSiteInfo",
    "emit-compact-unwind-non-canonical": "MCOptions.EmitCompactUnwindNonCanonical",
    "emulated-tls": "EmulatedTLS",
    "enable-jmc-instrument": "JMCInstrument",
    "enable-no-infs-fp-math": "NoInfsFPMath",
    "enable-no-nans-fp-math": "NoNaNsFPMath",
    "enable-no-signed-zeros-fp-math": "NoSignedZerosFPMath",
    "enable-no-trapping-fp-math": "NoTrappingFPMath",
    "enable-sign-dependent-rounding-fp-math": "HonorSignDependentRoundingFPMathOption",
    "enable-tlsdesc": "EnableTLSDESC",
    "fatal-warnings": "MCOptions.MCFatalWarnings",
    "fdpic": "MCOptions.FDPIC",
    "force-dwarf-frame-section": "ForceDwarfFrameSection",
    "function-sections": "FunctionSections",
    "gsframe": "MCOptions.EmitSFrameUnwind",
    "ignore-xcoff-visibility": "IgnoreXCOFFVisibility",
    "incremental-linker-compatible": "MCOptions.MCIncrementalLinkerCompatible",
    "mc-relax-all": "MCOptions.MCRelaxAll",
    "no-deprecated-warn": "MCOptions.MCNoDeprecatedWarn",
    "no-integrated-as": "DisableIntegratedAS",
    "no-type-check": "MCOptions.MCNoTypeCheck",
    "no-warn": "MCOptions.MCNoWarn",
    "nozero-initialized-in-bss": "NoZerosInBSS",
    "partition-static-data-sections": "EnableStaticDataPartitioning",
    "save-temp-labels": "MCOptions.MCSaveTempLabels",
    "separate-named-sections": "SeparateNamedSections",
    "split-machine-functions": "EnableMachineFunctionSplitter",
    "stack-size-section": "EmitStackSizeSection",
    "stack-symbol-ordering": "StackSymbolOrdering",
    "strict-dwarf": "DebugStrictDwarf",
    "tailcallopt": "GuaranteedTailCallOpt",
    "unique-basic-block-section-names": "UniqueBasicBlockSectionNames",
    "unique-section-names": "UniqueSectionNames",
    "vec-extabi": "EnableAIXExtendedAltivecABI",
    "xcoff-traceback-table": "XCOFFTracebackTable",
    "xray-function-index": "XRayFunctionIndex",
}
"""Flags that each set one bit-field."""
_ON_BY_DEFAULT = ("stack-symbol-ordering", "unique-section-names", "xcoff-traceback-table", "xray-function-index")

_BYTES = {
    "crel": ("MCOptions.Crel", False),
    "implicit-mapsyms": ("MCOptions.ImplicitMapSyms", False),
    "x86-relax-relocations": ("MCOptions.X86RelaxRelocations", True),
    "x86-sse2avx": ("MCOptions.X86Sse2Avx", False),
}
"""Flags that each set one `bool`, with its default."""

_VECTOR_LIBRARIES = "none Accelerate Darwin_libsystem_m LIBMVEC MASSV SVML sleefgnuabi ArmPL AMDLIBM"
_NUMBERS: Mapping[str, tuple[str, int, FlagType]] = {
    "align-loops": ("LoopAlignment", 0, ValueType.UINT),
    "debugger-tune": ("DebuggerTuning", 0, choices("_ gdb lldb sce dbx")),
    "dwarf-version": ("MCOptions.DwarfVersion", 0, ValueType.INT),
    "emit-dwarf-unwind": ("MCOptions.EmitDwarfUnwind", 2, choices("always no-compact-unwind default")),
    "exception-model": ("ExceptionModel", 0, choices("default dwarf sjlj arm wineh wasm")),
    "float-abi": ("FloatABIType", 0, choices("default soft hard")),
    "fp-contract": ("AllowFPOpFusion", 1, choices("fast on off")),
    "meabi": ("EABIVersion", 1, choices("_ default 4 5 gnu")),
    "swift-async-fp": ("SwiftAsyncFramePointer", 1, choices("auto always never")),
    "thread-model": ("ThreadModel", 0, choices("posix single")),
    "vector-library": ("VecLib", 0, choices(_VECTOR_LIBRARIES)),
}
"""Flags that each set one 32-bit field, with its default."""

FLAGS: FlagTypes = {
    **dict.fromkeys((*_SWITCHES, *_BYTES, "use-ctors"), ValueType.SWITCH),
    **{name: kind for name, (_, _, kind) in _NUMBERS.items()},
    "basic-block-sections": ValueType.TEXT,
    "target-abi": ValueType.TEXT,
    "tls-size": ValueType.UINT,
}


def field(options: Address, name: str) -> Address:
    return options + OFFSET[f"TargetOptions::{name}"]


def set_bit(options: Address, name: str, value: bool, index: int = 0) -> None:
    byte, bit = divmod(TARGET_OPTION_BIT[name] + index, 8)
    cxx.write_bit(options + byte, bit, value)


def from_flags(flags: Flags, triple: Triple) -> Address:
    options = cxx.allocate(SIZE["TargetOptions"])
    triple.llvm.call("MCTargetOptions", field(options, "MCOptions"))
    cxx.string(at=field(options, "StackUsageOutput"))
    cxx.string(at=field(options, "ObjectFilenameForDebug"))
    cxx.string(flags.text("target-abi"), at=field(options, "MCOptions.ABIName"))
    cxx.write_int(field(options, "GlobalISelAbort"), 1, 4)
    cxx.write_int(field(options, "BBSections"), _basic_block_sections(flags), 4)
    defaults = {
        **dict.fromkeys(_ON_BY_DEFAULT, True),
        "data-sections": triple.has_default_data_sections(),
        "emulated-tls": triple.has_default_emulated_tls(),
        "enable-tlsdesc": triple.has_default_tlsdesc(),
    }
    for flag, name in _SWITCHES.items():
        if flags.on(flag, defaults.get(flag, False)):
            set_bit(options, name, True)
    for flag, (name, usual) in _BYTES.items():
        cxx.write_int(field(options, name), flags.on(flag, usual), 1)
    for flag, (name, default, _) in _NUMBERS.items():
        cxx.write_int(field(options, name), flags.number(flag, default) & 0xFFFFFFFF, 4)
    set_bit(options, "UseInitArray", not flags.on("use-ctors"))
    set_bit(options, "VerifyArgABICompliance", True)
    for index in range(flags.number("tls-size").bit_length() and 8):
        set_bit(options, "TLSSize", bool(flags.number("tls-size") >> index & 1), index)
    return options


def _basic_block_sections(flags: Flags) -> int:
    modes, mode = choices("all _ _ none"), flags.text("basic-block-sections", "none")
    if mode not in modes:
        raise CannotHonour(f"honour '-basic-block-sections={mode}': it takes only 'all' and 'none'")
    return modes[mode]
