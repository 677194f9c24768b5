"""The names of what differs between two versions of a function, and the groups that they make."""

import pytest

from litcheck_harness.causes.comparison import differences_between
from litcheck_harness.causes.difference import Difference
from litcheck_harness.causes.grouping import by_coverage, causes_of
from litcheck_update.kinds.registry import KINDS


def differences(kind, old, new):
    return differences_between(old.split(" / "), new.split(" / "), KINDS[kind])


def names(kind, old, new):
    return [difference.name for difference in differences(kind, old, new)]


NAMED = {
    "llvm.masked.*: a constant argument becomes align": (
        "ir",
        "%v = call <2 x i8> @llvm.masked.load.v2i8.p0(ptr %p, i32 4, <2 x i1> %m, <2 x i8> poison), !tbaa !3",
        "%v = call <2 x i8> @llvm.masked.load.v2i8.p0(ptr align 4 %p, <2 x i1> %m, <2 x i8> poison), !tbaa !3",
    ),
    "removed: getelementptr": (
        "ir",
        "%q = getelementptr i8, ptr %p, i32 0 / store i8 0, ptr %q",
        "store i8 0, ptr %p",
    ),
    "sub is removed, and its users read an existing urem": (
        "ir",
        "%r = urem i8 %n, 4 / %d = sub i8 %n, %k / call void @f(i8 %d)",
        "%r = urem i8 %n, 4 / call void @f(i8 %r)",
    ),
    "icmp, trunc -> icmp": (
        "ir",
        "%t = trunc i9 %a to i6 / %c = icmp eq i6 %t, 0 / ret i1 %c",
        "%c = icmp ugt i9 %a, 4 / ret i1 %c",
    ),
    "a phi lists the same values and blocks in another order": (
        "ir",
        "%p = phi i8 [ %a, %left ], [ 0, %right ]",
        "%p = phi i8 [ 0, %right ], [ %a, %left ]",
    ),
    'an attribute group loses "waves"': ("ir", 'attributes #0 = { cold "waves"="4,8" }', "attributes #0 = { cold }"),
    "andn -> and, not": ("assembly", "andn a0, a0, a1 / ret", "not a1, a1 / and a0, a0, a1 / ret"),
    "removed: copies between registers": ("mir", "%1:gr8 = COPY %0 / $al = NOT8r %1", "$al = NOT8r %0"),
    "other s_delay_alu hints": ("assembly", "s_delay_alu instid0(VALU_DEP_1) / s_endpgm", "s_endpgm"),
    "VGPRs 8 -> 21": ("assembly", "; NumVgprs: 8", "; NumVgprs: 21"),
    "another cost of llvm.abs": (
        "analysis",
        "Cost Model: Found costs of 2 for: %a = call i8 @llvm.abs.i8(i8 %x, i1 true)",
        "Cost Model: Found costs of 3 for: %a = call i8 @llvm.abs.i8(i8 %x, i1 true)",
    ),
    'da analyze: "none!" -> "flow [*]!"': ("analysis", "da analyze - none!", "da analyze - flow [*]!"),
}


@pytest.mark.parametrize("name", NAMED)
def test_one_change_has_one_name(name):
    assert names(*NAMED[name]) == [name]


