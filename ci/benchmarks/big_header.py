"""What it costs to update a test of clang's that includes `arm_sve.h`, whose syntax tree is 140 MB of JSON.

python -m ci.benchmarks.big_header [--rounds N] --llvm DIR

Exits 1 if a goal is missed.
"""

import argparse
import statistics
import sys
import tempfile
from pathlib import Path

from ci.benchmarks.suite_runs import measured

MOST_OVER_RUN, MOST_MEGABYTES = 2.5, 200
_CLANG = "clang -target aarch64-linux-gnu -march=armv8-a+sve -ffreestanding -O1 -S -emit-llvm -o -"
_RUNS = f"""\
// RUN: {_CLANG} %s | FileCheck %s
// RUN: {_CLANG} -x c++ %s | FileCheck %s --check-prefix=CPP

#include <arm_sve.h>
"""
_FUNCTIONS = [
    f"\nsvint{bits}_t {name}_{bits}(svbool_t p, svint{bits}_t a) {{\n  return sv{name}_s{bits}_x(p, a, a);\n}}\n"
    for name in ("add", "mul", "max", "abd", "div")
    for bits in (32, 64)
]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--llvm", required=True)
    flags = parser.parse_args()
    ratios, peaks = [], []
    with tempfile.TemporaryDirectory() as scratch:
        test, tools = Path(scratch, "sve.c"), f"--path={flags.llvm}"
        for _ in range(flags.rounds):
            test.write_text("".join([_RUNS, *_FUNCTIONS]))
            update, run = (measured(command, tools, test, status=0) for command in ("update", "run"))
            if test.read_text().count("-LABEL:") != 2 * len(_FUNCTIONS):
                sys.exit("the test did not get its checks")
            ratios.append(update.seconds / run.seconds)
            peaks.append(update.megabytes)
    print(f"update takes {statistics.median(ratios):.2f} times as long as run (at most {MOST_OVER_RUN})")
    print(f"its largest process has {max(peaks):.0f} MB (at most {MOST_MEGABYTES})")
    return statistics.median(ratios) > MOST_OVER_RUN or max(peaks) > MOST_MEGABYTES


if __name__ == "__main__":
    sys.exit(main())
