"""Sizes, offsets and virtual slots of LLVM 22's classes, for a build with assertions.

Each name reads as the C++ that it stands for. tests/llvm/test_layout.py holds them against LLVM's headers.
"""

from collections.abc import Mapping

from litcheck_harness.llvm.native.abi import MACHINE, ByMachine


class _Table:
    def __init__(self, entries: Mapping[str, int | ByMachine[int]]) -> None:
        self._entries = entries
        self._here = self.on(MACHINE)

    def __getitem__(self, name: str) -> int:
        return self._here[name]

    def on(self, machine: str) -> dict[str, int]:
        return {name: each if isinstance(each, int) else each.on(machine) for name, each in self._entries.items()}


SIZE = _Table(
    {
        "AAManager": 48,
        "BitcodeModule": 64,
        "DebugifyEachInstrumentation": 40,
        "LLVMRemarkFileHandle": 16,
        "MachineModuleInfoWrapperPass": ByMachine(2520, 2592),
        "ModuleAnalysisManager": 96,
        "ModulePassManager": 24,
        "ParserCallbacks": 120,
        "PassBuilder": ByMachine(2192, 2288),
        "PassInstrumentationCallbacks": 1472,
        "PGOOptions": ByMachine(48, 144),
        "PipelineTuningOptions": 28,
        "PreservedAnalyses": 96,
        "RuntimeLibraryInfoWrapper": 24576,
        "SMDiagnostic": ByMachine(192, 360),
        "StandardInstrumentations": ByMachine(928, 1048),
        "std::string": ByMachine(8, 32),
        "TargetLibraryInfoImpl": 224,
        "TargetLibraryInfoWrapperPass": 352,
        "TargetOptions": ByMachine(240, 432),
        "ToolOutputFile": ByMachine(128, 152),
        "Triple": ByMachine(32, 56),
    }
)

OFFSET = _Table(
    {
        "BitcodeLTOInfo::HasSummary": 1,
        "DebugifyEachInstrumentation::Mode": 24,
        "DiagnosticInfo::Kind": 8,
        "DiagnosticInfo::Severity": 12,
        "DiagnosticInfoSrcMgr::Diagnostic": 16,
        "DiagnosticInfoSrcMgr::InlineAsmDiag": 40,
        "DiagnosticInfoSrcMgr::LocCookie": 48,
        "MachineModuleInfoWrapperPass::MMI.Context": 40,
        "MCContext::DiagHandler": ByMachine(96, 120),
        "ModuleSummaryIndex::GlobalValueMap._M_t._M_impl._M_node_count": 40,
        "PassInfo::NormalCtor": 48,
        "PipelineTuningOptions::LoopFusion": 5,
        "PipelineTuningOptions::LoopUnrolling": 3,
        "PrintModulePass::EmitSummaryIndex": ByMachine(17, 41),
        "PrintModulePass::OS": 0,
        "raw_fd_ostream::EC": 72,
        "raw_fd_ostream::SupportsSeeking": 53,
        "raw_ostream::OutBufCur": 32,
        "raw_ostream::OutBufStart": 16,
        "SMDiagnostic::Filename": 16,
        "SMDiagnostic::LineContents": ByMachine(48, 96),
        "SMDiagnostic::Message": ByMachine(40, 64),
        "Target::MCAsmParserCtorFn": 112,
        "Target::BackendName": 32,
        "Target::TargetMachineCtorFn": 96,
        "TargetMachine::CMModel": ByMachine(636, 924),
        "TargetMachine::LargeDataThreshold": ByMachine(640, 928),
        "TargetMachine::Options": ByMachine(752, 1136),
        "TargetMachine::PGOOption": ByMachine(696, 984),
        "TargetOptions::AllowFPOpFusion": ByMachine(72, 96),
        "TargetOptions::BBSections": 24,
        "TargetOptions::BinutilsVersion": 0,
        "TargetOptions::DebuggerTuning": ByMachine(84, 108),
        "TargetOptions::EABIVersion": ByMachine(80, 104),
        "TargetOptions::ExceptionModel": ByMachine(92, 116),
        "TargetOptions::FloatABIType": ByMachine(68, 92),
        "TargetOptions::GlobalISelAbort": 12,
        "TargetOptions::LoopAlignment": ByMachine(64, 88),
        "TargetOptions::MCOptions": ByMachine(96, 120),
        "TargetOptions::MCOptions.ABIName": ByMachine(128, 152),
        "TargetOptions::MCOptions.Crel": ByMachine(98, 122),
        "TargetOptions::MCOptions.DwarfVersion": ByMachine(116, 140),
        "TargetOptions::MCOptions.EmitDwarfUnwind": ByMachine(112, 136),
        "TargetOptions::MCOptions.ImplicitMapSyms": ByMachine(99, 123),
        "TargetOptions::MCOptions.MCUseDwarfDirectory": ByMachine(120, 144),
        "TargetOptions::MCOptions.OutputAsmVariant": ByMachine(104, 128),
        "TargetOptions::MCOptions.SplitDwarfFile": ByMachine(144, 216),
        "TargetOptions::MCOptions.X86RelaxRelocations": ByMachine(100, 124),
        "TargetOptions::MCOptions.X86Sse2Avx": ByMachine(101, 125),
        "TargetOptions::ObjectFilenameForDebug": ByMachine(232, 400),
        "TargetOptions::StackUsageOutput": 56,
        "TargetOptions::SwiftAsyncFramePointer": 16,
        "TargetOptions::ThreadModel": ByMachine(76, 100),
        "TargetOptions::VecLib": ByMachine(88, 112),
        "ToolOutputFile::OS": ByMachine(120, 144),
        "Triple::Arch": ByMachine(8, 32),
        "Triple::Environment": ByMachine(24, 48),
        "Triple::ObjectFormat": ByMachine(28, 52),
        "Triple::OS": ByMachine(20, 44),
    }
)

