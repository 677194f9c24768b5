"""What the prover takes for the same computation, and what only looks like it.

A case is the old code, with `|` between its lines, and the edits that give the new code. The edits are made all at
once, so `{"a": "b", "b": "a"}` exchanges the two.
"""

import re

import pytest

from litcheck_harness.noise.prover import Prover
from litcheck_harness.reading.checks import CheckLine

TRIPLES = {"x86": "x86_64", "aarch64": "aarch64", "riscv": "riscv64", "amdgpu": "amdgcn"}


def exchanged(first, second):
    return {first: second, second: first}


def prove(language, code, edits, source="define i32 @f(i32 %a, i32 %b) {"):
    kind, _, target = language.rpartition(" ")
    kind = "ir" if language == "ir" else kind or "assembly"
    assert all(old in code for old in edits)
    new = re.sub("|".join(map(re.escape, edits)), lambda found: edits[found[0]], code)
    sides = []
    for side in (code, new):
        heading, *lines = side.split("|")
        sides.append([CheckLine(";", "CHECK", "LABEL", False, heading)])
        sides[-1] += [CheckLine(";", "CHECK", "NEXT", False, line) for line in lines]
    lines = [f"; RUN: llc -mtriple={TRIPLES.get(target)}", *source.split("|")]
    return Prover(kind, lines).prove("f", *sides)


IR = (
    "define i32 @f(i32 [[A:%.*]], i32 [[B:%.*]], ptr [[P:%.*]]) {|[[X:%.*]] = add nsw i32 [[A]], 1"
    "|[[Y:%.*]] = mul i32 [[B]], 3|store i32 [[X]], ptr [[P]]|[[L:%.*]] = load i32, ptr @g, !range !0"
    "|[[Q:%.*]] = sdiv i32 [[Y]], [[X]]|call void @h()|[[D:%.*]] = sub i32 [[Q]], [[L]]|ret i32 [[D]]"
)
IR_LOOP = (
    "define i32 @f(i32 %n) {|entry:|br label %loop|loop:|%a = phi i32 [ 0, %entry ], [ %b, %loop ]"
    "|%b = phi i32 [ 1, %entry ], [ %sum, %loop ]|%sum = sub i32 %a, %b|%c = icmp slt i32 %sum, %n"
    "|br i1 %c, label %loop, label %exit|exit:|ret i32 %a"
)
IR_VERSION_1 = (
    "@f(|[[X:%.*]] = add i32 [[A:%.*]], 1|br i1 [[C:%.*]], label [[T:%.*]], label [[E:%.*]]"
    "|t:|ret i32 [[X]]|e:|ret i32 0"
)
X86 = "f:|movl %edi, %r8d|leal 1(%rsi), %eax|subl %r8d, %eax|retq"
X86_FLAGS = "f:|xorl %eax, %eax|cmpl %esi, %edi|movl $7, %ecx|cmovll %ecx, %eax|retq"
AARCH64 = "f:|add w8, w0, #1|lsl w9, w1, #2|sub w0, w8, w9|ret"
RISCV = "f:|addi a2, a0, 1|slli a3, a1, 2|sub a0, a2, a3|ret"
RISCV_LOOP = "f:|li a2, 0|li a3, 1|.LBB0_1:|add a2, a2, a3|addi a3, a3, 1|blt a3, a0, .LBB0_1|mv a0, a2|ret"
AMDGPU = (
    "f:|global_load_dword v2, v[0:1], off|v_mov_b32_e32 v3, 1|s_mov_b32 s4, 2|s_waitcnt vmcnt(0)"
    "|v_sub_u32_e32 v0, v2, v3|s_setpc_b64 s[30:31]"
)
MIR = (
    "name: f|bb.0:|liveins: $w0, $w1|$w8 = ADDWri $w1, 1, 0|$w9 = ORRWri $w1, 2|$w0 = SUBWrr $w8, $w9"
    "|RET_ReallyLR implicit $w0"
)

