"""AMDGPU, from GFX6 on.

Beyond dataflow, two things matter here. A write to a vector register leaves the lanes that `exec` switches off. And a
memory access goes on using its registers until a wait, so which register is overwritten meanwhile is not free.
"""

import re
from dataclasses import replace

from litcheck_harness.noise.program import FLAGS, MARK, Instruction, Ordering, Statement, barrier, unknown
from litcheck_harness.noise.signatures import Signature
from litcheck_harness.noise.targets.target import InstructionSet, Operands, Register, destination, numbered

_REGISTER = re.compile(
    r"(?<=[ |(\[-])(?:(?:[vsa]|ttmp)(?:\d+|\[\d+:\d+\])|(?:vcc|exec|flat_scratch)(?:_lo|_hi)?|m0|(?:src_)?scc)"
    r"(?=$|[ ,|)\]]|\.[lh]\b)"
)
_OTHER_REGISTERS = re.compile(r"(?<!cbranch_)(?:vccz|execz)|lds_direct|xnack_mask|\b(?:tba|tma)")
_VCC = ("vcc_lo", "vcc_hi")
_LANES = re.compile(r"[va]\d+")
_SEES_OTHER_LANES = re.compile(r"_dpp|lane|permute|swizzle|mfma|wmma|image_|interp|wqm|saveexec|cmpx")
_LOADING, _STORING = f"{MARK}load of ", f"{MARK}store of "

_WAITS = re.compile(
    r"s_(?:wait\w+|nop|delay_alu|barrier\w*|sleep|setprio|sendmsg|denorm_mode|round_mode|setreg\w+|inst_prefetch"
    r"|set_inst_prefetch_distance|dcache_\w+|icache_inv)|v_nop|(?:buffer|global)_(?:wbinvl1\w*|gl[01]_inv|inv\w*|wb\w*)"
)
_SCALAR = re.compile(
    r"s_(?:mov_b\d+|movk_i32|mul(?:_hi)?_[iu]\d+|brev_b\d+|sext_\w+|bfm_b\d+|pack_\w+|ff[01]_\w+|flbit_\w+|c[lt]z_\w+"
    r"|(?:add|sub)_nc_u64|(?:add|sub|mul|min|max|minimum|maximum)(?:_num)?_f32|cvt_[fiu]32_[fiu]32)"
)
_SCALAR_WITH_FLAG = re.compile(
    r"s_(?:(?:add|sub)(?:_co)?_[iu]32|(?:n?and|x?n?or|andn2|orn2|and_not1|or_not1|not|lshl|lshr|wqm)_b\d+|ashr_i\d+"
    r"|bfe_[iu]\d+|(?:min|max|abs|absdiff)_[iu]32|bcnt[01]_\w+|lshl[1-4]_add_u32)"
)
_SCALAR_WITH_CARRY = re.compile(r"s_(?:addc|subb|(?:add|sub)_co_ci)_u32")
_SCALAR_IN_PLACE = re.compile(r"s_(?:addk(?:_co)?_i32|mulk_i32|bitset[01]_b\d+|cmovk?_[bi]\d+)")
_SCALAR_COMPARE = re.compile(r"s_(?:cmpk?_\w+|bitcmp[01]_b\d+)")
_VECTOR = re.compile(
    r"v_(?:dual_|pk_)?(?:mov|not|bfrev|and|or|x?n?or|or3|xor3|xad|lshl|lshr|ashr|(?:lshl|lshr|ashr)rev|bf[eim]|perm"
    r"|alignbit|alignbyte|add3?|addc|sub|subb|subb?rev|mul|mad|mad[am]k|fma|fma[am]k|f?mac|(?:min|max)(?:imum)?3?|med3"
    r"|minmax|maxmin|cndmask|cvt|pack|rcp|rsq|sqrt|exp|log|sin|cos|fract|floor|ceil|trunc|rndne|ldexp|frexp|ffb[hl]"
    r"|c[lt]z|cls|bcnt|mbcnt|sad|div|dot\d+(?:a?c+)?|cmp|accvgpr|readlane|readfirstlane|writelane|cube\w\w|interp)_\w+"
)
# Many 16-bit operations leave the upper half on some processors.
_KEEPS_SOME = re.compile(r"16|mac_|fp[468]|bf[68]|_pk\w*_[ui]8|accum|_sr_|dot\d+a?c|writelane|interp|_dpp")
_WRITES_ALL = re.compile(r"v_(?:cmp_|pack_|pk_(?!fmac)|cvt_f32_f16(?!\w*dpp))")
_HAS_CARRY = re.compile(r"v_(?:\w+_co_|addc_|subb|div_scale_|mad_[iu]64_[iu]32)")
_MAY_HAVE_CARRY = re.compile(r"v_(?:add|sub|subrev)_[iu]32")
_MATRIX = re.compile(r"v_(?:s?mfmac?|s?wmmac?)_\w+")
_LOAD = re.compile(
    r"(?:s|s_buffer|t?buffer|global|flat|scratch|image|ds)_load\w*|ds_read\w+|image_(?:sample|gather4)\w*"
    r"|ds_(?:b?permute|swizzle)_b32"
)
_STORE = re.compile(r"(?:t?buffer|global|flat|scratch|image|ds)_store\w*|ds_write\w+|exp|export")
_ATOMIC = re.compile(r"(?:buffer|global|flat|image)_atomic_\w+|ds_(?:add|r?sub|inc|dec|min|max|and|x?or|cmpst)\w*_\w+")


