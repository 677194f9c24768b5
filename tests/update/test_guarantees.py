"""The sentences of "What an update guarantees" that no other file holds."""

import os

import pytest

RUN = "; RUN: opt -S -passes=instcombine < %s | FileCheck %s\n"
SCALE = "\ndefine i32 @scale(i32 %x) {\n  %r = mul i32 %x, 8\n  ret i32 %r\n}\n"


def test_code_before_a_trailing_check_keeps_its_bytes(subject):
    test = subject("# RUN: sh %s | FileCheck %s\nif true; then\n\techo one  # CHECK: one\nfi\n", "t.test")
    test.becomes_sound("--kind=text", catches=["s/one/two/"])
    assert [line for line in test.text.splitlines() if line[:1] not in "#"] == ["if true; then", "\techo one", "fi"]


def test_data_keeps_its_indentation_and_its_own_line_ends(subject):
    test = subject("# RUN: split-file %s %t && wc -c < %t/data | FileCheck %s\n", "t.test")
    data = b"#--- data\n   one \r\n\n\ttwo\n"
    test.path.write_bytes(test.path.read_bytes() + data)
    test.becomes_sound("--kind=text", catches=["s/[0-9]/9/"])
    assert test.path.read_bytes().endswith(data)


def test_a_test_in_a_block_comment_still_compiles(subject):
    test = subject("/* RUN: clang -E -P -xc %s | FileCheck %s\n */\nint answer = 42;\n", "t.test")
    test.becomes_sound("--kind=text", catches=["s/42/43/"])


def test_a_hand_written_check_that_caught_a_regression_stops_the_update(subject):
    test = subject(RUN + SCALE)
    test.becomes_sound()
    test.edit("  ret i32 %r\n}\n", "  ret i32 %r\n}\n; CHECK-NOT: declare\n")
    test.edit("%r = mul i32 %x, 8", "%r = call i32 @llvm.ctpop.i32(i32 %x)")
    line = len(test.text.splitlines())
    test.is_refused(saying=rf"t.ll:{line}: error: .*\n    ; CHECK-NOT: declare")
    assert "were removed:\n    ; CHECK-NOT: declare" in test.becomes_sound("--force-update").stderr


@pytest.mark.parametrize(
    ("checks", "is_stale_block"),
    [
        ([":       # %bb.0:", "-NEXT:    li a0, 40"], True),
        ([": # %bb.0:", "-NEXT: li a0, 40"], False),
        ([": li a0, 41", "-NEXT: nop"], False),
        ([": .size f", "-NEXT: nop"], False),
        ([": # %bb.0:", ": nop"], False),
    ],
)
def test_without_a_note_only_a_block_like_a_generated_one_may_fail(subject, checks, is_stale_block):
    block = "".join(f"; CHECK{check}\n" for check in ["-LABEL: f:", *checks])
    test = subject(f"; RUN: llc -mtriple=riscv32 < %s | FileCheck %s\n{block}define i32 @f() {{\n  ret i32 41\n}}\n")
    if is_stale_block:
        assert "were removed:\n    ; CHECK-NEXT:    li a0, 40" in test.becomes_sound(catches=["s/41/40/"]).stderr
    else:
        test.is_refused(saying="t.ll:4: error")


def test_a_check_that_is_all_pattern_outlives_conversion_and_the_next_update(subject):
    test = subject(
        "# RUN: llc -mtriple=x86_64 -run-pass=none -o - %s | FileCheck %s\n# CHECK: {{^body}}\n"
        "---\nname: f\nbody: |\n  bb.0:\n    $eax = MOV32ri 41\n    RET64 $eax\n...\n",
        "t.mir",
    )
    test.becomes_sound(catches=["/^body/d"])
    test.edit("    $eax = MOV32ri 41\n    RET", "    $eax = MOV32ri 42\n    RET")
    test.becomes_sound(catches=["/^body/d", "s/42/41/"])


def test_the_new_text_is_run_under_its_name_with_its_mode_beside_its_siblings(subject, tmp_path):
    (tmp_path / "sibling").write_text("beside\n")
    test = subject('#!/bin/sh\n# RUN: %s | FileCheck %s\nbasename "$0"; cat "$(dirname "$0")/sibling"\n', "t.test")
    test.path.chmod(0o755)
    test.becomes_sound("--kind=text", catches=["s/beside/apart/", "s/t.test/u.test/"])


def test_output_that_depends_on_the_files_identity_is_refused(subject):
    subject("# RUN: stat -c inode%%i %s | FileCheck %s\n", "t.test").is_refused("--kind=text", saying="copy to copy")


def test_a_duration_is_no_constant(subject):
    test = subject("# RUN: echo 'CompileTimeInMs = 3, O = 2' | FileCheck %s\n", "t.test")
    test.becomes_sound("--kind=text", catches=["s/2/1/"])
    assert test.verdicts("s/3/17/") == [0]


