"""The time of `litcheck update` over that of `litcheck run`, and over itself on a function a tenth as long.

python -m ci.benchmarks.update [--rounds N] [--llvm DIR] SUITE

SUITE is copied first, and only its generated tests are used. Exits 1 if a goal is missed.
"""

import argparse
import shutil
import statistics
import sys
import tempfile
from pathlib import Path

from ci.benchmarks.suite_runs import seconds
from litcheck_harness.reading.note import starts_generated

MOST_OVER_RUN, MOST_OVER_A_TENTH = 1.3, 15
INSTRUCTIONS = 5_000


def update_over_run(suite: Path, llvm: str) -> float:
    with tempfile.TemporaryDirectory() as scratch:
        copy = Path(shutil.copytree(suite, Path(scratch, "suite"), copy_function=shutil.copyfile))
        tests = [path for path in copy.rglob("*") if path.is_file() and starts_generated(str(path))]
        # The run comes second, so that every test passes and has all its RUN lines run.
        return seconds("update", llvm, *tests) / seconds("run", "-q", llvm, *tests)


def long_function(instructions: int, llvm: str) -> float:
    """The time to update it after every hundredth line has changed, so that all names must be matched up again."""
    body = "".join(f"  %{n + 2} = {('add', 'xor', 'mul')[n % 3]} i32 %{n + 1}, {n % 7}\n" for n in range(instructions))
    head = "; RUN: opt -S < %s | FileCheck %s\ndefine i32 @f(i32 %1) {\nentry:\n"
    with tempfile.TemporaryDirectory() as scratch:
        test = Path(scratch, "long.ll")
        test.write_text(f"{head}{body}  ret i32 0\n}}\n")
        seconds("update", llvm, test)
        lines = test.read_text().splitlines(keepends=True)
        stale = "".join(line for n, line in enumerate(lines) if n % 100 != 99 or not line.startswith("; CHECK"))
        test.write_text(stale)
        elapsed = seconds("update", llvm, test)
        if test.read_text().count("\n") != len(lines):
            sys.exit("the long function was not updated")
        return elapsed


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--llvm", default="embedded")
    parser.add_argument("suite", type=Path)
    flags = parser.parse_args()
    llvm, rounds = f"--llvm={flags.llvm}", range(flags.rounds)
    over_run = statistics.median(update_over_run(flags.suite, llvm) for _ in rounds)
    print(f"update takes {over_run:.2f} times as long as run (at most {MOST_OVER_RUN})")
    growth = statistics.median(
        long_function(10 * INSTRUCTIONS, llvm) / long_function(INSTRUCTIONS, llvm) for _ in rounds
    )
    print(f"ten times {INSTRUCTIONS} instructions take {growth:.1f} times as long (at most {MOST_OVER_A_TENTH})")
    return over_run > MOST_OVER_RUN or growth > MOST_OVER_A_TENTH


if __name__ == "__main__":
    sys.exit(main())
