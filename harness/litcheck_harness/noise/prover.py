"""Says whether the old and the new checks of a function describe the same computation."""

from collections.abc import Sequence
from typing import NamedTuple

from litcheck_harness.noise.assembly import read_assembly
from litcheck_harness.noise.checks import code_of
from litcheck_harness.noise.dataflow import compare
from litcheck_harness.noise.ir import differ_in_names_of_results, read_ir
from litcheck_harness.noise.mir import read_mir
from litcheck_harness.noise.program import NoProofError, Statement, blocks_of
from litcheck_harness.noise.signatures import SourceFacts
from litcheck_harness.noise.targets.aarch64 import AArch64Instructions
from litcheck_harness.noise.targets.amdgpu import AmdgpuInstructions
from litcheck_harness.noise.targets.riscv import RiscvInstructions
from litcheck_harness.noise.targets.target import InstructionSet
from litcheck_harness.noise.targets.x86 import X86Instructions
from litcheck_harness.reading.checks import CheckLine

_INSTRUCTION_SETS: dict[str, type[InstructionSet]] = {
    "aarch64": AArch64Instructions,
    "amdgpu": AmdgpuInstructions,
    "riscv": RiscvInstructions,
    "x86": X86Instructions,
}


class Proof(NamedTuple):
    holds: bool
    reason: str = ""
    """Why it does not."""


class Prover:
    """For the functions of one test. `kind` names the kind of its output, and `lines` are its text."""

    def __init__(self, kind: str, lines: Sequence[str]) -> None:
        self._kind = kind
        self._source = SourceFacts(lines)
        self._is_filtered = any("UTC_ARGS:" in line and "--filter" in line for line in lines)

    def prove(self, function: str, old: Sequence[CheckLine], new: Sequence[CheckLine]) -> Proof:
        """Each side is all that one FileCheck command asks of the function."""
        if self._kind not in ("ir", "clang", "mir", "assembly"):
            return Proof(False, "the proof knows IR, machine IR and assembly")
        if self._is_filtered:
            return Proof(False, "the checks are filtered")
        if not old or not new:
            return Proof(False, "one side has no checks")
        try:
            old_code, new_code = code_of(old), code_of(new)
            if self._kind in ("ir", "clang") and differ_in_names_of_results(old_code, new_code):
                return Proof(True)
            old_statements, new_statements = self._read(function, old_code, new_code)
            compare(blocks_of(old_statements), blocks_of(new_statements))
        except NoProofError as error:
            return Proof(False, str(error))
        return Proof(True)

    def _read(self, function: str, old: Sequence[str], new: Sequence[str]) -> tuple[list[Statement], list[Statement]]:
        if self._kind in ("ir", "clang"):
            arguments = self._source.arguments_told_by_type(function)
            return read_ir(old, arguments), read_ir(new, arguments)
        signature = self._source.signature(function)
        if self._kind == "assembly" and self._source.is_machine_ir:
            signature = None
        failure = NoProofError("the proof does not know this target")
        # A test may be for several targets. The code is that of the one which knows all of its lines.
        for architecture in self._source.architectures:
            target = _INSTRUCTION_SETS[architecture](signature)
            read = read_mir if self._kind == "mir" else read_assembly
            try:
                return read(old, target), read(new, target)
            except NoProofError as error:
                failure = error
        raise failure
