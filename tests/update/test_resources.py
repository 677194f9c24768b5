"""--resource-checks."""

import re
import subprocess

import pytest

RUNS = """\
; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=fiji < %s | FileCheck %s --check-prefix=VI
; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 < %s | FileCheck %s --check-prefix=GFX9
"""
KERNEL = "\ndefine amdgpu_kernel void @{}(ptr addrspace(1) %p) {{\n  store i32 1, ptr addrspace(1) %p\n  ret void\n}}\n"
KERNELS = KERNEL.format("first") + KERNEL.format("second").replace("i32 1", "i32 2")
STORE = "  store i32 2, ptr addrspace(1) %p\n"
SCRATCH = "  %slot = alloca i32, addrspace(5)\n  store volatile i32 2, ptr addrspace(5) %slot\n"
MANY_REGISTERS = '  call void asm sideeffect "", "~{v99}"()\n'


def resource_lines(text):
    return [line for line in text.splitlines() if "-RES" in line]


@pytest.fixture
def measured(subject):
    test = subject(RUNS + KERNELS)
    assert test.update("--resource-checks").returncode == 0
    return test


def test_each_target_notices_one_more_digit(measured):
    measured.edit("--input-file=", "< ")  # The judge damages standard input.
    for field in ("TotalNumSgprs", "NumVgprs", "ScratchSize", "LDSByteSize", "Occupancy"):
        assert measured.verdicts(rf"s/^(; {field}: [0-9]+)/\10/") == [0, 0, 1, 1]


def test_they_are_added_once_and_change_no_other_line(subject):
    test = subject(RUNS + KERNELS)
    test.update()
    before = test.text
    test.becomes_sound("--resource-checks")
    assert [line for line in test.text.splitlines() if "-RES" not in line] == before.splitlines()
    assert re.findall(r"(\S+)-RES-LABEL: \{\{\^\}\}(\w+)", test.text) == [
        (target, kernel) for kernel in ("first", "second") for target in ("VI", "GFX9")
    ]
    assert "1 up to date" in test.update("--resource-checks").output


def test_an_update_keeps_them_current_and_warns_of_setbacks(measured):
    measured.edit(STORE, SCRATCH + MANY_REGISTERS)
    measured.path.write_text(re.sub(r"(?s)define[^\n]*@first.*?\n}\n", "", measured.text) + KERNEL.format("third"))
    done = measured.becomes_sound()
    assert re.search(r"second: scratch 0 -> \d+ bytes \(VI-RES\)", done.stderr)
    assert "second: occupancy 10 -> 2 (GFX9-RES)" in done.stderr
    assert measured.text.count("{{^}}third:") == 2 and "first" not in measured.text


def test_one_function_can_be_updated_alone(measured):
    measured.edit("  ret void", MANY_REGISTERS + "  ret void")
    assert measured.update("--function=second").returncode == 0
    first, second = measured.text.split("@first")
    assert "NumVgprs: 100" not in first and second.count("NumVgprs: 100") == 2


def test_a_limit_that_is_written_by_hand_stays_and_holds(measured):
    label = "; GFX9-RES-LABEL: {{^}}second:\n"
    measured.edit(label, f"{label}; GFX9-RES-NOT: buffer_store\n")
    measured.edit(STORE, MANY_REGISTERS)
    measured.becomes_sound()
    assert f"{label}; GFX9-RES-NOT: buffer_store\n" in measured.text
    measured.edit(MANY_REGISTERS, SCRATCH)
    measured.is_refused(saying="GFX9-RES-NOT: buffer_store")


@pytest.mark.parametrize("flags", [[], ["--include-generated-funcs"]])
def test_the_script_leaves_them_alone(measured, litcheck, llvm_bin, tmp_path, flags):
    before = resource_lines(measured.text)
    litcheck("shims", "shims")
    measured.edit("i32 2,", "i32 77,")
    script = [tmp_path / "shims/update_llc_test_checks.py", f"--llc-binary={llvm_bin}/llc", *flags, measured.path]
    subprocess.run(script, check=True, capture_output=True)
    assert "0x4d" in measured.text and resource_lines(measured.text) == before
    assert set(measured.verdicts()) == {0}


def test_they_come_and_go_with_a_target(measured):
    before = measured.text
    measured.becomes_sound("--add-target=gfx90a")
    assert "; GFX90A-RES:       ; NumAgprs: 0{{$}}" in measured.text
    assert measured.update("--remove-target=gfx90a").stderr == ""
    assert measured.text == before


def test_lint_and_audit_find_no_fault_in_them(measured, litcheck, llvm_bin):
    for command in (["lint"], ["audit", "--fail-under=90"]):
        done = litcheck(*command, f"--llvm={llvm_bin}", "t.ll")
        assert done.returncode == 0, done.stdout


def test_output_without_resources_is_an_error(subject):
    test = subject("; RUN: llc -mtriple=riscv32 < %s | FileCheck %s\ndefine void @f() {\n  ret void\n}\n")
    test.update()
    test.is_refused("--resource-checks", saying="no test has")
