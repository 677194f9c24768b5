"""X86 in AT&T syntax, with SSE and AVX. The x87 stack, MMX and string instructions are not known."""

import re
from dataclasses import replace
from typing import NamedTuple

from litcheck_harness.noise.program import FLAGS, Instruction, NoProofError, Ordering, barrier, unknown
from litcheck_harness.noise.signatures import Signature
from litcheck_harness.noise.targets.target import InstructionSet, Operands, Register, numbered

_NAME = re.compile(r"%(\w+)")
_LAST_OPERAND = re.compile(r"(?:^\S+|,) (%\w+)(?: \{%k\d\})?(?: \{z\})?$")
_NO_MEMORY = re.compile(r"(?:%\w+(?: \{%k\d\})?(?: \{z\})?|\$[^,]*|\{[-a-z]+\})")
_CONDITION = r"(?:n?[eops]|[abgl]e?)"
_VECTOR = r"(?:[ps][sdh])"


def _general_registers() -> dict[str, Register]:
    """A write to 8 or 16 bits leaves the rest. One to 32 bits clears the upper half."""
    registers = {}
    families = [(f"r{x}x", f"e{x}x", f"{x}x", f"{x}l") for x in "abcd"]
    families += [(f"r{x}", f"e{x}", x, f"{x}l") for x in ("si", "di", "bp", "sp")]
    families += [(f"r{n}", f"r{n}d", f"r{n}w", f"r{n}b") for n in range(8, 16)]
    for full, half, word, byte in families:
        cells = (f"the low byte of {full}", f"the second byte of {full}", f"the rest of {full}")
        for name, kind, covered in ((full, "r64", 3), (half, "r32", 3), (word, "r16", 2), (byte, "r8", 1)):
            is_stack = full == "rsp"
            registers[name] = Register(name if is_stack else kind, cells[:covered], controls=is_stack)
        if word.endswith("x"):
            registers[f"{word[0]}h"] = Register("r8 high", cells[1:2])
    return registers


_GENERAL = _general_registers()
_RAX, _RDX, _RSP = (_GENERAL[name].cells for name in ("rax", "rdx", "rsp"))


class _Rule(NamedTuple):
    mnemonics: str
    last: str
    """What it does to its last operand: `r`eads it, `w`rites it, or both."""
    flags: str = ""
    """Likewise. One that leaves some flags as they were does both."""