# The old code, the code after a common change, and the same with a miscompile.
MISCOMPILED = {
    "a register": (
        "assembly",
        "add a2, a0, a1 / xor a3, a0, a1 / sub a0, a2, a3",
        "add a4, a0, a1 / xor a3, a0, a1 / sub a0, a4, a3",
        "add a4, a0, a1 / xor a3, a0, a1 / sub a0, a4, a4",
    ),
    "an input of a rewrite": (
        "assembly",
        "andn a0, a0, a1 / ret",
        "not a1, a1 / and a0, a0, a1 / ret",
        "not a1, a2 / and a0, a0, a1 / ret",
    ),
    "a constant under another opcode": ("assembly", "addiw a0, a0, 1", "addi a0, a0, 1", "addi a0, a0, 2"),
    "a scalar branch": (
        "assembly",
        "s_cbranch_scc1 .LBB0_1 / s_mov_b32 s0, 1 / .LBB0_1: / s_mov_b32 s1, 2 / .LBB0_2: / s_endpgm",
        "s_nop 0 / s_cbranch_scc1 .LBB0_1 / s_mov_b32 s0, 1 / .LBB0_1: / s_mov_b32 s1, 2 / .LBB0_2: / s_endpgm",
        "s_nop 0 / s_cbranch_scc1 .LBB0_2 / s_mov_b32 s0, 1 / .LBB0_1: / s_mov_b32 s1, 2 / .LBB0_2: / s_endpgm",
    ),
    "a folded branch": (
        "ir",
        "br i1 false, label %a, label %b / a: / ret i8 0 / b: / ret i8 1",
        "br label %b / a: / ret i8 0 / b: / ret i8 1",
        "br label %a / a: / ret i8 0 / b: / ret i8 1",
    ),
    "a folded value": ("ir", "%s = sub i8 %a, %a / ret i8 %s", "ret i8 0", "ret i8 poison"),
    "the values of a phi": (
        "ir",
        "%p = phi i8 [ %a, %left ], [ %b, %right ]",
        "%p = phi i8 [ %b, %right ], [ %a, %left ]",
        "%p = phi i8 [ %b, %left ], [ %a, %right ]",
    ),
    "a use above its value": (
        "mir",
        "%0:gr64 = COPY $rdi / %1:gr8 = COPY %0.sub_8bit / %2:gr32 = MOV32ri 1",
        "%2:gr32 = MOV32ri 1 / %0:gr64 = COPY $rdi / %1:gr8 = COPY %0.sub_8bit",
        "%2:gr32 = MOV32ri 1 / %1:gr8 = COPY %0.sub_8bit / %0:gr64 = COPY $rdi",
    ),
    "a load over a store": (
        "assembly",
        "li a3, 1 / sw a1, 0(a0) / lw a2, 0(a4)",
        "sw a1, 0(a0) / li a3, 1 / lw a2, 0(a4)",
        "lw a2, 0(a4) / sw a1, 0(a0) / li a3, 1",
    ),
}


# None of these may have only the name of a harmless or a common change.
TOLD_APART = {
    "br goes to another block": (
        "ir",
        "[[LOOP1]]: / br label %[[LOOP2]] / [[LOOP2]]: / br label %[[LOOP2]]",
        "[[LOOP1]]: / br label %[[LOOP2]] / [[LOOP2]]: / br label %[[LOOP1]]",
    ),
    "store reads another value than before": ("ir", "store i8 0, ptr @[[GLOB0]]", "store i8 0, ptr @[[GLOB1]]"),
    "other stack slots": (
        "assembly",
        "str x0, [sp, #8] / ldr x0, [sp, #8]",
        "str x0, [sp, #16] / ldr x0, [sp, #16]",
    ),
    "pand reads another constant from the pool": (
        "assembly",
        "pand .LCPI0_0(%rip), %xmm0 # [1,2]",
        "pand .LCPI0_0(%rip), %xmm0 # [1,3]",
    ),
    'global variable gains "a;c"': ("ir", '@s = constant [3 x i8] c"a;b"', '@s = constant [3 x i8] c"a;c"'),
    "ldr: flags, attributes or brackets move to other places": ("assembly", "ldr x0, [x1, #8]", "ldr x0, [x1], #16"),
    "call: flags, attributes or brackets move to other places": (
        "ir",
        "call void @g(i8 signext %a, i8 %b)",
        "call void @g(i8 noundef %a, i8 signext %b)",
    ),
    "call: its remaining arguments change too": ("ir", "call void @g(i8 1, i8 2, i8 3)", "call void @g(i8 2, i8 1)"),
    "at ret, a register for a result or an argument holds another value": (
        "assembly",
        "add a2, a0, a1 / xor a0, a2, a1 / ret",
        "add a3, a0, a1 / xor a1, a3, a1 / ret",
    ),
    "an instruction reads the flags of another one than before": (
        "assembly",
        "cmpl %esi, %edi / movl $0, %eax / setl %al",
        "cmpl %esi, %edi / xorl %eax, %eax / setl %al",
    ),
    "at the end of a shader, a register for a result or an argument holds another value": (
        "assembly",
        "v_mov_b32_e32 v0, s0 / ; return to shader part epilog",
        "v_mov_b32_e32 v1, s0 / ; return to shader part epilog",
    ),
    "phi takes a value from another block": (
        "ir",
        "%p = phi i8 [ 0, %x ], [ %a, %y ], [ 1, %z ]",
        "%p = phi i8 [ %a, %x ], [ 0, %y ]",
    ),
    "operands of sub swapped": (
        "ir",
        "%x = abs i8 %a / %y = abs i8 %b / %d = sub i8 %x, %y",
        "%m = neg i9 %a / %x = max i9 %a, %m / %k = neg i9 %b / %y = max i9 %b, %k / %d = sub i8 %y, %x",
    ),
    "a block has other successors, or other probabilities for them": (
        "mir",
        "bb.0: / successors: %bb.1 / $w0 = COPY $w1 / bb.1: / bb.2:",
        "bb.0: / successors: %bb.2 / $w0 = COPY killed $w1 / bb.1: / bb.2:",
    ),
    "a block has other live-in registers": ("mir", "liveins: $w1 / $w0 = COPY $w1", "liveins: $w0 / $w0 = COPY $w1"),
    "COPY uses another part of a register": ("mir", "%1:vgpr_32 = COPY %0.sub0", "%1:vgpr_32 = COPY %0.sub1"),
    "flat_store_dword reads another value than before": (
        "assembly",
        "v_mov_b32_e32 v1, s1 / flat_store_dword v[0:1], v2",
        "v_mov_b32_e32 v3, s1 / flat_store_dword v[0:1], v2",
    ),
    "add reads another value than before": (
        "assembly",
        "li a2, 1 / .LBB0_1: / add a0, a0, a2",
        "li a3, 1 / .LBB0_1: / add a0, a0, a2",
    ),
    "and reads another value than before": ("assembly", "and x0, x1, x3", "and x0, x2, #4"),
    "removed: load": ("ir", "%a = load volatile i8, ptr %p / %b = zext i8 %a to i9 / ret void", "ret void"),
}