HARMLESS = {
    "IR: names": ("ir", IR_LOOP, {"%sum": "%total", "%loop": "%again", "loop:": "again:"}),
    "IR: order": ("ir", IR, exchanged("[[X:%.*]] = add nsw i32 [[A]], 1", "[[Y:%.*]] = mul i32 [[B]], 3")),
    "IR: names at version 1": ("ir", IR_VERSION_1, {"[[X": "[[SUM"}),
    "X86: a scratch register": ("x86", X86, {"%r8d": "%r11d"}),
    "X86: a move past a comparison": ("x86", X86_FLAGS, exchanged("cmpl %esi, %edi", "movl $7, %ecx")),
    "AArch64: registers": ("aarch64", AARCH64, exchanged("w8", "w9")),
    "AArch64: order": ("aarch64", AARCH64, exchanged("add w8, w0, #1", "lsl w9, w1, #2")),
    "RISC-V: registers": ("riscv", RISCV, {"a2": "t6"}),
    "RISC-V: registers around a loop": ("riscv", RISCV_LOOP, exchanged("a2", "a3")),
    "AMDGPU: registers": ("amdgpu", AMDGPU, exchanged("v2", "v3")),
    "AMDGPU: order": ("amdgpu", AMDGPU, exchanged("v_mov_b32_e32 v3, 1", "s_mov_b32 s4, 2")),
    "MIR: registers": ("mir aarch64", MIR, {"$w8": "$w15"}),
    "MIR: order": ("mir aarch64", MIR, exchanged("$w8 = ADDWri $w1, 1, 0", "$w9 = ORRWri $w1, 2")),
}