# With a `v` in front, these write their last operand. Without, they combine it with their source.
_COMBINES = (
    rf"(?:add|sub|mul|div|min|max|andn?|x?or|hadd|hsub|addsub|unpck[lh]|shuf|blendv?|dp|cmp[a-z_]*){_VECTOR}"
    r"|(?:sqrt|rcp|rsqrt|round)s[sdh]|cvts[sdh]2s[sdh]|cvtu?si2s[sdh][lq]?|mov(?:[lh]p[sd]|lhps|hlps|s[sdh])|insertps"
    r"|p(?:add|sub)(?:u?s)?[bwdq]|p(?:andn?|x?or)[dq]?|pcmp(?:eq|gt)[bwdq]|p(?:min|max)[su][bwdq]|pavg[bw]|psign[bwd]"
    r"|pmul(?:l[wdq]|hu?w|hrsw|u?dq)|pmadd(?:wd|ubsw)|psadbw|ph(?:add|sub)s?[wd]|ps(?:ll|rl|ra)v?(?:[wdq]|dq)|pshufb"
    r"|punpck[lh](?:bw|wd|dq|qdq)|pack[su]s(?:wb|dw)|palignr|pblend(?:[wd]|vb)|pinsr[bwdq]|pclmulqdq"
)
_CONVERTS = (
    r"mov(?:[au]p[sd]|dq[au](?:8|16|32|64)?|[dq]|ddup|s[lh]dup|mskp[sd]|nt(?:dqa?|p[sd]))|pmovmskb|pmov[sz]x[bwd][wdq]"
    r"|pshuf(?:d|[lh]w)|pextr[bwdq]|extractps|pabs[bwdq]|(?:sqrt|rcp|rsqrt|round)p[sdh]|phminposuw"
    r"|cvtt?(?:s[sdh]2u?si[lq]?|(?:p[sdh]|u?[dq]q)2(?:p[sdh]|u?[dq]q)[xyz]?)"
)
_ONLY_AVX = (
    r"p?broadcast(?:[bwdq]|s[sd]|[if]128|[if]\d\dx\d)|(?:insert|extract)[if](?:128|\d\dx\d)|perm(?:[bwdq]|p[sd]|ilp[sd])"
    r"|perm2[if]128|shuf[if]\d\dx\d|align[dq]|pblendm[bwdq]|blendmp[sd]|pcmp(?:n?l[te]|neq|eq)u?[bwdq]|ptestn?m[bwdq]"
    r"|pmov(?:u?s)?[wdq][bwd]|pmov[bwdq]2m|pmovm2[bwdq]|pro[lr]v?[dq]|popcnt[bwdq]|plzcnt[dq]|p?maskmov(?:[dq]|p[sd])"
    r"|pcom[a-z]+|pcmov|pperm|p(?:sh[la]|rot)[bwdq]"
)
_RULES = [
    (re.compile(rule.mnemonics), rule)
    for rule in (
        _Rule(r"mov(?:abs)?[bwlq]|mov[sz](?:b[wlq]|w[lq])|movslq|lea[wlq]|(?:shlx|shrx|sarx|rorx|pdep|pext)[lq]", "w"),
        _Rule(r"(?:add|sub|and|or|xor|neg|imul|bs[fr])[bwlq]", "rw", "w"),
        _Rule(r"(?:adc|sbb|inc|dec|sh[lr]d?|sar|ro[lr]|bt[src])[bwlq]", "rw", "rw"),
        _Rule(r"(?:not|bswap)[bwlq]", "rw"),
        _Rule(r"(?:lzcnt|tzcnt|popcnt|andn|bextr|bzhi|blsi|blsr|blsmsk)[wlq]", "w", "w"),
        _Rule(r"(?:cmp|test)[bwlq]|v?u?comis[sdh]|v?ptest|vtestp[sd]|k(?:or)?test[bwdq]", "r", "w"),
        _Rule(r"bt[wlq]", "r", "rw"),
        _Rule(rf"set{_CONDITION}", "w", "r"),
        _Rule(rf"cmov{_CONDITION}[wlq]", "rw", "r"),
        _Rule(rf"v(?:{_COMBINES}|{_ONLY_AVX})|v?(?:{_CONVERTS})", "w"),
        _Rule(r"k(?:mov|andn?|x?n?or|not|add|shift[lr]|unpck[bwd])[bwdq]", "w"),
        _Rule(rf"{_COMBINES}|vfn?m(?:add|sub|addsub|subadd)\d\d\d{_VECTOR}|vpternlog[dq]|vperm[it]2\w+", "rw"),
    )
]
_CONSTANT_OF_ITSELF = re.compile(r"(?:xor|sub)[lq]|v?(?:xorp[sd]|pxor[dq]?|pcmpeq[bwdq])")
_WHOLE_SHIFT = re.compile(r"(?:sh[lr]|sar)[bwlq] (?:\$(?:[1-9]|[12]\d|3[01]), )?[^,$]+")
_USES_RAX_AND_RDX = re.compile(r"(?:i?div|mul)[bwlq] .*|imul[bwlq] (?:[^,]*|\S*\(.*\))")
_DESCRIPTION = re.compile(r"\w+ [xyz]mm\d+ = (?:(?P<constant>\[[^]]*\])|(?:(?:[xyz]mm\d+\[[\d,u]+\]|zero),?)+)")
_HAS_FIXED_FIRST_OPERAND = re.compile(r"(?:(?:sh[lr]d?|sar|ro[lr])[bwlq]|p?blendv\w+) %\w+, ")
"""%cl or %xmm0."""
_EXCHANGES = re.compile(r"(?:xchg|xadd|cmpxchg)[bwlq]")


