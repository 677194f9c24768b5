"""AArch64, with NEON and the common part of SVE."""

import re
from dataclasses import replace

from litcheck_harness.noise.program import FLAGS, Instruction, Ordering, barrier, unknown
from litcheck_harness.noise.signatures import Signature
from litcheck_harness.noise.targets.target import InstructionSet, Operands, Register, destination, numbered

_REGISTER = re.compile(r"(?<=[ \[{])(?:[wxbhsdqvzp]\d+|w?sp)(?=$|[ ,\]\[}/]|\.\d*[bhsdq]\b)")
# Matrix tiles, ranges of registers and counting predicates name registers in other ways.
_OTHER_REGISTERS = re.compile(r"[ \[{](?:za|zt0|pn\d|fp\b|lr\b)| - ")
_ADDRESS = re.compile(r" \[[^\]]*\](.?)")
_CONDITION = r"(?:eq|ne|[gl][te]|h[is]|l[os]|mi|pl|v[sc]|c[sc])"

_COMPUTES = re.compile(
    r"mov[zni]?|mvni?|fmov|[su]mov|dupm?|add|sub|neg|abs|mul|mneg|madd|msub|[su]m(?:ulh|ull2?|addl|subl|negl)|[su]divr?"
    r"|and|orr|orn|eor|eon|bic|not|lslr?|lsrr?|asrr?|ror|extr?|[su]bfx|[su]bfiz|[su]xt[bhw]|rev(?:16|32|64|[bhwd])?|rbit"
    r"|cl[zs]|ctz|cnt[bhwdp]?|rdvl|add[vp]l|index|sel|splice|ptrue|pfalse|[sup]unpk(?:lo|hi)|(?:zip|uzp|trn)[12]|tbl"
    r"|cm(?:eq|ge|gt|hi|hs|le|lt|tst)|fcm(?:eq|ge|gt|le|lt|ne|uo)|fac(?:ge|gt)|[su](?:min|max)[pv]?|add[pv]|[su]addl?v"
    r"|[su](?:add|sub)[lw]2?|[su]addlp|[su]abd(?:l2?)?|[su]r?hadd|[su]hsub|[su]q(?:add|sub|shl|xtn)|sqxtun|sqr?dmulh"
    r"|shl|[su]r?sh[lr]|[su]?shll2?|r?shrn|xtn|r?(?:add|sub)hn|pmull?2?|(?:and|or|eor)v|last[ab]"
    r"|f(?:add[pv]?|subr?|n?mul|divr?|neg|abs|abd|sqrt|n?madd|n?msub|(?:min|max)(?:nm)?[pv]?|rint[aimnpxz]|recpe|rsqrte)"
    r"|b?fcvtn?|fcvtl2?|fcvt[amnpz][su]|[su]cvtf"
)
_ACCUMULATES = re.compile(
    r"movk|bf[imc]|bfxil|ins|insr|bsl|bi[tf]|tbx|s[lr]i|[su]r?sra|f?n?ml[as]|f?n?m(?:ad|sb)|fcmla|[su]ml[as]l2?|[su]dot"
    r"|[su]aba(?:l2?)?|[su]adalp|(?:[su]q)?xtn2|sqxtun2|r?shrn2|r?(?:add|sub)hn2|b?fcvtn2|(?:inc|dec)[bhwd]"
)
_SETS_FLAGS = re.compile(rf"adds|subs|ands|bics|negs|ptrues|cmp{_CONDITION}|while{_CONDITION}")
_READS_FLAGS = re.compile(r"f?csel|csetm?|cs?(?:inc|inv|neg)|adc|sbc|ngc")
_CARRIES = re.compile(r"adcs|sbcs|ngcs")
_COMPARES = re.compile(r"cmp|cmn|tst|fcmpe?|ptest")
_COMPARES_IF = re.compile(r"ccmp|ccmn|fccmpe?")
_LOAD = re.compile(r"ld(?:u?r|a?xr|ar|apu?r)(?:s?[bh]|sw)?|ld(?:n?p|psw|a?xp)|ld(?:nt)?[1-4]r?q?(?:s?[bhwd])?")
_STORE = re.compile(r"st(?:u?r|lu?r)[bh]?|stn?p|st(?:nt)?[1-4][bhwd]?|prfu?m")
_STORE_EXCLUSIVE = re.compile(r"stl?x(?:r[bh]?|p)")
_ATOMIC = re.compile(r"(?:casp?|swp|ld(?:add|clr|eor|set|[su]m(?:in|ax)))a?l?[bh]?")


