"""What each line of a function in machine IR reads and writes.

Machine IR prints every register that an instruction touches, the implicit ones too. So any opcode can be followed.
One that is not known to do nothing else is a barrier.
"""

import re
from collections.abc import Sequence
from dataclasses import replace

from litcheck_harness.noise.program import (
    FLAGS,
    BlockLabel,
    Instruction,
    NoProofError,
    Ordering,
    Phi,
    Statement,
    barrier,
    unknown,
)
from litcheck_harness.noise.targets.target import InstructionSet, Register

_VIRTUAL = r"%(?:<\w+>|\d+|(?!(?:bb|stack|fixed-stack|ir|ir-block|subreg|const|jump-table)\.)[A-Za-z_][-\w]*)"
_OPERAND = re.compile(
    r"(?P<flags>(?:(?:implicit-def|implicit|def|dead|killed|undef|internal|early-clobber|debug-use|renamable) )*)"
    rf"(?<![\w.@&$\"])(?P<name>{_VIRTUAL}|\$\w+)(?P<part>\.\w+)?"
)
_INSTRUCTION = re.compile(r"(?:(?P<results>[^=]*[%$][^=]*) = )?(?:[a-z][-a-z]* )*(?P<opcode>[A-Z]\w*)(?: .*)?")
_LABEL = re.compile(r"(bb\.\d+)(?:\.\S+)?( \(.*\))?:")
_BLOCK = re.compile(r"%(bb\.\d+)(?:\.[-\w.]+)?")
_INCOMING = re.compile(r"([^,]+), %(bb\.\d+)[-\w.]*(?:, |$)")
_FREE = re.compile(
    r"COPY|IMPLICIT_DEF|REG_SEQUENCE|INSERT_SUBREG|EXTRACT_SUBREG|SUBREG_TO_REG"
    r"|G_(?:F?(?:ADD|SUB|MUL|CONSTANT)|AND|OR|XOR|SHL|[AL]SHR|ROT[LR]|FSH[LR]|(?:S|Z|ANY|FP)EXT|(?:FP)?TRUNC|SEXT_INREG"
    r"|PTR_ADD|PTRMASK|PTRTOINT|INTTOPTR|BITCAST|[IF]CMP|SELECT|FREEZE|IMPLICIT_DEF|FRAME_INDEX|GLOBAL_VALUE"
    r"|(?:UN)?MERGE_VALUES|BUILD_VECTOR(?:_TRUNC)?|CONCAT_VECTORS|SHUFFLE_VECTOR|(?:EXTRACT|INSERT)(?:_VECTOR_ELT)?"
    r"|[SU](?:MIN|MAX|MULH|BFX|ITOFP|(?:ADD|SUB)(?:O|E|SAT))|ABS|CT(?:LZ|TZ|POP)\w*|BSWAP|BITREVERSE|ASSERT_\w+"
    r"|F(?:DIV|NEG|ABS|MAD?|SQRT|CANONICALIZE|COPYSIGN|M(?:IN|AX)\w+|PTO[SU]I))"
)
_RETURN = re.compile(r"RET(?:32|64|_ReallyLR)?|PseudoRET|SI_RETURN|S_SETPC_B64_return|S_ENDPGM")
_CALL = re.compile(r"\bcsr_|RegMask|regmask|CALL|TCRETURN|TAIL|RETURN")
_HIDDEN_EFFECTS = re.compile(r"INLINEASM|BUNDLE|MOVREL|GPR_IDX|INDIRECT_|%jump-table|blockaddress")


def read_mir(code: Sequence[str], target: InstructionSet) -> list[Statement]:
    reader = _MirReader(code, target)
    statements: list[Statement] = []
    successors = ""
    last_opcode = None
    for line in code:
        if line.startswith("name:"):
            statements.append(barrier(line))
        elif label := _LABEL.fullmatch(line):
            if last_opcode is not None:
                statements.append(_end_of_block(successors, last_opcode))
            statements.append(BlockLabel(label[1]))
            # These lines stand above the phis, so they are compared at the end of the block.
            successors, last_opcode = label[2] or "", ""
        elif line.startswith(("successors:", "liveins:")):
            successors += f" {line}"
        elif found := _INSTRUCTION.fullmatch(line):
            statements.append(reader.statement(found))
            last_opcode = found["opcode"]
        else:
            raise unknown(line)
    statements.append(_end_of_block(successors, last_opcode or ""))
    return statements


def _end_of_block(heading: str, last_opcode: str) -> Instruction:
    end = barrier(_BLOCK.sub("%bb", heading))
    if targets := tuple(_BLOCK.findall(heading)):
        return replace(end, targets=targets, falls_through=False)
    if _RETURN.fullmatch(last_opcode):
        return replace(end, falls_through=False)
    # Many tests have no return, and leave their results in registers.
    return replace(end, text="the end of the block", scratch=frozenset())


