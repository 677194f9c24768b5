"""The CPU time of `litcheck mend` over that of `run` on the same failing tests, and how it grows with a test's size.

python -m ci.benchmarks.mend [--rounds N] [--llvm DIR] [--suite DIR --against OLD]

The tests are made here, each with a stale number in every fifth function. With --suite they are those of that folder,
which pass with OLD and fail now. Nothing is written to them. Exits 1 if a goal is missed.
"""

import argparse
import os
import statistics
import sys
import tempfile
from pathlib import Path

from ci.benchmarks.suite_runs import measured

MOST_OVER_RUN, MOST_OVER_RUN_WITH_OLD, MOST_OVER_A_TENTH = 2, 3, 15
TESTS, FUNCTIONS_OF_A_TEST, FUNCTIONS_OF_A_BIG_TEST = 40, 10, 2000

_FUNCTION = """
; CHECK{label}: define i32 @f{number}(
; CHECK: [[SUM:%.*]] = add i32 %x, {number}
; CHECK-NEXT: [[PRODUCT:%.*]] = shl i32 [[SUM]], {shift}
; CHECK-NEXT: ret i32 [[PRODUCT]]
define i32 @f{number}(i32 %x) {{
  %sum = add i32 %x, {number}
  %product = shl i32 %sum, 3
  ret i32 %product
}}
"""


def write_stale(path: Path, functions: int, label: str = "-LABEL") -> Path:
    text = "; RUN: opt -S -passes=dce < %s | FileCheck %s\n"
    for number in range(1, functions + 1):
        text += _FUNCTION.format(label=label, number=number, shift=3 if number % 5 else 2)
    path.parent.mkdir(exist_ok=True)
    path.write_text(text, encoding="utf-8", newline="\n")
    return path


def cpu_seconds(command: str, *arguments: str | Path) -> float:
    return measured(command, *arguments, status=1).cpu_seconds


def read_flags() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--llvm", default="embedded")
    parser.add_argument("--suite", type=Path)
    parser.add_argument("--against")
    flags = parser.parse_args()
    if bool(flags.suite) != bool(flags.against):
        parser.error("--suite and --against go together")
    return flags


def is_met(what: str, ratios: list[float], most: int) -> bool:
    ratio = statistics.median(ratios)
    print(f"{what}: {ratio:.2f} (at most {most})", flush=True)
    return ratio <= most


def main() -> int:
    flags = read_flags()
    llvm, rounds, met = f"--llvm={flags.llvm}", range(flags.rounds), []
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        os.environ["XDG_CACHE_HOME"] = str(scratch / "cache")
        (scratch / "litcheck.yaml").write_text("suffixes: [.ll]\n", encoding="utf-8")
        for number in range(TESTS):
            write_stale(scratch / "small" / f"{number}.ll", FUNCTIONS_OF_A_TEST)
        suite = flags.suite or scratch / "small"
        runs = [cpu_seconds("run", llvm, suite) for _ in rounds]
        ratios = [cpu_seconds("mend", "--check", llvm, suite) / run for run in runs]
        met.append(is_met("mend over run", ratios, MOST_OVER_RUN))
        if flags.against:
            ratios = [cpu_seconds("mend", "--check", f"--against={flags.against}", llvm, suite) / run for run in runs]
            met.append(is_met("mend --against over run", ratios, MOST_OVER_RUN_WITH_OLD))
        else:
            for what, label in (("with labels", "-LABEL"), ("with no labels", "")):
                big = write_stale(scratch / "big.ll", FUNCTIONS_OF_A_BIG_TEST, label)
                tenth = write_stale(scratch / "tenth.ll", FUNCTIONS_OF_A_BIG_TEST // 10, label)
                ratios = [
                    cpu_seconds("mend", "--check", llvm, big) / cpu_seconds("mend", "--check", llvm, tenth)
                    for _ in rounds
                ]
                met.append(is_met(f"ten times the checks and output, {what}", ratios, MOST_OVER_A_TENTH))
    return not all(met)


if __name__ == "__main__":
    sys.exit(main())
