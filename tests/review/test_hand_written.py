"""Hand-written tests in a review, and generated ones that pass."""

import json

from tests.review.conftest import FUNCTION

BY_HAND = f"""\
; RUN: llc -mtriple=riscv64 < %s | FileCheck %s

; CHECK-LABEL: f:
; CHECK: xor a0, a0, a1
; CHECK-NEXT: andi {{{{a[0-9]}}}}, a0, 41
; CHECK: ret
{FUNCTION.format("f")}
; CHECK-LABEL: g:
; CHECK: xor a0, a0, a1
; CHECK-NEXT: andi a0, a0, 41
; CHECK: ret
{FUNCTION.format("g")}"""
DIAGNOSTIC = """\
// RUN: clang -cc1 -fsyntax-only -verify %s
int f(void) { return x; } // expected-error {{use of undeclared identifier 'x'}}
"""


def test_its_changes_join_the_groups_and_are_mended_by_function(suite):
    generated, by_hand = suite.write("a.ll", f="constant"), suite.folder / "by-hand.ll"
    half_mended = BY_HAND.replace("a0, a0, 41", "a0, a0, 7")
    by_hand.write_text(half_mended.replace("}, a0, 41", "}, a0, 40"))
    groups = {group["summary"]: group for group in suite.json()["groups"]}
    common = groups["andi: constant 40 -> 41"]
    assert sorted((change["test"], change["hand_written"]) for change in common["changes"]) == [
        ("a.ll", False),
        ("by-hand.ll", True),
    ]
    assert suite.review("--accept", common["id"]).returncode == 0
    assert (generated.read_text(), by_hand.read_text()) == (suite.fresh, half_mended)
    assert suite.review("--accept", groups["andi: constant 7 -> 41"]["id"]).returncode == 0
    assert by_hand.read_text() == BY_HAND


def test_a_forbidden_line_is_an_error(suite):
    (suite.folder / "by-hand.ll").write_text(BY_HAND.replace("; CHECK: ret", "; CHECK-NOT: or\n; CHECK: ret"))
    found = suite.json()
    assert found["groups"] == [] and [error["test"] for error in found["errors"]] == ["by-hand.ll"]


def test_a_reworded_diagnostic_is_named_and_mended(litcheck, llvm_bin, tmp_path):
    (tmp_path / "litcheck.yaml").write_text(f"llvm: {llvm_bin}\n")
    test = tmp_path / "a.c"
    test.write_text(DIAGNOSTIC.replace("undeclared", "unknown"))
    (group,) = json.loads(litcheck("review", "--json", test).stdout)["groups"]
    assert group["summary"] == 'in the text of errors: "unknown" -> "undeclared"'
    assert litcheck("review", "--accept", group["id"], test).returncode == 0
    assert test.read_text() == DIAGNOSTIC


def test_checks_that_pass_are_a_change_only_if_the_output_says_more(litcheck, llvm_bin, tmp_path):
    (tmp_path / "litcheck.yaml").write_text(f"llvm: {llvm_bin}\n")
    test = tmp_path / "a.ll"
    test.write_text(
        "; RUN: opt -S < %s | FileCheck %s\n\ndefine i8 @f(ptr %p) {\n  %v = load i8, ptr %p\n  ret i8 %v\n}\n"
    )
    assert litcheck("update", test).returncode == 0
    fresh = test.read_text()
    test.write_text(fresh.replace("ret i8 [[V]]", "ret i8 %v"))
    assert test.read_text() != fresh and litcheck("review", test).returncode == 0
    test.write_text(fresh.replace(", align 1", ""))
    assert "load gains align 1" in litcheck("review", test).stdout
