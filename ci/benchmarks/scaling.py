"""The time and memory of `litcheck run` on 20,000 small tests, over those on 2,000. Exits 1 if either is over 12."""

import argparse
import statistics
import sys
import tempfile
from collections import Counter
from pathlib import Path

from ci.benchmarks.suite_runs import LITCHECK, run_suite

GROWTH, ALLOWED = 10, 12
TESTS_IN_A_FOLDER = 500
TEST = "RUN: echo value {0} | FileCheck %s\nCHECK: {{{{^}}}}value {0}{{{{$}}}}\n"


def write_suite(folder: Path, size: int) -> Path:
    for number in range(size):
        path = folder / f"{number // TESTS_IN_A_FOLDER}/{number}.test"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(TEST.format(number))
    (folder / "litcheck.yaml").touch()
    return folder


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--tests", type=int, default=2000, help="the size of the smaller suite")
    options = parser.parse_args()
    sizes = (options.tests, options.tests * GROWTH)
    with tempfile.TemporaryDirectory() as scratch:
        suites = [write_suite(Path(scratch, str(size)), size) for size in sizes]
        rounds = [[run_suite([*LITCHECK, suite]) for suite in suites] for _ in range(options.rounds)]
    for size, runs in zip(sizes, zip(*rounds, strict=True), strict=True):
        if any(Counter(run.verdicts.values()) != {"PASS": size} for run in runs):
            sys.exit(f"not all of the {size} tests passed")
        seconds, megabytes = (statistics.median(run[field] for run in runs) for field in (0, 1))
        print(f"{size:>7} tests {seconds:8.2f} s {megabytes:7.0f} MB")
    time = statistics.median(large.seconds / small.seconds for small, large in rounds)
    memory = statistics.median(large.megabytes / small.megabytes for small, large in rounds)
    print(f"{GROWTH} times the tests: {time:.1f} times the time, {memory:.1f} times the memory")
    sys.exit(max(time, memory) > ALLOWED)


if __name__ == "__main__":
    main()