class AmdgpuInstructions(InstructionSet):
    comment = re.compile(";")
    free_opcodes = re.compile(
        r"V_(?:MOV|AND|OR3?|XOR|NOT|LSHL(?:REV)?|LSHR(?:REV)?|ASHR(?:REV)?|BF[EI]|ADD[3C]?|SUBB?(?:REV)?|MUL|MAD|FMA|MIN"
        r"|MAX|CNDMASK|CVT|CMP|PERM|ALIGNBIT)_\w+_e(?:32|64)"
        r"|S_(?:MOV|N?AND|X?N?OR|ANDN2|NOT|LSH[LR]|ASHR|BFE|ADDC?|SUBB?|MUL|CSELECT|CMP_\w\w)_[BIU](?:32|64)"
    )

    def instruction(self, text: str) -> Instruction:
        mnemonic, _, rest = text.partition(" ")
        if _OTHER_REGISTERS.search(rest):
            raise unknown(text)
        if " :: " in text:
            first, second = (_vector(_operands(half)) for half in text.split(" :: ", 1))
            shape = f"{first.shape} :: {second.shape}"
            return Instruction(text, shape, first.reads + second.reads, first.writes + second.writes)
        if mnemonic == "s_wait_xcnt":
            raise unknown(mnemonic)  # It guards the address registers of an access, which have no marks.
        if text == "s_endpgm":
            return replace(barrier(text), falls_through=False)
        if text == "s_setpc_b64 s[30:31]":
            return self.leave(text)
        if mnemonic == "s_swappc_b64":
            return self.call(text)
        if mnemonic in ("s_branch", "s_setpc_b64"):
            return self.jump(text, rest if mnemonic == "s_branch" else self.INDIRECT)
        if found := re.fullmatch(r"s_cbranch_(scc[01]|vccn?z|execn?z)", mnemonic):
            return self.branch(Operands(text, []), rest, {"s": (FLAGS,), "v": _VCC, "e": ()}[found[1][0]])
        if mnemonic == "s_clause":
            if not re.fullmatch("0x[0-9a-f]+", rest):
                raise unknown(text)
            return replace(barrier(text), pins=int(rest, 16) % 64 + 1)
        operands = _operands(text)
        if _WAITS.fullmatch(mnemonic):
            return operands.instruction(Ordering.BARRIER, [FLAGS] * mnemonic.startswith("s_barrier_sig"))
        if _LOAD.fullmatch(mnemonic) or _STORE.fullmatch(mnemonic) or _ATOMIC.fullmatch(mnemonic):
            return _access(operands)
        if mnemonic.startswith("s_"):
            return _scalar(operands)
        return _vector(operands)

    def remark(self, comment: str) -> Instruction:
        if comment == "return to shader part epilog":
            return self.leave(comment)
        return barrier(comment)

    def finished(self, statements: list[Statement]) -> list[Statement]:
        instructions = [each for each in statements if isinstance(each, Instruction)]
        keeps_lanes = any(
            "exec_lo" in each.writes or "exec_hi" in each.writes or _SEES_OTHER_LANES.search(each.text)
            for each in instructions
        )
        finished: list[Statement] = []
        is_above_nop = False
        for statement in reversed(statements):
            if isinstance(statement, Instruction):
                if statement.ordering is Ordering.BARRIER:
                    is_above_nop = statement.text.startswith(("s_nop", "v_nop"))
                elif is_above_nop:
                    # The nop makes up the distance from one of these to what follows, so they keep their places.
                    statement = replace(statement, ordering=Ordering.MEMORY)
                statement = _with_marks(statement)
                if keeps_lanes:
                    lanes = tuple(filter(_LANES.fullmatch, statement.writes))
                    statement = replace(statement, reads=statement.reads + lanes)
            finished.append(statement)
        return finished[::-1]

    def machine_register(self, name: str) -> Register | None:
        if re.fullmatch(r"([vsa])gpr\d+(?:_\1gpr\d+)*", name):
            numbers = re.findall(r"\d+", name)
            return _register(f"{name[0]}[{numbers[0]}:{numbers[-1]}]")
        if found := re.fullmatch(r"([vsa])gpr(\d+)_(lo|hi)16", name):
            return Register(f"{found[1]} {found[3]}", (found[1] + found[2],), is_partial=True)
        if re.fullmatch(r"(?:vcc|exec|flat_scr)(?:_lo|_hi)?|m0|scc|mode", name):
            return _register(name)
        return None

    def caller_saved(self) -> frozenset[str]:
        if not self.signature:
            return frozenset()
        if self.signature.is_shader:
            return numbered("v", range(256)) | numbered("s", range(106)) | frozenset(_VCC)
        # From v40 on, eight are preserved and eight are not, by turns.
        vectors = [number for number in range(256) if number < 40 or number % 16 < 8]
        return numbered("v", vectors) | numbered("s", range(4, 30)) | numbered("a", range(32)) | frozenset(_VCC)

    def results(self, signature: Signature) -> frozenset[str]:
        used = range(signature.words)
        return numbered("v", used) | numbered("s", used)


