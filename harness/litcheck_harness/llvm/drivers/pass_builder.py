"""llvm::PassBuilder with its analyses and instrumentation, set up as `opt` sets them up."""

import ctypes
import re

from litcheck_harness.llvm.drivers import profiles, target
from litcheck_harness.llvm.drivers.flags import FlagTypes, ValueType
from litcheck_harness.llvm.drivers.job import DriverJob
from litcheck_harness.llvm.drivers.process import CannotHonour, ToolError
from litcheck_harness.llvm.native import cxx
from litcheck_harness.llvm.native.abi import Address
from litcheck_harness.llvm.native.layout import OFFSET, SIZE

_QUIET, _VERBOSE = 2, 3
FLAGS: FlagTypes = {
    **profiles.FLAGS,
    **dict.fromkeys(("verify-each", "debugify-each", "disable-loop-unrolling", "enable-loopfusion"), ValueType.SWITCH),
    "aa-pipeline": ValueType.TEXT,
    "debug-pass-manager": {"": 1, "quiet": _QUIET, "verbose": _VERBOSE},
}
_LEVELS = ("Module", "CGSCC", "Function", "Loop")


class PassBuilder:
    def __init__(self, job: DriverJob) -> None:
        self._job, self._llvm = job, job.tool.llvm
        self._analyses = {level: cxx.allocate(SIZE["ModuleAnalysisManager"]) for level in _LEVELS}
        self.module_analyses = self._analyses["Module"]
        self.callbacks = cxx.allocate(SIZE["PassInstrumentationCallbacks"])
        self._instrumentation = self._instrument()
        self.address = self._construct()
        for level, manager in self._analyses.items():
            self._llvm.call(f"PassBuilder::register{level}Analyses", self.address, manager)
        self._llvm.call("PassBuilder::crossRegisterProxies", self.address, *reversed(self._analyses.values()), 0)
        self._configure_analyses()

    def add(self, passes: Address, text: str, complaint: str = "opt") -> None:
        if error := self._job.tool.take_error(
            "PassBuilder::parsePassPipeline", self.address, passes, cxx.string_ref(text)
        ):
            if polly := re.search(r"'((?:print<|require<)?polly[^']*)'", error):
                raise CannotHonour(f"run the pass '{polly[1]}': it has no Polly")
            raise ToolError(f"{complaint}: {error}\n")

    def close(self) -> None:
        """Timers and some analyses print their report as they are destroyed."""
        self._llvm.call("StandardInstrumentations::destroy", self._instrumentation)
        for level, manager in self._analyses.items():
            self._llvm.call(f"{level}AnalysisManager::destroy", manager)

    def _instrument(self) -> Address:
        flags = self._job.flags
        logging = flags.number("debug-pass-manager")
        print_options = (logging == _VERBOSE) | (logging == _QUIET) << 8
        standard = cxx.allocate(SIZE["StandardInstrumentations"])
        self._llvm.call(
            "StandardInstrumentations",
            standard,
            self._job.context,
            bool(logging),
            flags.on("verify-each"),
            print_options,
        )
        self._llvm.call("StandardInstrumentations::registerCallbacks", standard, self.callbacks, self.module_analyses)
        if flags.on("debugify-each"):
            each = cxx.allocate(SIZE["DebugifyEachInstrumentation"])
            cxx.write_int(each + OFFSET["DebugifyEachInstrumentation::Mode"], 1, 4)  # SyntheticDebugInfo
            self._llvm.call(
                "DebugifyEachInstrumentation::registerCallbacks", each, self.callbacks, self.module_analyses
            )
        return standard

    def _construct(self) -> Address:
        flags, at = self._job.flags, cxx.allocate(SIZE["PipelineTuningOptions"])
        self._llvm.call("PipelineTuningOptions", at)
        cxx.write_int(at + OFFSET["PipelineTuningOptions::LoopUnrolling"], not flags.on("disable-loop-unrolling"), 1)
        cxx.write_int(at + OFFSET["PipelineTuningOptions::LoopFusion"], flags.on("enable-loopfusion"), 1)
        tuning = cxx.by_value(ctypes.string_at(at, SIZE["PipelineTuningOptions"]))
        builder, file_system = cxx.allocate(SIZE["PassBuilder"]), cxx.allocate(cxx.WORD)
        self._llvm.call_into(file_system, "vfs::getRealFileSystem")
        profile = cxx.allocate(SIZE["PGOOptions"] + cxx.WORD)
        profiles.construct(self._llvm, flags, profile)
        if self._job.machine:
            profiles.construct(self._llvm, flags, self._job.machine + OFFSET["TargetMachine::PGOOption"])
        self._llvm.call("PassBuilder", builder, self._job.machine, tuning, profile, self.callbacks, file_system)
        return builder

    def _configure_analyses(self) -> None:
        """`opt` registers its own of these first. That takes a template, so the default ones are overwritten."""
        job = self._job
        aliases, names = cxx.allocate(SIZE["AAManager"]), cxx.string_ref(job.flags.text("aa-pipeline", "default"))
        if error := job.tool.take_error("PassBuilder::parseAAPipeline", self.address, aliases, names):
            raise ToolError(f"opt: {error}\n")
        cxx.copy(self._registered("Function", "AAManager"), aliases, SIZE["AAManager"])
        library = self._registered("Function", "TargetLibraryAnalysis")
        self._llvm.call("TargetLibraryInfoImpl::copy", library, job.library_info)
        cxx.write_int(library + SIZE["TargetLibraryInfoImpl"], True, 1)  # It is held in an optional.
        if job.machine:
            arguments = target.runtime_library_arguments(job.triple, target.options_of(job.machine))
            self._llvm.call("RuntimeLibraryAnalysis", self._registered("Module", "RuntimeLibraryAnalysis"), *arguments)

    def _registered(self, level: str, analysis: str) -> Address:
        key = self._llvm.address(f"{analysis}::Key")
        model = next(model for each, model in cxx.dense_map_entries(self._analyses[level], 2) if each == key)
        return model + cxx.WORD  # Past the pointer to the model's virtual table.
