"""`litcheck review --against`, with builds in which a flag stands for a patch."""

import json
import re
import subprocess

import pytest

PAIRED_LOADS = """\
define i64 @sum(ptr %p) {
  %q = getelementptr i64, ptr %p, i64 1
  %a = load i64, ptr %p
  %b = load i64, ptr %q
  %s = add i64 %a, %b
  ret i64 %s
}
"""
BRANCH = """\
define i1 @pick(i1 %c) {
  br i1 %c, label %yes, label %end
yes:
  br label %end
end:
  %r = phi i1 [ false, %yes ], [ true, %0 ]
  ret i1 %r
}
"""
THROUGH_THE_STACK = """\
; RUN: llc -mtriple=amdgcn -mcpu=gfx900 < %s | FileCheck %s
; CHECK: copy:
define amdgpu_kernel void @copy(ptr addrspace(1) %p, i32 %x) {
  %slot = alloca i32, addrspace(5)
  store i32 %x, ptr addrspace(5) %slot
  %y = load i32, ptr addrspace(5) %slot
  store i32 %y, ptr addrspace(1) %p
  ret void
}
"""
LLC = "; RUN: llc -mtriple=aarch64 < %s | FileCheck %s\n"
NO_PAIRING = "-aarch64-enable-ldst-opt=0"


@pytest.fixture
def generated(litcheck, tmp_path):
    def write(build, name, text):
        (tmp_path / name).write_text(text)
        done = litcheck("update", f"--llvm={build}", name)
        assert done.returncode == 0, done.stdout + done.stderr

    return write


@pytest.fixture
def passes_of(litcheck):
    def review(old, new, *tests):
        done = litcheck("review", f"--llvm={new}", f"--against={old}", "--json", *tests)
        groups = json.loads(done.stdout)["groups"]
        return {change["function"]: change["pass"] for group in groups for change in group["changes"]}

    return review


def test_a_pass_that_one_build_lacks_is_named_both_ways(generated, passes_of, patched_build):
    pairing, plain = patched_build("pairing"), patched_build("plain", llc=NO_PAIRING)
    generated(pairing, "a.ll", LLC + PAIRED_LOADS)
    generated(plain, "b.ll", LLC + PAIRED_LOADS)
    assert passes_of(pairing, plain, "a.ll") == {"sum": "aarch64-ldst-opt"}
    assert passes_of(plain, pairing, "b.ll") == {"sum": "aarch64-ldst-opt"}


def test_a_name_that_ir_spells_with_escapes(generated, passes_of, patched_build):
    old, new = patched_build("old"), patched_build("new", opt="-instcombine-code-sinking=0")
    run = "; RUN: opt -S -passes='instcombine<no-verify-fixpoint>' < %s | FileCheck %s\n"
    body = "  %m = mul i8 %a, %a\n  br i1 %c, label %t, label %e\nt:\n  ret i8 %m\ne:\n  ret i8 0\n"
    generated(old, "a.ll", f'{run}define i8 @"caf\\C3\\A9"(i1 %c, i8 %a) {{\n{body}}}\n')
    assert passes_of(old, new, "a.ll") == {"café": "InstCombinePass"}


def test_clang_and_its_front_end(generated, passes_of, patched_build):
    old = patched_build("old")
    run = "// RUN: clang -cc1 -triple x86_64-linux -O1 -emit-llvm -o - %s | FileCheck %s\n"
    generated(old, "a.c", run + "int pick(int c, int a, int b) { int r = b; if (c) r = a + 1; return r; }\n")
    flags = "-mllvm -two-entry-phi-node-folding-threshold=0 -mllvm -speculate-one-expensive-inst=0"
    timid = patched_build("timid", clang=f"{flags} -mllvm -phi-node-folding-threshold=0")
    assert passes_of(old, timid, "a.c") == {"pick": "SimplifyCFGPass"}
    assert passes_of(old, patched_build("wrapping", clang="-fwrapv"), "a.c") == {"pick": "front end"}


def test_mlir_opt(generated, passes_of, patched_build):
    old = patched_build("old")
    body = "func.func @twice(%a: i32) -> (i32, i32) {\n%0 = arith.muli %a, %a : i32\n%1 = arith.muli %a, %a : i32\n"
    generated(old, "a.mlir", f"// RUN: mlir-opt -symbol-dce %s | FileCheck %s\n{body}return %0, %1 : i32, i32\n}}\n")
    assert passes_of(old, patched_build("new", mlir_opt="-cse"), "a.mlir") == {"twice": "cse"}