def _register(name: str) -> Register:
    if found := re.fullmatch(r"([vsa]|ttmp)\[?(\d+)(?::(\d+)\])?", name):
        bank, first, last = found[1], int(found[2]), int(found[3] or found[2])
        if not first <= last < first + 64:
            raise unknown(name)
        cells = tuple(f"{bank}{number}" for number in range(first, last + 1))
        if cells == ("s32",):  # The stack pointer.
            return Register("s32", cells, controls=True)
        # A tuple must start at an even register, or a multiple of four.
        alignment = first % min(len(cells) & -len(cells), 4 if bank == "s" else 2)
        return Register(f"{bank} {len(cells)} {alignment}", cells)
    if name.endswith("scc"):
        return Register(name, (FLAGS,))
    is_pair = name in ("vcc", "exec", "flat_scratch", "flat_scr")
    return Register(name, (f"{name}_lo", f"{name}_hi") if is_pair else (name,), controls=not name.startswith("vcc"))


def _operands(text: str) -> Operands:
    return Operands(text, ((match, _register(match[0])) for match in _REGISTER.finditer(text)))


def _scalar(operands: Operands) -> Instruction:
    mnemonic = operands.text.partition(" ")[0]
    if _SCALAR_COMPARE.fullmatch(mnemonic):
        return operands.instruction(writes=[FLAGS])
    if _SCALAR_IN_PLACE.fullmatch(mnemonic):
        operands.update(destination(operands))
        return operands.instruction(reads=[FLAGS], writes=[FLAGS])
    if re.fullmatch(r"s_\w+_saveexec_b(?:32|64)", mnemonic):
        operands.overwrite(destination(operands))
        mask = ["exec_lo", "exec_hi"]
        return operands.instruction(Ordering.BARRIER, mask, [*mask, FLAGS])
    if mnemonic in ("s_getpc_b64", "s_getreg_b32"):
        # The offsets that are added to the program counter count bytes from here.
        operands.overwrite(destination(operands))
        return operands.instruction(Ordering.BARRIER)
    for mnemonics, reads, writes in (
        (_SCALAR, [], []),
        (_SCALAR_WITH_FLAG, [], [FLAGS]),
        (_SCALAR_WITH_CARRY, [FLAGS], [FLAGS]),
        (re.compile(r"s_cselect_b\d+"), [FLAGS], []),
    ):
        if mnemonics.fullmatch(mnemonic):
            operands.overwrite(destination(operands))
            return operands.instruction(Ordering.BARRIER if "@" in operands.text else Ordering.FREE, reads, writes)
    raise unknown(mnemonic)


