"""Tests whose shape a check generator has to work around."""

CONDITIONALS = """\
# RUN: llvm-mc -triple=riscv64 -show-encoding %s | FileCheck %s
# RUN: llvm-mc -triple=riscv64 -show-encoding --defsym=W=1 %s | FileCheck %s --check-prefix=WIDE
# RUN: not llvm-mc -triple=riscv64 --defsym=BAD=1 -filetype=null %s 2>&1 | FileCheck %s --check-prefix=ERR
# RUN: llvm-mc -triple=riscv64 -filetype=obj %s | llvm-objdump -d - | FileCheck %s --check-prefix=DUMP
.ifdef W
addw t0, t1, t2
.else
add t0, t1, t2
.endif
.ifdef BAD
add t0
.endif
# DUMP: add t0, t1, t2
"""


def test_each_line_in_a_conditional_of_the_assembler_gets_its_own_checks(subject):
    test = subject(CONDITIONALS, name="t.s")
    test.becomes_sound(catches=["s/t0|error/x/"])
    assert "addw t0, t1, t2\n// WIDE: addw\tt0" in test.text
    assert "add t0, t1, t2\n// CHECK: add\tt0" in test.text
    assert "add t0\n// ERR: :[[@LINE-1]]:1: error:" in test.text
    assert test.text.count("DUMP:") == 1


def test_a_variable_beyond_the_ninth_capture_is_used_on_a_line_of_its_own(subject):
    names = [f"%v{letter}" for letter in "abcdefghijk"]
    arguments = ", ".join(f"i8 {name}" for name in [*names, names[-1]])
    function = f"define void @f({', '.join(f'i8 {name}' for name in names)}) {{\n  call void (...) @g({arguments})\n"
    test = subject(f"; RUN: opt -S < %s | FileCheck %s\n{function}  ret void\n}}\ndeclare void @g(...)\n")
    test.becomes_sound("--version=1", catches=[r"/call/s/%vk\)/%va)/"])


def test_no_check_is_written_that_lit_would_take_for_its_own(subject):
    runs = "; RUN: opt -S < %s | FileCheck %s --check-prefixes=CHECK,NOT-UNSUPPORTED\n"
    subject(runs + "define void @f() {\n  ret void\n}\n").is_refused(saying="lit would take .*NOT-UNSUPPORTED")


def test_code_that_a_diagnostic_quotes_is_not_taken_for_output(subject):
    test = subject("// RUN: not mlir-opt %s 2>&1 | FileCheck %s\nmodule attributes {odd} {\n}\n", name="t.mlir")
    test.is_refused(saying="--kind=text")


def test_a_generated_function_of_machine_ir_is_checked_after_the_last_document(subject):
    block = "    liveins: $lr\n" + "".join(f"    $w{n} = MOVZWi {n}, 0\n" for n in range(5)) + "    RET undef $lr\n"
    test = subject(
        "# RUN: llc -mtriple=aarch64 -run-pass=machine-outliner -o - %s | FileCheck %s\n"
        "--- |\n  define void @twice() minsize nounwind { unreachable }\n...\n"
        "---\nname: twice\ntracksRegLiveness: true\nmachineFunctionInfo: {hasRedZone: false}\n"
        f"body: |\n  bb.0:\n{block}  bb.1:\n{block}",
        name="t.mir",
    )
    test.becomes_sound("--include-generated-funcs", catches=["s/MOVZWi 3/MOVZWi 9/"])
