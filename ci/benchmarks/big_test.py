"""One generated test of many functions, as it passes and as it fails in every function."""

import sys
from pathlib import Path

from ci.benchmarks.suite_runs import seconds

_PIPELINES = ("instcombine", "instsimplify", "reassociate", "early-cse")


def _function(number: int) -> str:
    """Each pipeline makes something else of it."""
    return f"""
define i32 @f{number}(ptr %p, i32 %x) {{
  %a = load i32, ptr %p, align 4
  %b = mul i32 %a, 8
  %c = add i32 {number + 1}, %x
  %d = add i32 {number + 1}, %x
  %e = or i32 %b, 0
  %f = xor i32 %c, %e
  %g = udiv i32 %f, %d
  store i32 %g, ptr %p, align 4
  ret i32 %g
}}
"""


def write_fresh(path: Path, functions: int, llvm: str, run_lines: int = len(_PIPELINES)) -> Path:
    runs = (
        f"; RUN: opt -S -passes={name} < %s | FileCheck %s --check-prefix=P{at}\n"
        for at, name in enumerate(_PIPELINES[:run_lines])
    )
    path.write_text("".join([*runs, *map(_function, range(functions))]))
    seconds("update", llvm, path)
    if path.read_text().count("-LABEL:") != functions * run_lines:
        sys.exit(f"{path} did not get its checks")
    return path


def write_stale(path: Path, fresh: Path) -> Path:
    lines = fresh.read_text().splitlines(keepends=True)
    path.write_text("".join(line.replace("align 4", "align 2") if "-NEXT:" in line else line for line in lines))
    return path