def _vector(operands: Operands) -> Instruction:
    text = operands.text
    mnemonic = text.partition(" ")[0]
    if _MATRIX.fullmatch(mnemonic) or re.match(r"v_mad_(?:co_)?[iu]64", mnemonic):
        operands.keep_apart()
    if _MATRIX.fullmatch(mnemonic):
        operands.update(destination(operands))
        return operands.instruction(Ordering.BARRIER)
    if not _VECTOR.fullmatch(mnemonic):
        raise unknown(mnemonic)
    spelt = re.sub(r"\[[^\]]*\]", "", text).split(",")
    keeps_some = _KEEPS_SOME.search(mnemonic) and not _WRITES_ALL.match(mnemonic)
    if keeps_some or "UNUSED_PRESERVE" in text or spelt[0].endswith((".l", ".h")) or mnemonic.endswith("dpp"):
        operands.update(destination(operands))
    else:
        operands.overwrite(destination(operands))
    has_carry = _HAS_CARRY.match(mnemonic) or (_MAY_HAVE_CARRY.match(mnemonic) and len(spelt) == 4)
    if has_carry and spelt[1:2] != [" null"]:
        if len(operands.registers) < 2 or operands.starts[1] != text.index(",") + 2:
            raise unknown(text)
        operands.overwrite(1)
    reads_vcc = "div_fmas" in mnemonic or ("cndmask" in mnemonic and len(spelt) < 4)
    return operands.instruction(reads=_VCC if reads_vcc else ())


def _access(operands: Operands) -> Instruction:
    text = operands.text
    mnemonic = text.partition(" ")[0]
    if re.search(r"lds|\bgds\b|addtid|block", text):
        raise unknown(text)
    if _LOAD.fullmatch(mnemonic):
        if re.search(r"d16|\b(?:tfe|lwe)\b", text):
            operands.update(destination(operands))
        else:
            operands.overwrite(destination(operands))
    elif _ATOMIC.fullmatch(mnemonic) or "_rtn" in mnemonic:
        operands.update(destination(operands))  # Only some forms give back the old value.
    return operands.instruction(Ordering.MEMORY)


def _with_marks(instruction: Instruction) -> Instruction:
    """A load marks its destination until that is read, and a store its data until a wait for it.

    To overwrite a register is to read its marks. So the new code may overwrite one that is in use only where the old
    code overwrote the same, and was thus known to have waited.
    """
    mnemonic = instruction.text.partition(" ")[0]
    written = [cell for cell in instruction.writes if cell != FLAGS]
    overwritten = [mark + cell for cell in written for mark in (_LOADING, _STORING)]
    marked = []
    if _LOAD.fullmatch(mnemonic) or _ATOMIC.fullmatch(mnemonic):
        marked += [_LOADING + cell for cell in written]
    # Only these read their data late, and only on GFX6 but for exports.
    if re.match(r"t?buffer_(?:store|atomic)|image_(?:store|atomic)|exp", mnemonic):
        marked += [_STORING + cell for cell in instruction.reads if _LANES.fullmatch(cell)]
    clears = overwritten + [_LOADING + cell for cell in instruction.reads]
    if "expcnt(0)" in instruction.text:
        clears += [f"{_STORING}v{number}" for number in range(256)]
    reads, writes = (*instruction.reads, *overwritten), (*instruction.writes, *marked)
    return replace(instruction, reads=reads, writes=writes, clears=tuple(clears))
