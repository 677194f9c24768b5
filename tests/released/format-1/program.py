"""A program written against litcheck 0.1.0. It runs beside a copy of `suite`, and is given a folder of LLVM's tools."""

import json
import subprocess
import sys
from pathlib import Path

import litcheck

LLVM = f"--llvm={sys.argv[1]}"


def command(*arguments, status=0, given=""):
    done = subprocess.run([sys.executable, "-m", "litcheck", *arguments], input=given, capture_output=True, text=True)
    assert done.returncode == status, (arguments, done.stdout, done.stderr)
    return done.stdout


def keys(data, above=""):
    if isinstance(data, list):
        return {key for item in data for key in keys(item, above)}
    if isinstance(data, dict):
        return {key for name, item in data.items() for key in {f"{above}{name}", *keys(item, f"{above}{name}.")}}
    return set()


result = litcheck.check(
    checks="NOTE: A: never\nA: [[OP]] [[#N+1]]\n",
    input=b"ADD 8\n",
    prefixes=["A", "B"],
    comment_prefixes="NOTE",
    implicit_check_not=["mul"],
    defines={"OP": "add", "N": 7},
    allow_unused_prefixes=True,
    allow_empty=False,
    allow_deprecated_dag_overlap=False,
    enable_var_scope=False,
    ignore_case=True,
    match_full_lines=True,
    strict_whitespace=False,
)
assert isinstance(result, litcheck.CheckResult) and result and result.passed and result.failures == ()

result = litcheck.check("CHECK: [[V:%.]] = add\nCHECK-NEXT: ret i32 [[V]]\n", "%3 = add\nret i32 %1\n")
(failure,) = result.failures
assert not result and isinstance(failure, litcheck.Failure) and failure.message in result.report
assert (failure.reason, failure.directive, failure.pattern) == ("not found", "CHECK-NEXT", "ret i32 [[V]]")
assert (failure.line, failure.input_line, failure.intended_line, failure.variables) == (2, 1, 2, {"V": "%3"})

try:
    litcheck.check("CHECK: a\nCHECK: {{(}}", "a")
except litcheck.CheckError as error:
    assert isinstance(error, ValueError) and error.line == 2
else:
    raise AssertionError("a malformed pattern was accepted")

assert command("--version").startswith("litcheck ")
assert "shl i32 %x, 3" in command("opt", "-S", "-passes=instcombine", "suite/assembly.ll")
assembly = command("llc", "-mtriple=riscv32", "suite/assembly.ll", "-o", "-")
command("filecheck", "suite/assembly.ll", "--check-prefix=RV32", given=assembly)
command("filecheck", "suite/keys.test", given="goodbye\n", status=1)
command("shims", "bin")
assert {"FileCheck", "not", "count", "split-file", "update_test_checks.py"} <= {p.name for p in Path("bin").iterdir()}

command("run", LLVM, "-o", "run.json", "--xunit-xml-output=run.xml", "--html=run.html", "suite")
assert [test["code"] for test in json.loads(Path("run.json").read_text())["tests"]] == ["PASS"] * 7
assert "embedded" in command("run", "--target=RV64", "suite/assembly.ll")
command("run", "absent", status=2)
command("update", "--check", "--update-only", "--workers=1", LLVM, "suite/ir.ll", "suite/text.test")
command("lint", "--no-config", "suite/ir.ll")
command("lint", "suite")

audit = json.loads(command("audit", "--json", "--mutations=3", LLVM, "suite/ir.ll", "suite/keys.test"))
lost = set(Path(__file__).with_name("audit-keys.txt").read_text().split()) - keys(audit)
assert not lost, lost

Path("test_fixture.py").write_text("def test_it(filecheck):\n    filecheck('a', 'X: a', '--check-prefix=X')\n")
pytest = [sys.executable, "-m", "pytest", "--litcheck", f"--litcheck-flags={LLVM}", "suite/ir.ll", "test_fixture.py"]
assert "2 passed" in subprocess.check_output(pytest, text=True)
