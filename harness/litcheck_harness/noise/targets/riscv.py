"""RISC-V."""

import re

from litcheck_harness.noise.program import Instruction, Ordering, barrier, unknown
from litcheck_harness.noise.signatures import Signature
from litcheck_harness.noise.targets.target import InstructionSet, Operands, Register, destination, numbered

# A symbol may be spelt like a register, as in `%lo(a1)`.
_REGISTER_OR_SYMBOL = re.compile(r"%\w+\([^)]*\)|(?<=[ (])(f?[ast]\d+|ra|sp|gp|tp|fp)(?=$|[,)])")
_NUMBERED_REGISTER = re.compile(r"[ (][xf]\d+\b")
_RANGES = {
    "x": (("t", 0, 3), ("s", 0, 2), ("a", 0, 8), ("s", 2, 12), ("t", 3, 7)),
    "f": (("ft", 0, 8), ("fs", 0, 2), ("fa", 0, 8), ("fs", 2, 12), ("ft", 8, 12)),
}
_BY_NUMBER = ["zero", "ra", "sp", "gp", "tp"] + [
    f"{bank}{n}" for bank, low, top in _RANGES["x"] for n in range(low, top)
]
_FLOATS_BY_NUMBER = [f"{bank}{n}" for bank, low, top in _RANGES["f"] for n in range(low, top)]
_VECTORS = "the vector registers"
"""With `vl` and `vtype`, which say how many registers an operand spans. As one cell, they keep names and order."""

_COMPUTES = re.compile(
    r"(?:add|sll|srl|sra|ror)i?w?|(?:sub|neg|rol|mul|clz|ctz|cpop|divu?|remu?)w?|(?:and|or|xor)i?|slti?u?|mulh(?:s?u)?"
    r"|li|lui|mv|not|s(?:eq|ne|lt|gt)z|sgtu?|[sz]ext\.[bhw]|andn|orn|xnor|(?:min|max)u?|rev8|brev8|orc\.b|pack[hw]?"
    r"|sh[123]add(?:\.uw)?|add\.uw|slli\.uw|b(?:clr|set|inv|ext)i?|clmul[hr]?|czero\.(?:eqz|nez)"
    r"|f(?:add|sub|mul|div|sqrt|min|max|n?madd|n?msub|sgnj[nx]?|neg|abs|mv|eq|lt|le|class|li|round)\.[hsdq]"
    r"|f(?:cvt|mv)\.\w+\.\w+"
)
_LOAD = re.compile(r"l[bhw]u?|ld|fl[hwdq]|lr\.[wd](?:\.\w+)?|(?:sc|amo(?:swap|add|and|or|xor|m(?:in|ax)u?))\.[\w.]+")
_STORE = re.compile(r"s[bhwd]|fs[hwdq]")
_BRANCH = re.compile(r"b(?:eq|ne|lt|ge|gt|le)[uz]?")
_READS_STATUS = re.compile(r"csrr[wsc]?i?|frrm|frflags|frcsr|auipc")
_WRITES_STATUS = re.compile(r"csr[wsc]i?|fsrmi?|fsflagsi?|fscsr")
_VECTOR = re.compile(r"v[a-z0-9]+(?:\.[a-z0-9]+)+ v\d+\b")
"""Its first operand tells it from a vendor's scalar instruction, such as `vt.maskc`."""
_VECTOR_TO_SCALAR = re.compile(r"vseti?vli?|vmv\.x\.s|vfmv\.f\.s|vcpop\.m|vfirst\.m")


class RiscvInstructions(InstructionSet):
    comment = re.compile("#")
    free_opcodes = re.compile(
        r"(?:ADD|SLL|SRL|SRA)I?W?|(?:SUB|MUL)W?|(?:AND|OR|XOR)I?|SLTI?U?|MULH\w*|LUI|SH[123]ADD|ANDN|ORN|XNOR"
        r"|F(?:ADD|SUB|MUL|DIV|SGNJ[NX]?)_[HSD]"
    )

    def instruction(self, text: str) -> Instruction:
        mnemonic = text.partition(" ")[0]
        last = text.rpartition(" ")[2]
        if text == "ret":
            return self.leave(text)
        if mnemonic in ("call", "jalr"):
            return self.call(text)
        if mnemonic in ("j", "tail", "jr"):
            return self.jump(text, self.INDIRECT if mnemonic == "jr" else last)
        if mnemonic in ("nop", "fence", "fence.tso", "unimp", "ebreak"):
            return barrier(text)
        if _BRANCH.fullmatch(mnemonic):
            return self.branch(self._operands(text, len(text) - len(last)), last)

        operands = self._operands(text, len(text))
        if _VECTOR.match(text) or _VECTOR_TO_SCALAR.fullmatch(mnemonic):
            if _VECTOR_TO_SCALAR.fullmatch(mnemonic):
                _overwrite_first(operands)
            ordering = Ordering.MEMORY if "(" in text else Ordering.FREE
            return operands.instruction(ordering, [_VECTORS], [_VECTORS])
        if _COMPUTES.fullmatch(mnemonic):
            _overwrite_first(operands)
            return operands.instruction()
        if _LOAD.fullmatch(mnemonic) and text.endswith(")"):
            _overwrite_first(operands)
            return operands.instruction(Ordering.MEMORY)
        if _STORE.fullmatch(mnemonic) and text.endswith(")"):
            return operands.instruction(Ordering.MEMORY)
        if _READS_STATUS.fullmatch(mnemonic):
            _overwrite_first(operands)
            return operands.instruction(Ordering.BARRIER)
        if _WRITES_STATUS.fullmatch(mnemonic):
            operands.update(*range(len(operands.registers)))  # Some forms give back the old status.
            return operands.instruction(Ordering.BARRIER)
        raise unknown(mnemonic)

    def _operands(self, text: str, stop: int) -> Operands:
        matches = [match for match in _REGISTER_OR_SYMBOL.finditer(text, 0, stop) if match[1]]
        if _NUMBERED_REGISTER.search(text, 0, stop):
            raise unknown(text)
        return Operands(text, ((match, _register(match[1])) for match in matches))

    def machine_register(self, name: str) -> Register | None:
        if found := re.fullmatch(r"x([12]?\d|3[01])", name):
            return _register(_BY_NUMBER[int(found[1])])
        if found := re.fullmatch(r"f([12]?\d|3[01])(_[hfd])", name):
            return Register(f"f{found[2]}", (_FLOATS_BY_NUMBER[int(found[1])],))
        if re.fullmatch(r"v\d+(?:m\d)?|vl|vtype", name):
            return Register(name, (_VECTORS,), is_partial=True)
        if name in ("frm", "fflags", "vxrm", "vxsat"):
            return Register(name, (name,), controls=True)
        return None

    def caller_saved(self) -> frozenset[str]:
        if not self.signature:
            return frozenset()
        return numbered("a", range(8)) | numbered("t", range(7)) | numbered("fa", range(8)) | numbered("ft", range(12))

    def results(self, signature: Signature) -> frozenset[str]:
        used = range(min(signature.words, 2))
        return numbered("a", used) | numbered("fa", used)


def _register(name: str) -> Register:
    if name in ("zero", "ra", "sp", "gp", "tp"):
        return Register(name, (name,), controls=name == "sp")
    if name == "fp":
        return Register("x", ("s0",))
    return Register("f" if name.startswith("f") else "x", (name,))


def _overwrite_first(operands: Operands) -> None:
    if not operands.text.partition(" ")[2].startswith("zero,"):
        operands.overwrite(destination(operands))
