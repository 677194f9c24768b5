"""A suite of generated tests whose checks are then edited, so that the compiler seems to have changed."""

import json
import re

import pytest

RUNS = """\
; RUN: llc -mtriple=riscv32 < %s | FileCheck %s --check-prefix=RV32
; RUN: llc -mtriple=riscv64 < %s | FileCheck %s --check-prefix=RV64
"""
FUNCTION = """
define i32 @{}(i32 %a, i32 %b) {{
  %c = xor i32 %a, %b
  %d = and i32 %c, 41
  %e = or i32 %d, %b
  ret i32 %e
}}
"""
NAMES = ("f", "g", "h")
EDITS = {
    "opcode": (r"\bxor\b", "sub"),
    "constant": (r"\b41\b", "40"),
    "operands": (r"\bor a0, a0, a1", "or a0, a1, a0"),
    "growth": (r".*-NEXT: +or .*\n", ""),
}


class Suite:
    def __init__(self, folder, litcheck, fresh):
        self.folder, self.fresh, self._litcheck = folder, fresh, litcheck

    def write(self, name, **edits):
        """Each function is given the names of its edits."""
        head, *functions = re.split(r"(?m)^(?=define)", self.fresh)
        for at, function in enumerate(NAMES):
            for pattern, old in map(EDITS.get, edits.get(function, "").split()):
                lines = functions[at].splitlines(keepends=True)
                functions[at] = "".join(re.sub(pattern, old, line) if line[0] == ";" else line for line in lines)
        (self.folder / name).write_text("".join([head, *functions]))
        return self.folder / name

    def review(self, *flags, **options):
        return self._litcheck("review", *flags, ".", **options)

    def json(self, *flags):
        return json.loads(self.review("--json", *flags).stdout)

    def ids(self):
        return {group["summary"]: group["id"] for group in self.json()["groups"]}

    def texts(self):
        return {path.name: path.read_text() for path in self.folder.glob("*.ll")}


@pytest.fixture
def suite(tmp_path, litcheck):
    (tmp_path / "litcheck.yaml").write_text("llvm: embedded\n")
    test = tmp_path / "fresh.ll"
    test.write_text(RUNS + "".join(map(FUNCTION.format, NAMES)))
    assert litcheck("update", test).returncode == 0
    return Suite(tmp_path, litcheck, test.read_text())


@pytest.fixture
def changed(suite):
    suite.write("a.ll", f="opcode", g="opcode", h="operands")
    suite.write("b.ll", f="opcode", g="opcode constant", h="growth")
    (suite.folder / "broken.ll").write_text(suite.fresh.replace("llc ", "llc -no-such-flag "))
    (suite.folder / "by-hand.ll").write_text("; RUN: false\n")
    return suite
