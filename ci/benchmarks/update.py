"""The time of `litcheck update` over that of `litcheck run`, and over itself on a function a tenth as long.

python -m ci.benchmarks.update [--rounds N] [--llvm DIR] SUITE

SUITE is copied first, and only its generated tests are used. Exits 1 if a goal is missed.
"""

import statistics
import sys
import tempfile
from pathlib import Path

from ci.benchmarks.generated_tests import generated_in_a_copy, read_flags
from ci.benchmarks.suite_runs import seconds

MOST_OVER_RUN, MOST_OVER_A_TENTH = 1.3, 15
INSTRUCTIONS = 5_000


def update_over_run(suite: Path, llvm: str) -> float:
    with tempfile.TemporaryDirectory() as scratch:
        tests = generated_in_a_copy(suite, Path(scratch))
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
    flags = read_flags(__doc__)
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