DIFFERENT = {
    "IR: operands": ("ir", IR, {"[[Q]], [[L]]": "[[L]], [[Q]]"}),
    "IR: arguments": ("ir", IR, exchanged("[[A:", "[[B:")),
    "IR: a poison flag": ("ir", IR, {"nsw": "nuw"}),
    "IR: metadata": ("ir", IR, {"!0": "!1"}),
    "IR: a load over a store": (
        "ir",
        IR,
        exchanged("store i32 [[X]], ptr [[P]]", "[[L:%.*]] = load i32, ptr @g, !range !0"),
    ),
    "IR: a division past a call": ("ir", IR, exchanged("[[Q:%.*]] = sdiv i32 [[Y]], [[X]]", "call void @h()")),
    "IR: the edges of a phi": ("ir", IR_LOOP, {"[ 0, %entry ]": "[ 1, %entry ]", "[ 1, %entry ]": "[ 0, %entry ]"}),
    "IR: a value of the next round": ("ir", IR_LOOP, {"[ %b, %loop ]": "[ %sum, %loop ]"}),
    "X86: a callee-saved register": ("x86", X86, {"%r8d": "%ebx"}),
    "X86: the result": ("x86", X86, {"%eax": "%ecx"}),
    "X86: an argument": ("x86", X86, {"%edi": "%edx"}),
    "X86: flags": ("x86", X86_FLAGS, exchanged("xorl %eax, %eax", "cmpl %esi, %edi")),
    "X86: the rest of a register": ("x86", "f:|movb $1, %dil|movl %edi, %eax|retq", {"%dil": "%sil", "%edi": "%esi"}),
    "X86: an implicit operand": ("x86", "f:|movl %edi, %eax|xorl %edx, %edx|divl %esi|retq", {"%edx": "%ecx"}),
    "X86: the count of a shift": (
        "x86",
        "f:|movl %esi, %ecx|movl %edi, %eax|shll %cl, %eax|retq",
        {"%ecx": "%edx", "%cl": "%dl"},
    ),
    "X86: an argument of a call": ("x86", "f:|movl $1, %ecx|callq g|retq", {"%ecx": "%r8d"}),
    "X86: a stack map": ("x86", X86.replace("|subl", "|.Ltmp0:|subl"), {"%r8d": "%r11d"}),
    "AArch64: an accumulator": ("aarch64", "f:|movk w8, #1, lsl #16|mov w0, w8|ret", {"w8": "w9"}),
    "AArch64: one lane": ("aarch64", "f:|mov v2.s[1], w0|addv s3, v2.4s|fmov w0, s3|ret", {"v2": "v4"}),
    "AArch64: an address written back": (
        "aarch64",
        "f:|ldr w8, [x1], #4|add x9, x1, #1|add w0, w8, w9|ret",
        exchanged("ldr w8, [x1], #4", "add x9, x1, #1"),
    ),
    "AArch64: the stack pointer": (
        "aarch64",
        "f:|ldr w0, [x29, #-4]|add sp, sp, #16|ret",
        exchanged("ldr w0, [x29, #-4]", "add sp, sp, #16"),
    ),
    "AArch64: the status of an exclusive store over its value": (
        "aarch64",
        "f:|stlxr w9, w1, [x0]|mov w0, w9|ret",
        {"w9": "w1"},
    ),
    "RISC-V: the frame pointer that unwinding reads": (
        "riscv",
        "f:|addi t0, sp, 16|.cfi_def_cfa t0, 0|lw a0, -4(t0)|ret",
        {"addi t0": "addi t1", "(t0)": "(t1)"},
    ),
    "AMDGPU: a wide result over its operand": (
        "amdgpu",
        "f:|v_mad_u64_u32 v[4:5], null, v2, v3, 0|v_mov_b32_e32 v0, v4|s_setpc_b64 s[30:31]",
        {"v[4:5]": "v[2:3]", "v0, v4": "v0, v2"},
    ),
    "MIR: an early clobber over a wider operand": (
        "mir aarch64",
        "name: f|bb.0:|early-clobber $w8 = STXRX $x1, $x0|$w0 = COPY $w8|RET_ReallyLR implicit $w0",
        {"$w8": "$w1"},
    ),
    "RISC-V: a register renamed outside the loop alone": ("riscv", RISCV_LOOP, {"li a3": "li a4"}),
    "RISC-V: the vector length": (
        "riscv",
        "f:|vsetivli zero, 4, e32, m1, ta, ma|vadd.vv v8, v8, v9|ret",
        exchanged("vsetivli zero, 4, e32, m1, ta, ma", "vadd.vv v8, v8, v9"),
    ),
    "AMDGPU: a wait after the use": ("amdgpu", AMDGPU, exchanged("s_waitcnt vmcnt(0)", "v_sub_u32_e32 v0, v2, v3")),
    "AMDGPU: a register that a load has yet to write": (
        "amdgpu",
        "f:|global_load_dword v2, v[0:1], off|v_mov_b32_e32 v3, 1|s_waitcnt vmcnt(0)|v_not_b32_e32 v0, v3|s_endpgm",
        {"v3": "v2"},
    ),
    "AMDGPU: past a write of exec": (
        "amdgpu",
        "f:|v_mov_b32_e32 v0, 1|s_mov_b64 exec, s[4:5]|s_setpc_b64 s[30:31]",
        exchanged("v_mov_b32_e32 v0, 1", "s_mov_b64 exec, s[4:5]"),
    ),
    "AMDGPU: lanes that are switched off": (
        "amdgpu",
        "f:|v_mov_b32_e32 v2, 0|s_and_saveexec_b64 s[4:5], vcc|v_mov_b32_e32 v2, 1|s_or_b64 exec, exec, s[4:5]"
        "|v_not_b32_e32 v0, v2|s_setpc_b64 s[30:31]",
        {"v2, 0": "v3, 0"},
    ),
    "AMDGPU: the carry": (
        "amdgpu",
        "f:|s_add_u32 s4, s4, 1|s_addc_u32 s5, s5, 0|s_endpgm",
        exchanged("s_add_u32 s4, s4, 1", "s_addc_u32 s5, s5, 0"),
    ),
    "MIR: the register of the result": ("mir aarch64", MIR, {"$w0 =": "$w2 =", "implicit $w0": "implicit $w2"}),
    "MIR: an explicit result": ("mir x86", "name: f|bb.0:|$eax = MOV32ri 1|RET 0, $eax", {"$eax": "$ecx"}),
    "MIR: an implicit operand": (
        "mir x86",
        "name: f|bb.0:|$cl = MOV8ri 1|$eax = SHL32rCL $eax, implicit-def $eflags, implicit $cl|RET 0, $eax",
        {"$cl": "$dl"},
    ),
    "MIR: a use after the kill": (
        "mir aarch64",
        MIR.replace("ORRWri $w1", "ORRWri killed $w1"),
        exchanged("$w8 = ADDWri $w1, 1, 0", "$w9 = ORRWri killed $w1, 2"),
    ),
}