def test_a_test_with_hard_links_is_refused(subject, tmp_path):
    test = subject(RUN + SCALE)
    os.link(test.path, tmp_path / "link")
    test.is_refused(saying="hard links")


def test_ir_gets_checks_of_full_lines(subject):
    subject(RUN.replace("FileCheck", "FileCheck --match-full-lines") + SCALE).becomes_sound(catches=["s/, 3/, 31/"])


def test_a_line_that_only_forbids_gets_no_checks_unless_asked(subject):
    forbids = '; RUN: opt -S < %s | FileCheck %s --implicit-check-not="{{shl|lshr}}"\n'
    test = subject(RUN.replace("%s\n", "%s --check-prefix=FOLDED\n") + forbids + SCALE)
    test.becomes_sound()
    assert "; CHECK" not in test.text
    test.becomes_sound("--fill-gaps", catches=["s/ret i32/ret i8/"])


def test_a_reworded_note_still_tells_the_version(subject):
    test = subject("; These were mostly generated. UTC_ARGS: --version 2\n" + RUN + SCALE)
    test.becomes_sound()
    assert test.text.splitlines()[0].endswith("--version 2")


@pytest.mark.parametrize("sign", ["@", "!"])
def test_llvm_mc_checks_are_refused_where_its_script_would_not_read_the_test(subject, sign):
    triple = {"@": "armv7", "!": "sparc"}[sign]
    test = subject(f"{sign} RUN: llvm-mc -triple={triple} -show-encoding %s | FileCheck %s\nnop\n", "t.test")
    test.is_refused(saying="`//` comments")


MIR = """\
# RUN: llc -mtriple=riscv64 -run-pass=prologepilog %s -o - | FileCheck %s
---
name: f
tracksRegLiveness: true
stack:
  - { id: 0, size: 16, alignment: 8 }
body: |
  bb.0:
    $x10 = ADDI $x0, 3
    PseudoRET
...
"""


def test_a_check_that_moves_into_a_mir_body_becomes_a_comment_there(subject):
    test = subject(MIR, "t.mir")
    test.becomes_sound()
    test.edit("    ; CHECK-LABEL: name: f\n", "")
    test.edit("---\n", "# CHECK-LABEL: name: f\n# CHECK: stackSize: 16\n---\n")
    test.edit("    $x10 = ADDI $x0, 3", "    $x10 = ADDI $x0, 4")
    test.becomes_sound(catches=["s/stackSize/size/", "s/x0, 4/x0, 5/"])


@pytest.mark.parametrize(
    ("text", "name", "label", "check", "change"),
    [
        (MIR, "t.mir", "name: f\n    ;", "stackSize: 16", ("size: 16", "size: 64")),
        (
            f"; RUN: llc -mtriple=riscv64 < %s | FileCheck %s\n{SCALE}",
            "t.ll",
            "scale:\n;",
            ".cfi_",
            ("{", "nounwind {"),
        ),
    ],
    ids=["mir", "assembly"],
)
def test_a_plain_check_below_the_label_is_not_taken_for_a_generated_one(subject, text, name, label, check, change):
    test = subject(text, name)
    test.becomes_sound()
    test.edit(label, f"{label} CHECK: {check}\n{label.partition(chr(10))[2]}")
    test.becomes_sound()
    test.edit(*change)
    test.is_refused(saying=f"mend or remove this check.*\n.*{check}")


def test_an_anchor_on_a_generated_line_outlives_an_update(subject):
    test = subject(RUN + SCALE + SCALE.replace("scale", "other").replace("8", "4"))
    test.becomes_sound()
    test.edit("]], 3\n", "]], 3{{$}}\n")
    test.edit("%x, 4", "%x, 16")
    test.edit("%r", "%product")
    test.becomes_sound(catches=["s/, 3$/, 32/"])


@pytest.mark.parametrize(("check", "holds"), [("CHECK: call void @use", True), ("CHECK: call void @lost", False)])
def test_a_hand_written_check_is_not_blamed_for_the_stale_line_above_it(subject, check, holds):
    test = subject(RUN + SCALE.replace("  ret", "  call void @use(i32 %r)\n  ret") + "declare void @use(i32)\n")
    test.becomes_sound()
    test.edit("CHECK-NEXT:    call void @use(i32 [[R]])", check)
    test.edit("%x, 8", "%x, 16")
    if holds:
        test.becomes_sound(catches=["/call/d", "s/, 4$/, 5/"])
    else:
        test.is_refused(saying="@lost")


def test_parts_that_hold_their_own_checks_are_converted(subject):
    runs = "".join(f"; RUN: opt -S -passes=instcombine %t/{name}.ll | FileCheck %t/{name}.ll\n" for name in "ab")
    parts = "".join(f";--- {name}.ll{SCALE.replace('scale', name)}; CHECK: shl\n" for name in "ab")
    subject(f"; RUN: split-file %s %t\n{runs}{parts}").becomes_sound(catches=["s/, 3$/, 4/"])


