"""The time of `litcheck review --against` over that of `litcheck review`, and the memory that reading dumps takes.

python -m ci.benchmarks.against [--rounds N] --llvm DIR SUITE

The new build is DIR with two passes of llc switched off. Of SUITE's generated tests, those are taken that this changes,
and nine times as many that it does not. Exits 1 if a goal is missed.
"""

import json
import os
import shlex
import statistics
import subprocess
import sys
import tempfile
import tracemalloc
from pathlib import Path

from ci.benchmarks.generated_tests import generated_in_a_copy, read_flags
from ci.benchmarks.suite_runs import seconds
from litcheck_harness.passes.dumps import History, add_dumps

MOST_OVER_REVIEW, MOST_MEMORY_OVER_A_TENTH = 3, 1.5
PATCH = "-aarch64-enable-ldst-opt=0 -fixup-byte-word-insts=0"
MOST_CHANGED = 20


def build_with(folder: Path, llvm: Path, llc_flags: str) -> Path:
    """Both builds get a wrapper, so that they start alike."""
    folder.mkdir()
    for tool in llvm.iterdir():
        if tool.name != "llc":
            (folder / tool.name).symlink_to(tool)
    (folder / "llc").write_text(f'#!/bin/sh\nexec {shlex.quote(str(llvm / "llc"))} {llc_flags} "$@"\n')
    (folder / "llc").chmod(0o755)
    return folder


def untouched_by(build: Path, tests: list[Path]) -> list[Path]:
    command = [sys.executable, "-m", "litcheck", "review", "--json", f"--llvm={build}", *map(str, tests)]
    review = json.loads(subprocess.run(command, capture_output=True, check=False).stdout)
    touched = {change["test"] for group in review["groups"] for change in group["changes"]}
    touched |= {error["test"] for error in review["errors"]}
    return [test for test in tests if os.path.relpath(test) not in touched]


def peak_bytes(llvm: Path, folder: Path, instructions: int) -> tuple[int, int]:
    """The size of the dumps of one function with so many instructions, and the memory that reading them takes."""
    stores = "".join(f"  store volatile i32 {number}, ptr %p\n" for number in range(instructions))
    dump = folder / "dump"
    with dump.open("wb") as errors:
        command = [str(llvm / "llc"), "-mtriple=x86_64", "-print-after-all", "-o", os.devnull]
        source = f"define void @f(ptr %p) {{\n{stores}  ret void\n}}\n"
        subprocess.run(command, input=source.encode(), stderr=errors, check=True)
    histories: dict[str, History] = {"f": []}
    tracemalloc.start()
    add_dumps(histories, str(dump))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return dump.stat().st_size, peak


def main() -> int:
    flags = read_flags(__doc__)
    llvm = Path(flags.llvm)
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        old, new = build_with(scratch / "old", llvm, ""), build_with(scratch / "new", llvm, PATCH)
        passing = untouched_by(old, sorted(generated_in_a_copy(flags.suite, scratch)))
        same = untouched_by(new, passing)
        changed = [test for test in passing if test not in same][: min(MOST_CHANGED, len(same) // 9)]
        step = len(same) // (9 * len(changed))
        tests = [*changed, *same[::step][: 9 * len(changed)]]
        ratios = []
        for _ in range(flags.rounds):
            plain = seconds("review", f"--llvm={new}", *tests, status=1)
            ratios.append(seconds("review", f"--llvm={new}", f"--against={old}", *tests, status=1) / plain)
        over_review = statistics.median(ratios)
        print(f"with {len(changed)} of {len(tests)} tests changed, --against takes {over_review:.2f} times as long")

        small, small_peak = peak_bytes(llvm, scratch, 300)
        large, large_peak = peak_bytes(llvm, scratch, 3000)
        memory = large_peak / small_peak
        print(f"{large / 1e6:.0f} MB of dumps take {memory:.2f} times the memory of {small / 1e6:.0f} MB")
    return over_review > MOST_OVER_REVIEW or memory > MOST_MEMORY_OVER_A_TENTH


if __name__ == "__main__":
    sys.exit(main())
