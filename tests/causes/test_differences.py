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
    "sub is replaced by an existing urem": (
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
