"""Stale checks that a script once wrote are replaced, though the test has lost its NOTE line."""

import pytest

IR = """\
; RUN: opt -S < %s | FileCheck %s
define i8 @seven(i8 %a) {
; CHECK-LABEL: @seven(
; CHECK-NEXT:    [[B:%.*]] = or i8 [[A:%.*]], 6
; CHECK-NEXT:    ret i8 [[B]]
  %b = or i8 %a, 7
  ret i8 %b
}
"""
ASSEMBLY = """\
; RUN: llc -mtriple=riscv32 -asm-verbose=false < %s | FileCheck %s
define i32 @seven() {
; CHECK-LABEL: seven:
; CHECK:         li a0, 6
  ret i32 7
}
"""
GLOBALS = "; RUN: opt -S < %s | FileCheck %s\n@seven = global i8 7\n;.\n; CHECK: @seven = global i8 6\n;.\n"


@pytest.mark.parametrize(("text", "flags"), [(IR, []), (ASSEMBLY, []), (GLOBALS, ["--check-globals=all"])])
def test_a_block_in_the_generators_layout_is_replaced_and_listed(subject, text, flags):
    done = subject(text).becomes_sound(*flags, catches=["s/ 7/ 9/"])
    assert "were removed" in done.stderr


@pytest.mark.parametrize(
    "text", [IR.replace(":    ", ": "), ASSEMBLY.replace(":         ", ": "), ASSEMBLY.replace("li a0", "addi a0")]
)
def test_any_other_is_its_authors(subject, text):
    subject(text).is_refused(saying="t.ll:4: .*mend or remove")


def test_the_label_of_a_function_that_only_the_output_has_may_go_stale(subject):
    test = subject(
        """
        // RUN: clang -cc1 -triple x86_64-linux -emit-llvm -o - %s | FileCheck %s
        __attribute__((target_clones("avx2", "default"))) int pick(void) { return 7; }
        """,
        "t.c",
    )
    assert test.update("--include-generated-funcs", "--version=2").returncode == 0
    current = test.text
    test.edit("ptr @pick.resolver", "i64 @pick.resolver()")
    assert test.update().returncode == 0
    assert test.text == current