def test_checks_do_not_part_a_verify_comment_from_its_line(subject):
    run = "// RUN: clang -cc1 -xc -triple x86_64 -emit-llvm -verify -o - %s | FileCheck %s\n"
    test = subject(run + "// expected-warning@+1 {{does not return}}\nint f(void) {}\n", "t.test")
    test.becomes_sound(catches=["/ret /d"])


def test_a_new_test_gets_no_warning_about_a_flag_that_nobody_gave(subject):
    test = subject("# RUN: llvm-mca -mtriple=x86_64 -mcpu=btver2 < %s | FileCheck %s\nnop\n", "t.test")
    assert "warning" not in test.becomes_sound().output


def test_a_next_that_spans_two_lines_of_assembler_input_stays_one(subject):
    run = "// RUN: llvm-mc -triple=riscv64 -show-encoding %s | FileCheck %s\n"
    test = subject(run + "li a0, 1\n// CHECK: li a0, 1\nret\n// CHECK-NEXT: ret\n", "t.test")
    test.becomes_sound(catches=["/ret/i nop"])
    test.edit("\nret\n", "\nebreak\n")
    test.becomes_sound(catches=["/ebreak/i nop"])


@pytest.mark.parametrize("pattern", ["shl", "shl|ret"], ids=["added", "tightened"])
def test_under_a_filter_a_next_is_hand_written(subject, pattern):
    test = subject(RUN + SCALE)
    test.becomes_sound(f"--filter={pattern}")
    test.path.write_text(test.text.replace("; CHECK:    ret i32 [[R]]\n", ""))
    test.edit(", 3\n", ", 3\n; CHECK-NEXT:    ret i32 [[R]]\n")
    test.becomes_sound(catches=["/ret/i nop"])
    test.edit("  ret i32 %r", '  call void asm sideeffect "", ""()\n  ret i32 %r')
    test.is_refused(saying="CHECK-NEXT:    ret")


@pytest.mark.parametrize("tool", ["opt -S", "llc -mtriple=x86_64", "opt -passes='print<cost-model>' -disable-output"])
def test_a_renamed_function_gets_its_block_anew(subject, tool):
    test = subject(f"; RUN: {tool} < %s 2>&1 | FileCheck %s\n{SCALE}")
    test.becomes_sound()
    test.edit("\ndefine i32 @scale", "\ndefine i32 @times")
    test.becomes_sound(catches=["/ret/d"])
    assert "scale" not in test.text


def test_a_next_below_the_label_that_fails_goes_only_by_force(subject):
    test = subject("; RUN: llc -mtriple=x86_64 < %s | FileCheck %s\n" + SCALE.replace("{", "nounwind {"))
    test.becomes_sound()
    test.edit("CHECK:       # %bb.0", "CHECK-NEXT:  # %bb.0")
    test.edit("nounwind ", "")
    test.is_refused(saying=r"t.ll:\d+: .*\n.*CHECK-NEXT:  # %bb.0")
    assert "CHECK-NEXT:  # %bb.0" in test.becomes_sound("--force-update").stderr


@pytest.mark.parametrize("language", ["c", "c++"])
def test_function_leaves_the_others_of_a_clang_test_alone(subject, language):
    run = f"// RUN: clang -cc1 -x{language} -triple x86_64 -O1 -emit-llvm -o - %s | FileCheck %s\n"
    test = subject(run + "int f(void) { return 10; }\nint g(void) { return 20; }\n", "t.test")
    test.becomes_sound()
    test.edit("0; }", "1; }")
    assert test.update("--function=g").returncode == 0
    assert [line.split()[-1] for line in test.text.splitlines() if "ret i32" in line] == ["10", "21"]


def test_a_line_whose_prefixes_a_substitution_gives_can_get_another(subject):
    runs = "; RUN: opt -S -passes=instcombine < %s | %{check},A\n; RUN: opt -S < %s | %{check}\n"
    subject(f"; DEFINE: %{{check}} = FileCheck %s --check-prefixes=CHECK\n{runs}{SCALE}").becomes_sound(
        catches=["/ret/d"]
    )


def test_a_check_of_attributes_among_generated_ones_of_metadata_is_hand_written(subject):
    code = "define i32 @f(ptr %p) #0 {\n  %v = load i32, ptr %p, !range !0\n  ret i32 %v\n}\n"
    test = subject(f"{RUN}{code}attributes #0 = {{ nounwind }}\n!0 = !{{i32 0, i32 4}}\n")
    test.becomes_sound()
    test.edit("; CHECK: [[RNG0]]", "; CHECK: attributes #[[ATTR0]] = { nounwind }\n; CHECK: [[RNG0]]")
    test.edit("#0 = { nounwind }", "#0 = { cold }")
    test.is_refused(saying="nounwind")


def test_a_function_that_gains_attributes_gets_a_plain_check_of_them(subject):
    test = subject(RUN + SCALE)
    test.becomes_sound("--check-attributes")
    test.edit("(i32 %x) {", "(i32 %x) cold {")
    test.becomes_sound(catches=["s/Attrs: cold/Attrs: hot/"])
