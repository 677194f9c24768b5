"""`opt`'s flags for profile-guided pipelines, as an optional llvm::PGOOptions."""

from litcheck_harness.llvm.drivers.flags import Flags, FlagTypes, ValueType, choices
from litcheck_harness.llvm.drivers.process import CannotHonour
from litcheck_harness.llvm.native import cxx
from litcheck_harness.llvm.native.abi import Address
from litcheck_harness.llvm.native.layout import SIZE
from litcheck_harness.llvm.native.library import Library

_FILES = ("profile-file", "cs-profilegen-file", "profile-remapping-file", "memory-profile-file")
_SWITCHES = ("debug-info-for-profiling", "pseudo-probe-for-profiling")
FLAGS: FlagTypes = {
    **dict.fromkeys(_FILES, ValueType.TEXT),
    **dict.fromkeys(_SWITCHES, ValueType.SWITCH),
    "cspgo-kind": choices("nocspgo cspgo-instr-gen-pipeline cspgo-instr-use-pipeline"),
    "pgo-cold-func-opt": choices("default optsize minsize optnone"),
    "pgo-kind": choices("nopgo pgo-instr-gen-pipeline pgo-instr-use-pipeline pgo-sample-use-pipeline"),
}
_GENERATE, _USE, _SAMPLE = 1, 2, 3


def construct(llvm: Library, flags: Flags, at: Address) -> None:
    """Fills an empty optional, unless no flag asks for it."""
    action, sensitive = flags.number("pgo-kind"), flags.number("cspgo-kind")
    profile, generated, remapping, memory = map(flags.text, _FILES)
    if not (action or sensitive or memory or any(map(flags.on, _SWITCHES))):
        return
    if sensitive == _GENERATE and (not generated or action in (_GENERATE, _SAMPLE)):
        raise CannotHonour("honour '-cspgo-kind': it needs -cs-profilegen-file, and no -pgo-kind but instr-use")
    if sensitive == _USE and action != _USE:
        raise CannotHonour("honour '-cspgo-kind': it needs -pgo-kind=pgo-instr-use-pipeline")
    files = (
        profile if action else "",
        generated if sensitive == _GENERATE else "",
        remapping if action in (_USE, _SAMPLE) or (sensitive and not action) else "",
        memory,
    )
    switches = [flags.on(name) and not action for name in _SWITCHES]
    cold = flags.number("pgo-cold-func-opt")
    llvm.call("PGOOptions", at, *(cxx.string(name) for name in files), action, sensitive, cold, *switches, False)
    cxx.write_int(at + SIZE["PGOOptions"], True, 1)