class X86Instructions(InstructionSet):
    comment = re.compile("#+")
    free_opcodes = re.compile(
        r"(?:ADD|SUB|AND|OR|XOR|IMUL|CMP|TEST|MOV|SHL|SHR|SAR)(?:8|16|32|64)r(?:r|ri|i|i8|i32|0|1|CL)|LEA\w+r"
        r"|MOV[SZ]X\d+rr\d+|V?(?:ADD|SUB|MUL|DIV)[PS][SD][YZ]?rr"
    )

    def instruction(self, text: str) -> Instruction:
        if text.startswith("lock "):
            locked = self.instruction(text.removeprefix("lock "))
            return replace(locked, text=text, shape=f"lock {locked.shape}", ordering=Ordering.BARRIER)
        mnemonic, _, rest = text.partition(" ")
        if " = " in rest:
            return _described(text)
        if re.fullmatch("ret[lq]?", mnemonic):
            return self._leave(text, is_64_bit=mnemonic == "retq")
        if re.fullmatch("iret[lq]", text):
            return replace(barrier(text), falls_through=False, scratch=frozenset([FLAGS]))
        if re.fullmatch("call[lq]", mnemonic):
            return self.call(text)
        if re.fullmatch("jmp[lq]?", mnemonic):
            return self.jump(text, self.INDIRECT if rest.startswith("*") else rest)
        if re.fullmatch(f"j{_CONDITION}", mnemonic):
            return self.branch(Operands(text, []), rest, [FLAGS])
        if re.fullmatch("nop|[lms]fence|ud2|int3|endbr(?:32|64)", text):
            return barrier(text)
        if text == "vzeroupper":
            return replace(barrier(text), writes=tuple(f"ymm{number}" for number in range(16)))
        if text in ("cbtw", "cwtl", "cltq"):
            return Instruction(text, text, _RAX, _RAX)
        if text in ("cltd", "cqto"):
            return Instruction(text, text, _RAX, _RDX)
        if not rest:
            raise unknown(mnemonic)

        operands = _operands(text)
        if _USES_RAX_AND_RDX.fullmatch(text):
            return operands.instruction(Ordering.MEMORY, [*_RAX, *_RDX], [*_RAX, *_RDX, FLAGS])
        if re.fullmatch("(?:push|pop)[lq]", mnemonic):
            if mnemonic.startswith("pop") and _LAST_OPERAND.search(text):
                operands.overwrite(0)
            return operands.instruction(Ordering.BARRIER, _RSP, _RSP)
        if _EXCHANGES.fullmatch(mnemonic):
            operands.update(*range(len(operands.registers)))
            return operands.instruction(Ordering.BARRIER, [*_RAX, FLAGS], [*_RAX, FLAGS])
        for mnemonics, rule in _RULES:
            if mnemonics.fullmatch(mnemonic):
                return _by_rule(rule, operands)
        raise unknown(mnemonic)

    def _leave(self, text: str, is_64_bit: bool) -> Instruction:
        instruction = self.leave(text)
        if is_64_bit or instruction.scratch is None:
            return instruction
        return replace(instruction, scratch=instruction.scratch.difference(_cells("rsi", "rdi")))

    def comment_shape(self, comment: str) -> str:
        # A shuffle's comment repeats the instruction's registers.
        return re.sub(r"\b([xyz]mm)\d+", r"\1", comment)

    def machine_register(self, name: str) -> Register | None:
        if name == "eflags":
            return Register(name, (FLAGS,))
        if name in ("mxcsr", "ssp", "fpcw"):
            return Register(name, (name,), controls=True)
        register = _register(name, keeps_upper_half=False)
        if register and name.startswith("xmm"):
            return register._replace(is_partial=True)  # The opcode alone says whether the upper half stays.
        return register

    def caller_saved(self) -> frozenset[str]:
        if not self.signature:
            return frozenset()
        cells = _cells("rax", "rcx", "rdx", "r8", "r9", "r10", "r11") | numbered("k", range(8))
        cells |= numbered("ymm", range(32)) | numbered("xmm", [*range(6), *range(16, 32)])
        if not self.signature.is_windows:
            cells |= _cells("rsi", "rdi") | numbered("xmm", range(6, 16))
        return cells

    def results(self, signature: Signature) -> frozenset[str]:
        vectors = range(min(signature.vectors, 4))
        return _cells(*["rax", "rdx", "rcx"][: signature.words]) | numbered("xmm", vectors) | numbered("ymm", vectors)