@pytest.mark.parametrize("name", TOLD_APART)
def test_what_may_break_the_code_has_a_name_of_its_own(name):
    assert name in names(*TOLD_APART[name])


@pytest.mark.parametrize(
    ("kind", "code", "words"),
    [
        ("assembly", "cmp w0, #1 / cset w8, eq / cmp w1, #2", "the flags"),
        ("assembly", "s_add_u32 s0, s0, 1 / s_addc_u32 s1, s1, 0 / s_lshl_b32 s2, s2, 1", "the flags"),
        ("mir", "B 0 / JCC_1 4, implicit $eflags / CMP8ri $al, 0, implicit-def $eflags", "the flags"),
        ("assembly", "s_nop 0 / v_cndmask_b32_e32 v0, v1, v2, vcc / v_cmp_lt_u32_e32 vcc, 0, v3", "the vcc"),
        ("assembly", "s_nop 0 / v_mov_b32_e32 v0, 1 / s_or_b64 exec, exec, s[4:5]", "a write of exec"),
        ("assembly", "nop / vadd.vv v8, v8, v9 / vsetvli a0, zero, e16, m2, ta, ma", "past a vsetvli"),
        ("assembly", "nop / ld ra, 8(sp) / addi sp, sp, 16", "the stack pointer"),
        ("assembly", "s_nop 0 / global_load_dword v0, v[0:1], off / s_waitcnt vmcnt(0)", "below the s_waitcnt"),
        ("assembly", "nop / vmovaps %zmm0, (%rdi) {%k1} / movl (%rsi), %eax", "past a store"),
        ("assembly", "nop / amoadd.w a0, a1, (a0) / lw a2, 0(a3)", "past a store"),
        ("ir", "entry: / %a = load i8, ptr %p / %b = load atomic i8, ptr %q acquire", "past a store"),
    ],
)
def test_an_exchange_that_may_break_the_code_is_more_than_another_order(kind, code, words):
    first, second, third = code.split(" / ")
    assert words in "; ".join(names(kind, code, f"{first} / {third} / {second}"))


@pytest.mark.parametrize("what", MISCOMPILED)
def test_a_miscompile_is_not_accepted_with_the_common_change(what):
    kind, old, common, wrong = MISCOMPILED[what]
    usual, odd = set(differences(kind, old, common)), set(differences(kind, old, wrong))
    accepted = [cause.differences for cause in causes_of([*[usual] * 12, odd]) if cause.differences & usual]
    assert odd.difference(*accepted)


def test_rare_differences_share_a_wider_name_and_a_common_one_keeps_its_own():
    functions = [[Difference(f"li: 0 -> {number}", "li: other constants")] for number in (1, 1, 1, 1, 2, 3, 4)]
    assert sorted(cause.summary for cause in causes_of(functions)) == ["li: 0 -> 1", "li: other constants"]


def test_the_groups_that_complete_most_functions_come_first():
    assert by_coverage([{"a", "b", "c"}, {"d", "e"}, {"a"}, {"b"}, {"c"}])[0] == (1, 2)