class _MirReader:
    def __init__(self, code: Sequence[str], target: InstructionSet) -> None:
        self._target = target
        self._defined: set[str] = set()
        text = "\n".join(code)
        self._keeps_lanes = bool(re.search(r"\$exec\w* = |implicit-def (?:dead )?\$exec|_dpp|LANE|WWM|WQM", text))
        # Once waits and nops are in place, they depend on the very registers.
        self._may_rename = not re.search(r"\bS_(?:WAIT|NOP)", text)

    def statement(self, found: re.Match[str]) -> Statement:
        line, opcode = found[0], found["opcode"]
        if _HIDDEN_EFFECTS.search(line):
            raise unknown(opcode)
        if opcode in ("PHI", "G_PHI"):
            return self._phi(found)
        operands, has_memory, memory = line.partition(" :: ")
        is_return = _RETURN.fullmatch(opcode) is not None
        instruction = self._with_registers(operands, max(found.end("results"), 0), are_fixed=is_return)
        targets = tuple(_BLOCK.findall(operands))
        instruction = replace(instruction, text=line, shape=f"{_BLOCK.sub('%bb', instruction.shape)} :: {memory}")
        if opcode == "S_ENDPGM":
            return replace(instruction, ordering=Ordering.BARRIER)
        if is_return:
            scratch = self._target.caller_saved() | {FLAGS}
            return replace(instruction, ordering=Ordering.BARRIER, scratch=scratch)
        if _CALL.search(operands):
            return replace(instruction, ordering=Ordering.BARRIER, targets=targets, scratch=frozenset())
        if targets or instruction.ordering is Ordering.BARRIER:
            return replace(instruction, ordering=Ordering.BARRIER, targets=targets)
        if has_memory:
            return replace(instruction, ordering=Ordering.MEMORY)
        if _FREE.fullmatch(opcode) or self._target.free_opcodes.fullmatch(opcode):
            return instruction
        return replace(instruction, ordering=Ordering.BARRIER)

    def _with_registers(self, text: str, results_end: int, are_fixed: bool = False) -> Instruction:
        """`are_fixed` says that no other physical registers would do, as for the results of the function."""
        reads: list[str] = []
        writes: list[str] = []
        killed: list[str] = []
        written: list[Register] = []

        def masked(operand: re.Match[str]) -> str:
            name, flags = operand["name"], operand["flags"].split()
            is_written = operand.start() < results_end or "def" in flags or "implicit-def" in flags
            if name == "$noreg" or ("undef" in flags and not is_written):
                return operand[0]
            register = self._register(name)
            # An implicit operand is not encoded: the opcode uses that very register.
            is_fixed = are_fixed or not self._may_rename or "implicit" in operand["flags"]
            kind = name if is_fixed and name.startswith("$") else register.kind
            if is_written:
                is_partial = register.is_partial or (operand["part"] and "undef" not in flags)
                if is_partial or (self._keeps_lanes and (name.startswith(("$v", "$a")) or name in self._defined)):
                    reads.extend(register.cells)
                writes.extend(register.cells)
                written.append(register)
                if name.startswith("%"):
                    self._defined.add(name)
            else:
                reads.extend(register.cells)
                if "killed" in flags:
                    killed.extend(register.cells)  # As a write, it stays below the other reads.
                # The text does not show which operands are tied, so any that are the same must stay so.
                # Those that were apart must stay apart too, for an early clobber.
                for position, other in enumerate(written if name.startswith("$") else ()):
                    if not set(other.cells).isdisjoint(register.cells):
                        kind += f"={position}"
            return f"{operand['flags']}{kind}{operand['part'] or ''}"

        shape = _OPERAND.sub(masked, text)
        ordering = Ordering.BARRIER if any(register.controls for register in written) else Ordering.FREE
        return Instruction(text, shape, tuple(reads), (*killed, *writes), ordering)

    def _register(self, name: str) -> Register:
        if name.startswith("%"):
            return Register("%", (name,))
        register = self._target.machine_register(name[1:])
        if not register:
            raise unknown(name)
        return register

    def _phi(self, found: re.Match[str]) -> Phi:
        line = found[0]
        head = self._with_registers(line[: found.end("opcode")], found.end("results"))
        operands = line[found.end("opcode") + 1 :]
        if len(head.writes) != 1 or not head.writes[0].startswith("%") or _INCOMING.sub("", operands):
            raise unknown(line)
        incoming = {}
        for value, label in _INCOMING.findall(operands):
            if label in incoming:
                raise NoProofError(f"`{line}` names {label} twice")
            operand = self._with_registers(value, 0)
            incoming[label] = f"{head.shape} {operand.shape}", operand.reads
        return Phi(line, head.writes[0], incoming)
