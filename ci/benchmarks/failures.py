"""What it costs to explain a failure.

python -m ci.benchmarks.failures [--rounds N] [--llvm DIR]

The time of a test of 4 RUN lines and 1,000 functions that fails in every function, over its time when it passes; and
that of `update --check` on 3,000 stale functions, over 300. Exits 1 if a goal is missed.
"""

import argparse
import statistics
import sys
import tempfile
from pathlib import Path

from ci.benchmarks.big_test import write_fresh, write_stale
from ci.benchmarks.suite_runs import seconds

FUNCTIONS, FEW_STALE = 1000, 300
MOST_OVER_PASSING, MOST_OVER_A_TENTH = 1.5, 11


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--llvm", default="embedded")
    flags = parser.parse_args()
    llvm, rounds = f"--llvm={flags.llvm}", range(flags.rounds)
    with tempfile.TemporaryDirectory() as scratch:
        passing = write_fresh(Path(scratch, "passing.ll"), FUNCTIONS, llvm)
        failing = write_stale(Path(scratch, "failing.ll"), passing)
        over_passing = statistics.median(
            seconds("run", llvm, failing, status=1) / seconds("run", llvm, passing, status=0) for _ in rounds
        )
        print(f"failing takes {over_passing:.2f} times as long as passing (at most {MOST_OVER_PASSING})")
        few, many = (
            write_stale(Path(scratch, f"{size}.ll"), write_fresh(Path(scratch, f"{size}.ll"), size, llvm, run_lines=2))
            for size in (FEW_STALE, 10 * FEW_STALE)
        )
        growth = statistics.median(
            seconds("update", "--check", llvm, many, status=1) / seconds("update", "--check", llvm, few, status=1)
            for _ in rounds
        )
        print(f"ten times the stale functions take {growth:.1f} times as long (at most {MOST_OVER_A_TENTH})")
    return over_passing > MOST_OVER_PASSING or growth > MOST_OVER_A_TENTH


if __name__ == "__main__":
    sys.exit(main())
