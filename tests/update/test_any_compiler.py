"""--kind=mlir and --kind=text."""

import sys
from pathlib import Path

import pytest

MLIR_RUN = "// RUN: mlir-opt %s --split-input-file {} | FileCheck %s\n"
SUM = """
func.func @sum(%a: i32, %b: i32) -> i32 {
  %0 = arith.addi %a, %b : i32
  %1 = arith.muli %0, %a : i32
  return %1 : i32
}
"""


@pytest.fixture
def mlir(subject, llvm_bin):
    if not (llvm_bin / "mlir-opt").exists():
        pytest.skip("needs mlir-opt (Debian: mlir-22-tools)")
    return lambda text: subject(text, name="t.mlir")


def test_mlir_operands_are_told_apart_and_names_are_kept(mlir):
    test = mlir(MLIR_RUN.format("") + SUM)
    test.becomes_sound(catches=["s/muli %0, %arg0/muli %0, %arg1/", "s/return %1/return %0/"])
    test.edit("VAL1", "PRODUCT")
    test.edit("  %0 = ", "  %extra = arith.subi %a, %b : i32\n  %0 = ")
    before = test.text.splitlines()
    test.becomes_sound(catches=["s/subi/addi/"])
    assert [line for line in test.text.splitlines() if line not in before] == [
        "// CHECK-NEXT:      %[[VAL1:[0-9a-z_]+]] = arith.subi %[[ARG0]], %[[ARG1]] : i32"
    ]


def test_mlir_sections_with_the_same_function_and_with_diagnostics(mlir):
    invalid = '\n// expected-error @below {{unregistered}}\n"func.nothing"() : () -> ()\n'
    sections = [SUM, invalid, SUM.replace("addi", "subi")]
    test = mlir(MLIR_RUN.format("--verify-diagnostics") + "\n// -----\n".join(sections))
    test.becomes_sound(catches=["s/addi/andi/", "s/subi/andi/"])
    assert test.text.count("CHECK-LABEL:   func.func @sum(") == 2


def test_mlir_values_of_sibling_regions_get_their_own_variables(mlir):
    loop = "  scf.for %i = %n to %n step %n {\n    %x = arith.addi %i, %n : index\n  }\n"
    test = mlir(MLIR_RUN.format("") + f"func.func @f(%n: index) {{\n{loop}{loop}  return\n}}\n")
    test.becomes_sound(catches=["s/addi %arg1/addi %arg0/"])
    assert "%[[VAL0_1:[0-9a-z_]+]] = arith.addi %[[ARG1_1]]" in test.text


def test_mlir_lines_that_differ_get_their_own_prefixes(mlir):
    test = mlir(MLIR_RUN.format("") + MLIR_RUN.format("--mlir-print-op-generic") + SUM)
    test.becomes_sound(catches=["s/muli/andi/"])


def test_mlir_function_flag_leaves_the_others(mlir):
    test = mlir(MLIR_RUN.format("") + SUM + SUM.replace("@sum", "@other"))
    test.becomes_sound()
    test.edit("%1 = arith.muli", "%1 = arith.andi")
    assert test.update("--function=other").returncode == 0
    assert [word for word in test.text.split() if word in ("arith.muli", "arith.andi")] == [
        "arith.muli",
        *["arith.andi"] * 3,
    ]


def test_mlir_checks_pass_under_the_filecheck_of_pypi(mlir, litcheck, llvm_bin):
    test = mlir(MLIR_RUN.format("").replace("FileCheck", "filecheck") + "\n// -----\n".join([SUM] * 3))
    path = f"--path={Path(sys.executable).parent}"
    assert test.update(path).returncode == 0
    assert litcheck("run", f"--llvm={llvm_bin}", path, "t.mlir").returncode == 0
    test.edit("%1 = arith.muli", "%1 = arith.andi")
    assert litcheck("run", f"--llvm={llvm_bin}", path, "t.mlir").returncode == 1


@pytest.mark.parametrize("sign", ["#", "//", "--", ";;", ""])
def test_text_is_checked_in_the_files_own_comments(subject, sign):
    test = subject(f"{sign} RUN: printf 'first\\n\\n41\\nlast\\n' | FileCheck %s\n".lstrip(), name="t.test")
    test.becomes_sound("--kind=text", catches=["s/41/410/", "s/last/not last/", "1i before", "$a after", "2d"])
    assert f"\n{f'{sign} CHECK-NEXT: '.lstrip()}{{{{^}}}}last{{{{$}}}}\n" in test.text


def test_text_names_no_path_of_this_machine(subject, tmp_path):
    test = subject(
        "# RUN: echo in %s and %t and %S | FileCheck %s\n# RUN: mktemp | FileCheck %s --check-prefix=T\n", name="t.test"
    )
    assert test.update("--kind=text").returncode == 0
    assert str(tmp_path) not in test.text and "litcheck-" not in test.text
    assert test.verdicts() == [0, 0] and test.update("--check").returncode == 0


def test_text_that_quotes_line_numbers_is_checked_as_the_new_file_has_them(subject):
    test = subject("# RUN: grep -n '^needle' %s | FileCheck %s\n# CHECK: old\nneedle\n", name="t.test")
    test.becomes_sound("--kind=text", "--force-update", catches=["s/^[0-9]+/1/"])


def test_text_checks_stay_out_of_the_parts_of_split_file(subject):
    test = subject("# RUN: split-file %s %t && cat %t/part | FileCheck %s\n#--- part\ncontent\n", name="t.test")
    test.becomes_sound("--kind=text", catches=["s/content/other/"])
    assert test.text.endswith("#--- part\ncontent\n")


def test_text_that_differs_from_run_to_run_is_refused(subject):
    subject("# RUN: date +%%N | FileCheck %s\n", name="t.test").is_refused("--kind=text", saying="from run to run")


def test_text_checks_pass_under_the_filecheck_of_pypi(subject):
    test = subject("# RUN: printf 'a b\\n  c\\n\\nd\\n' | filecheck %s\n", name="t.test")
    done = test.update("--kind=text", f"--path={Path(sys.executable).parent}")
    assert done.returncode == 0, done.output


@pytest.mark.parametrize("flags", ["--match-full-lines", "--match-full-lines --strict-whitespace"])
def test_text_needs_no_anchors_where_whole_lines_are_matched(subject, flags):
    test = subject(f"# RUN: printf 'a  b\\n  c\\n' | FileCheck %s {flags}\n", name="t.test")
    test.becomes_sound("--kind=text", catches=["s/c/cc/"])
    assert "{{^}}" not in test.text
