"""Newer LLVM names an AMD GPU in the triple. A wrapper translates that for the LLVM at hand."""

import pytest

FUNCTION = "define i32 @next(i32 %x) {\n  %r = add i32 %x, 1\n  ret i32 %r\n}\n"
TRANSLATE = r"s/-mtriple=amdgpu([0-9]+)\.(..)([^ ]*)/-mtriple=amdgcn\3 -mcpu=gfx\1\2/"


@pytest.mark.parametrize(
    ("flag", "name", "triple"),
    [
        ("-mtriple=amdgpu9.00-amd-amdpal", "gfx1200", "amdgpu12.00-amd-amdpal"),
        ("-mtriple=amdgpu9.0a", "fiji", "amdgpu8.03"),
    ],
)
def test_a_new_target_goes_into_the_triple(litcheck, program, llvm_bin, tmp_path, flag, name, triple):
    llc = program("llc", f"exec {llvm_bin}/llc $(echo \"$@\" | sed -E '{TRANSLATE}')")
    test = tmp_path / "t.ll"
    test.write_text(f"; RUN: llc {flag} < %s | FileCheck %s\n{FUNCTION}")
    done = litcheck("update", f"--llc-binary={llc}", "--add-target", name, "t.ll")
    assert done.returncode == 0, done.stderr
    runs = [line for line in test.read_text().splitlines() if "RUN:" in line]
    assert sorted(line.split()[3] for line in runs) == sorted([flag, f"-mtriple={triple}"])
    assert "-mcpu" not in test.read_text()