def test_a_difference_after_the_last_pass_is_the_printers(generated, passes_of, patched_build):
    old = patched_build("old")
    generated(old, "a.ll", "; RUN: llc -mtriple=riscv64 < %s | FileCheck %s\n" + PAIRED_LOADS)
    assert passes_of(old, patched_build("new", llc="-riscv-no-aliases"), "a.ll") == {"sum": "printer"}


def test_checks_that_were_stale_before_get_no_pass(litcheck, generated, patched_build):
    generated(patched_build("older", llc=NO_PAIRING), "a.ll", LLC + PAIRED_LOADS)
    same = patched_build("same")
    done = litcheck("review", f"--llvm={same}", f"--against={same}", "a.ll")
    assert "out of date before" in done.stdout
    assert "ldst" not in done.stdout


def test_a_pass_is_shown_and_accepted_alone(litcheck, generated, patched_build, tmp_path):
    old, new = patched_build("old"), patched_build("new", llc=NO_PAIRING, opt="-opt-disable=simplifycfg")
    generated(old, "a.ll", LLC + PAIRED_LOADS)
    generated(old, "b.ll", "; RUN: opt -S -passes=simplifycfg %s | FileCheck %s\n" + BRANCH)
    review = ["review", f"--llvm={new}", f"--against={old}", "a.ll", "b.ll"]
    summary = litcheck(*review).stdout
    assert re.search(r"^aarch64-ldst-opt +1 +1 +\+1 .*\n  [0-9a-f]{6} .*ldp", summary, re.M), summary
    assert re.search(r"^SimplifyCFGPass +1 +1 ", summary, re.M), summary

    shown = litcheck(*review, "--show", "aarch64-ldst-opt").stdout
    assert re.search(r"^ *-.*LDPXi", shown, re.M), shown
    assert "pick" not in shown
    (command,) = re.findall(r"^ *\$ (.*-print-after.*)", shown, re.M)
    assert "LDPXi" in subprocess.run(command, shell=True, capture_output=True, text=True, cwd="/").stderr
    assert "LDPXi" in litcheck(*review, "--markdown").stdout

    before = (tmp_path / "b.ll").read_text()
    assert litcheck(*review, "--accept", "aarch64-ldst-opt").returncode == 0
    assert litcheck("run", f"--llvm={new}", "a.ll").returncode == 0
    assert (tmp_path / "b.ll").read_text() == before
    assert litcheck(*review, "--accept", "no-such-pass").returncode == 2


def test_growth_that_no_check_notices_fails_only_on_request(litcheck, patched_build, tmp_path):
    (tmp_path / "a.ll").write_text(LLC + "; CHECK-LABEL: sum:\n; CHECK: ret\n" + PAIRED_LOADS)
    old, new = patched_build("old"), patched_build("new", llc=NO_PAIRING)
    done = litcheck("review", f"--llvm={new}", f"--against={old}", "a.ll")
    assert done.returncode == 0
    assert re.search(r"no check noticed.*\n.*\+1 .*a\.ll +sum .*aarch64-ldst-opt", done.stdout), done.stdout
    assert litcheck("review", f"--llvm={new}", f"--against={old}", "--fail-on-growth", "a.ll").returncode == 1
    assert litcheck("review", f"--llvm={old}", f"--against={new}", "--fail-on-growth", "a.ll").returncode == 0


def test_scratch_is_reported_though_no_check_names_it(litcheck, patched_build, tmp_path):
    (tmp_path / "a.ll").write_text(THROUGH_THE_STACK)
    old, new = patched_build("old"), patched_build("new", llc="-O0")
    data = json.loads(litcheck("review", f"--llvm={new}", f"--against={old}", "--json", "a.ll").stdout)
    (growth,) = data["unnoticed"]
    assert any(re.fullmatch(r"scratch 0 -> \d+", figure) for figure in growth["regressions"]), growth


def test_the_properties_of_a_machine_function_are_no_instructions(litcheck, patched_build, tmp_path):
    run = "; RUN: llc -mtriple=aarch64 -stop-after=finalize-isel < %s | FileCheck %s\n; CHECK: sum\n"
    (tmp_path / "a.ll").write_text(run + PAIRED_LOADS)
    terse, full = patched_build("terse", llc="-simplify-mir"), patched_build("full")
    done = litcheck("review", f"--llvm={full}", f"--against={terse}", "--fail-on-growth", "a.ll")
    assert done.returncode == 0, done.stdout