class AArch64Instructions(InstructionSet):
    comment = re.compile("//|;")
    free_opcodes = re.compile(
        r"(?:ADDS?|SUBS?|ANDS?|ORR|ORN|EOR|BIC|MADD|MSUB|LSLV|LSRV|ASRV|[SU]?BFM|CSEL|CSINC|MOV[ZNK])[WX][rixs]*(?:64)?"
        r"|MOVi(?:32|64)imm|F(?:ADD|SUB|MUL|DIV)[HSD]rr|(?:F?ADD|F?SUB|F?MUL|AND|ORR|EOR)v\d+[if]\d+"
    )

    def instruction(self, text: str) -> Instruction:
        spelt = text.partition(" ")[0]
        last = text.rpartition(" ")[2]
        if text == "ret":
            return self.leave(text)
        if spelt in ("bl", "blr"):
            return self.call(text)
        if spelt in ("b", "br"):
            return self.jump(text, self.INDIRECT if spelt == "br" else last)
        if spelt in ("nop", "hint", "bti", "dmb", "dsb", "isb", "clrex", "brk"):
            # Hints sign and authenticate x30 and x17 in place, so they need every register as it was.
            return replace(barrier(text), scratch=self.DEAD_AT_CALLS if spelt == "hint" else None)
        if re.fullmatch(rf"b\.{_CONDITION}", spelt):
            return self.branch(Operands(text, []), last, [FLAGS])
        if re.fullmatch("[ct]bn?z", spelt):
            return self.branch(_operands(text, text.find(",")), last)
        if spelt in ("adrp", "adr"):
            operands = _operands(text, text.find(","))
            operands.overwrite(destination(operands))
            return operands.instruction(Ordering.BARRIER if spelt == "adr" else Ordering.FREE)
        if _OTHER_REGISTERS.search(text):
            raise unknown(text)
        # Apple's syntax has the arrangement here, as in `add.4s`.
        mnemonic = re.sub(r"\.\d*[bhsdq]$", "", spelt)
        if address := _ADDRESS.search(text):
            return _access(mnemonic, _operands(text, len(text)), address)
        return _computation(mnemonic, _operands(text, len(text)))

    def machine_register(self, name: str) -> Register | None:
        name = {"fp": "x29", "lr": "x30"}.get(name, name)
        if re.fullmatch(r"[wxbhsdqzp]\d+|w?sp", name):
            return _register(name)
        if name == "nzcv":
            return Register(name, (FLAGS,))
        if name in ("wzr", "xzr"):
            return Register(name, ())
        if name in ("fpcr", "fpsr", "vg"):
            return Register(name, (name,), controls=True)
        return None

    def caller_saved(self) -> frozenset[str]:
        if not self.signature:
            return frozenset()
        cells = numbered("x", range(18)) | numbered("v", [*range(8), *range(24, 32)]) | numbered("p", range(4))
        if not self.signature.is_scalable:
            cells |= numbered("v", range(16, 24)) | numbered("p", range(4, 16))
        return cells

    def results(self, signature: Signature) -> frozenset[str]:
        used = range(min(signature.words, 8))
        return numbered("x", used) | numbered("v", used) | numbered("p", used)


def _register(name: str) -> Register:
    """A write to any view of a register clears the rest of it, so each is one cell."""
    if name.endswith("sp"):
        return Register(name, ("sp",), controls=True)
    bank = "x" if name[0] in "wx" else "p" if name[0] == "p" else "v"
    return Register(name[0], (bank + name[1:],))


def _operands(text: str, stop: int) -> Operands:
    return Operands(text, ((match, _register(match[0])) for match in _REGISTER.finditer(text, 0, stop)))


def _access(mnemonic: str, operands: Operands, address: re.Match[str]) -> Instruction:
    text = operands.text
    if "/" in text and "}" not in text:
        raise unknown(text)
    # After a list in braces comes a predicate, which is only read.
    data = operands.within(0, text.index("}") if "}" in text else address.start())
    if _LOAD.fullmatch(mnemonic) and "}[" not in text:
        operands.overwrite(*data)
    elif _LOAD.fullmatch(mnemonic) or _ATOMIC.fullmatch(mnemonic):
        operands.update(*data)
    elif _STORE_EXCLUSIVE.fullmatch(mnemonic):
        _write_first(operands, keeps_some=False)
    elif not _STORE.fullmatch(mnemonic):
        raise unknown(mnemonic)
    base = operands.within(address.start(), address.start() + 3)
    if not base:
        raise unknown(text)
    if address[1]:  # `[x0, #8]!` and `[x0], #8` write the address back.
        operands.update(*base)
    if address[1] or _STORE_EXCLUSIVE.fullmatch(mnemonic):
        operands.keep_apart()
    return operands.instruction(Ordering.MEMORY)


def _computation(mnemonic: str, operands: Operands) -> Instruction:
    text = operands.text
    if _COMPARES.fullmatch(mnemonic) and operands.registers:
        return operands.instruction(writes=[FLAGS])
    if _COMPARES_IF.fullmatch(mnemonic):
        return operands.instruction(reads=[FLAGS], writes=[FLAGS])
    writes_one_lane = "[" in text.partition(",")[0]
    has_only_a_mask = mnemonic in ("orr", "bic") and len(operands.registers) == 1 and "zr" not in text
    is_accumulated = _ACCUMULATES.fullmatch(mnemonic) is not None
    keeps_some = writes_one_lane or has_only_a_mask or is_accumulated or "/m" in text
    if mnemonic == "movprfx":
        _write_first(operands, keeps_some)
        return replace(operands.instruction(Ordering.BARRIER), pins=1)
    for mnemonics, reads, writes in (
        (_COMPUTES, [], []),
        (_ACCUMULATES, [], []),
        (_SETS_FLAGS, [], [FLAGS]),
        (_READS_FLAGS, [FLAGS], []),
        (_CARRIES, [FLAGS], [FLAGS]),
    ):
        if mnemonics.fullmatch(mnemonic):
            _write_first(operands, keeps_some)
            return operands.instruction(Ordering.FREE, reads, writes)
    raise unknown(mnemonic)


def _write_first(operands: Operands, keeps_some: bool) -> None:
    if operands.text.partition(" ")[2].startswith(("wzr,", "xzr,")):
        return
    if keeps_some:
        operands.update(destination(operands))
    else:
        operands.overwrite(destination(operands))