TARGET_OPTION_BIT = _Table(
    {
        "NoInfsFPMath": 64,
        "NoNaNsFPMath": 65,
        "NoTrappingFPMath": 66,
        "NoSignedZerosFPMath": 67,
        "EnableAIXExtendedAltivecABI": 68,
        "HonorSignDependentRoundingFPMathOption": 69,
        "NoZerosInBSS": 70,
        "GuaranteedTailCallOpt": 71,
        "StackSymbolOrdering": 72,
        "UseInitArray": 160,
        "DisableIntegratedAS": 161,
        "FunctionSections": 162,
        "DataSections": 163,
        "IgnoreXCOFFVisibility": 164,
        "XCOFFTracebackTable": 165,
        "UniqueSectionNames": 166,
        "UniqueBasicBlockSectionNames": 167,
        "SeparateNamedSections": 168,
        "TLSSize": 171,
        "EmulatedTLS": 179,
        "EnableTLSDESC": 180,
        "EmitStackSizeSection": 182,
        "EnableMachineFunctionSplitter": 184,
        "EnableStaticDataPartitioning": 185,
        "EmitAddrsig": 187,
        "BBAddrMap": 188,
        "EmitCallGraphSection": 384,
        "EmitCallSiteInfo": 385,
        "EnableDebugEntryValues": 387,
        "ForceDwarfFrameSection": 389,
        "XRayFunctionIndex": 390,
        "DebugStrictDwarf": 391,
        "JMCInstrument": 394,
        "VerifyArgABICompliance": 398,
        "MCOptions.MCRelaxAll": ByMachine(768, 960),
        "MCOptions.MCFatalWarnings": ByMachine(770, 962),
        "MCOptions.MCNoWarn": ByMachine(771, 963),
        "MCOptions.MCNoDeprecatedWarn": ByMachine(772, 964),
        "MCOptions.MCNoTypeCheck": ByMachine(773, 965),
        "MCOptions.MCSaveTempLabels": ByMachine(774, 966),
        "MCOptions.MCIncrementalLinkerCompatible": ByMachine(775, 967),
        "MCOptions.FDPIC": ByMachine(776, 968),
        "MCOptions.ShowMCEncoding": ByMachine(777, 969),
        "MCOptions.ShowMCInst": ByMachine(778, 970),
        "MCOptions.AsmVerbose": ByMachine(779, 971),
        "MCOptions.PreserveAsmComments": ByMachine(780, 972),
        "MCOptions.Dwarf64": ByMachine(781, 973),
        "MCOptions.EmitCompactUnwindNonCanonical": ByMachine(1792, 3136),
        "MCOptions.EmitSFrameUnwind": ByMachine(1793, 3137),
    }
)
"""The first bit of each bit-field of TargetOptions."""

SLOT = _Table(
    {
        "cl::Option::getValueExpectedFlagDefault": 1,
        "DiagnosticInfoOptimizationBase::isEnabled": 4,
        "TargetLoweringObjectFile::Initialize": 3,
        "TargetMachine::addPassesToEmitFile": 17,
        "TargetMachine::createPassConfig": 23,
        "TargetMachine::getObjFileLowering": 3,
    }
)

CONSTANT = _Table({"DK_FirstRemark": 14, "DK_LastMachineRemark": 22, "DK_SrcMgr": 26})