UNKNOWN = {
    "IR: version 1": ("ir", "@f(|[[D:%.*]] = sub i32 [[A:%.*]], [[B:%.*]]|ret i32 [[D]]", exchanged("[[A:", "[[B:")),
    "IR: a branch before version 5": ("ir", IR_VERSION_1, exchanged("[[T:", "[[E:")),
    "X86: a scrubbed slot": ("x86", X86.replace("%edi", "{{[-0-9]+}}(%r{{[sb]}}p)"), {"%r8d": "%r11d"}),
    "X86: an unknown instruction": ("x86", X86.replace("|subl", "|cpuid|subl"), {"%r8d": "%r11d"}),
    "X86: inline assembly": ("x86", X86.replace("|subl", "|#APP|#NO_APP|subl"), {"%r8d": "%r11d"}),
    "RISC-V: a vendor's instruction": (
        "riscv",
        "f:|vt.maskc a2, a0, a1|add a0, a2, a2|ret",
        exchanged("vt.maskc a2, a0, a1", "add a0, a2, a2"),
    ),
}


@pytest.mark.parametrize("name", HARMLESS)
def test_is_proved(name):
    assert prove(*HARMLESS[name]) == (True, "")


@pytest.mark.parametrize("name", DIFFERENT)
def test_is_told_apart(name):
    language, code, edits = DIFFERENT[name]
    assert prove(language, code, {"f": "f"}) == (True, ""), "the prover can read the code"
    assert not prove(language, code, edits).holds


@pytest.mark.parametrize("name", UNKNOWN)
def test_what_the_prover_cannot_follow_ends_the_proof(name):
    proof = prove(*UNKNOWN[name])
    assert not proof.holds and re.search("does not know|do not say|leave out", proof.reason)


@pytest.mark.parametrize(
    "source",
    [
        "define preserve_mostcc i32 @f(i32 %a) {",
        "define { i64, i64, i64 } @f(i32 %a) {",
        "define void @f() { ret void }|---|name: f|body: ",
        "int f(int a) {",
        "; UTC_ARGS: --filter add|define i32 @f(i32 %a) {",
    ],
)
def test_the_source_says_which_registers_the_caller_sees(source):
    edits = {"w8": "w2"}
    assert prove("aarch64", AARCH64, edits).holds
    assert not prove("aarch64", AARCH64, edits, source).holds


@pytest.mark.parametrize(
    ("parameters", "holds"),
    [("i32 noundef %a, ptr byval(i64) %p", True), ("i32 %a, i32 %b, ptr %p", False), ("i32 %a, ptr %p, i8* %q", False)],
)
def test_version_1_tells_arguments_apart_only_by_their_types(parameters, holds):
    first, second = "[[X:%.*]] = add i32 [[A:%.*]], 1", "[[Y:%.*]] = getelementptr i8, ptr [[P:%.*]], i64 4"
    code = f"@f(|{first}|{second}|store i32 [[X]], ptr [[Y]]|ret void"
    assert prove("ir", code, exchanged(first, second), f"define void @f({parameters}) {{").holds == holds
