"""Each test of testsuites/ says what it protects, and fails once that is taken away."""

import json
import re
import shutil
from fnmatch import fnmatch
from pathlib import Path

SUITES = Path(__file__).parents[2] / "testsuites"


def flag(text):
    """Switches the behaviour off in the compiler."""
    return r"(RUN: (?:opt|llc)) ", rf"\1 {text} "


def edit(old, new):
    """Removes the reason for the behaviour from the RUN lines or the input, and leaves the checks alone."""
    return rf"(?m)^((?:; RUN:|[^;\n]).*?){re.escape(old)}", rf"\g<1>{new}"


PROMISE_NO_ALIAS = edit("%in, ptr", "noalias %in, ptr")
SABOTAGE = {
    "slp/volatile-*": edit(" volatile ", " "),
    "slp/*": flag("-slp-threshold=1000"),
    "uniform-loads/annotation.ll": PROMISE_NO_ALIAS,
    "uniform-loads/divergent-address.ll": edit("workitem", "workgroup"),
    "uniform-loads/function-constant.ll": edit("addrspace(4)", "addrspace(1)"),
    "uniform-loads/function.ll": edit("%in\n", "%in, !invariant.load !{}\n"),
    "uniform-loads/kernel-after-store.ll": PROMISE_NO_ALIAS,
    "uniform-loads/kernel-store-on-one-path.ll": PROMISE_NO_ALIAS,
    "uniform-loads/loop-store.ll": PROMISE_NO_ALIAS,
    "uniform-loads/*": flag("-amdgpu-scalarize-global-loads=false"),
    "registers/*": flag("-join-liveintervals=false"),
    "pipeline/*": flag("-start-after=amdgpu-annotate-uniform"),
    "scalar-evolution/delinearise-*": edit("%start = mul nsw", "%start = xor"),
    "scalar-evolution/trip-count-unknown.ll": edit("icmp ne i64 %value, 0", "icmp ne i64 %next, 9"),
    "scalar-evolution/*": (r"(?m)^(  %(?:j\.)?next) = add( n[us]w)+", r"\1 = xor"),
    "loops/delete-keeps-endless.ll": edit("%n) {", "%n) mustprogress {"),
    "loops/delete-after-closed-form.ll": flag("-replexitval=never"),
    "loops/simplifycfg-fold.ll": flag("-enable-loop-simplifycfg-term-folding=false"),
    "loops/*": flag("-opt-bisect-limit=0"),
    "unroll/falkor-*": flag("-enable-falkor-hwpf-unroll-fix=false"),
    "unroll/full.ll": flag("-unroll-full-max-count=2"),
    "unroll/partial.ll": edit("-unroll-allow-partial", ""),
    "unroll/runtime-epilogue.ll": edit("epilog=true", "epilog=false"),
    "unroll/runtime-prologue.ll": edit("epilog=false", "epilog=true"),
    "scops/detect-rejects-non-affine.ll": flag("-polly-allow-nonaffine"),
    "scops/hoist-keeps-written-load.ll": edit("%new, ptr %total", "%new, ptr %slot"),
    "scops/hoist-invariant-load.ll": edit("-polly-invariant-load-hoisting", ""),
    "scops/add-scalar-codegen.ll": edit("-polly-invariant-load-hoisting", ""),
    "scops/add-scalar-unprofitable.ll": flag("-polly-process-unprofitable"),
    "scops/tile-default.ll": flag("-polly-tiling=false"),
    "scops/tile-sizes.ll": edit("-polly-tile-sizes=64,8", ""),
    "scops/*": edit("-polly-process-unprofitable", ""),
}
"""For each test, the first entry that fits its path."""


def test_each_test_says_what_it_protects():
    tests = list(SUITES.rglob("*.ll"))
    assert len(tests) >= 40
    assert [test.name for test in tests if "\n; Protects: " not in test.read_text()] == []


def test_each_test_fails_without_what_it_protects(litcheck, llvm_bin, tmp_path):
    shutil.copytree(SUITES, tmp_path / "suites")
    tests = list((tmp_path / "suites").rglob("*.ll"))
    for test in tests:
        pattern, replacement = next(how for where, how in SABOTAGE.items() if fnmatch(str(test), f"*/{where}"))
        test.write_text(re.sub(pattern, replacement, test.read_text()))
    litcheck("run", f"--llvm={llvm_bin}", "-o", "report.json", "suites/amdgpu", "suites/polly")
    results = json.loads((tmp_path / "report.json").read_text())["tests"]
    assert len(results) == len(tests)
    # It must be a check that fails, on real output: not the tool, at a flag or an input that it does not take.
    by_a_check = r"(\.ll|command line):\d+:\d+: error: [\w-]+: (expected string|excluded string|is not on)"
    spared = [each["name"] for each in results if each["code"] != "FAIL" or not re.search(by_a_check, each["output"])]
    broken = [each["name"] for each in results if re.search(r"\b(opt|llc): |LLVM ERROR", each["output"])]
    assert (spared, broken) == ([], [])