def _cells(*names: str) -> frozenset[str]:
    return frozenset(cell for name in names for cell in _GENERAL[name].cells)


def _register(name: str, keeps_upper_half: bool) -> Register | None:
    """The cell `ymm0` is all of that register above `xmm0`. SSE leaves it alone, and AVX clears it."""
    if found := re.fullmatch(r"([xyz]mm)(\d+)", name):
        cells = (f"xmm{found[2]}", f"ymm{found[2]}")
        return Register(found[1], cells[:1] if keeps_upper_half else cells)
    if re.fullmatch(r"k[0-7]", name):
        return Register("k", (name,))
    if name in ("rip", "fs", "gs"):
        return Register(name, ())
    return _GENERAL.get(name)


def _operands(text: str) -> Operands:
    found = []
    for match in _NAME.finditer(text):
        register = _register(match[1], keeps_upper_half=not text.startswith("v"))
        if not register:
            raise unknown(match[0])
        if match.start() == text.find(" ") + 1 and _HAS_FIXED_FIRST_OPERAND.match(text):
            register = register._replace(kind=match[1])
        found.append((match, register))
    return Operands(text, found)


def _described(text: str) -> Instruction:
    """A shuffle or the load of a constant, as its comment tells it: `pshufd xmm1 = xmm0[2,3,2,3]`."""
    found = _DESCRIPTION.fullmatch(text)
    if not found or (found["constant"] and not re.search("mov|broadcast", text)):
        raise NoProofError(f"the checks leave out a part of `{text}`")
    operands = _operands(re.sub(r"\b(?=[xyz]mm\d)", "%", text))
    operands.overwrite(0)
    return replace(operands.instruction(Ordering.MEMORY if found["constant"] else Ordering.FREE), text=text)


def _by_rule(rule: _Rule, operands: Operands) -> Instruction:
    text = operands.text
    mnemonic, _, rest = text.partition(" ")
    spelt = rest.split(", ")
    has_memory = not all(_NO_MEMORY.fullmatch(operand) for operand in spelt)
    if has_memory and "%" not in rest and not rest.startswith("$"):
        raise unknown(text)  # It may be in Intel's syntax, where a register looks like a symbol.

    last, flags = rule.last, rule.flags
    if (mnemonic in ("movss", "movsd") and has_memory) or (mnemonic.startswith("imul") and len(spelt) == 3):
        last = "w"
    if _WHOLE_SHIFT.fullmatch(text):
        flags = "w"  # A count in %cl may be 0, which leaves the flags.
    if "w" in last and (found := _LAST_OPERAND.search(text)):
        (position,) = operands.within(*found.span(1))
        is_merged_under_mask = "{%k" in text and "{z}" not in text and operands.registers[position].kind != "k"
        if "r" in last or is_merged_under_mask:
            operands.update(position)
        else:
            operands.overwrite(position)
        if _CONSTANT_OF_ITSELF.fullmatch(mnemonic) and spelt[0] == spelt[1] and "{" not in text:
            operands.ignore(0, 1)

    ordering = Ordering.MEMORY if has_memory and not mnemonic.startswith("lea") else Ordering.FREE
    return operands.instruction(ordering, [FLAGS] * ("r" in flags), [FLAGS] * ("w" in flags))
