"""The time of `litcheck review` over that of `litcheck run`, and of `--since` over itself on a tenth of the functions.

python -m ci.benchmarks.review [--rounds N] [--llvm DIR] SUITE

SUITE is copied first, and its generated tests are made stale in alignments and returns. Exits 1 if a goal is missed.
"""

import argparse
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from ci.benchmarks.big_test import write_fresh, write_stale
from ci.benchmarks.suite_runs import seconds
from litcheck_harness.reading.note import starts_generated

MOST_OVER_RUN, MOST_OVER_A_TENTH = 1.3, 11
FUNCTIONS_OF_A_TEST, TESTS = 500, 20


def stale_copy(suite: Path, scratch: Path) -> list[Path]:
    copy = shutil.copytree(suite, scratch / "suite", copy_function=shutil.copyfile)
    tests = [path for path in copy.rglob("*") if path.is_file() and starts_generated(str(path))]
    for test in tests:
        text = re.sub(rb"(-NEXT:.*align )4\b", rb"\g<1>2", test.read_bytes())
        test.write_bytes(re.sub(rb"(-NEXT: +ret)q\b", rb"\1w", text))
    return tests


def changed_repository(folder: Path, fresh: Path, tests: int) -> Path:
    folder.mkdir()
    paths = [write_stale(folder / f"{number}.ll", fresh) for number in range(tests)]
    identity = ["-c", "user.name=litcheck", "-c", "user.email=litcheck@example.invalid"]
    for command in (["init"], ["add", "."], [*identity, "commit", "-m", "Stale"]):
        subprocess.run(["git", *command], cwd=folder, check=True, capture_output=True)
    for path in paths:
        shutil.copyfile(fresh, path)
    return folder


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--llvm", default="embedded")
    parser.add_argument("suite", type=Path)
    flags = parser.parse_args()
    llvm, rounds = f"--llvm={flags.llvm}", range(flags.rounds)
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        tests = stale_copy(flags.suite, scratch)
        over_run = statistics.median(
            seconds("review", llvm, *tests, status=1) / seconds("run", llvm, *tests, status=1) for _ in rounds
        )
        print(f"review takes {over_run:.2f} times as long as run (at most {MOST_OVER_RUN})")
        fresh = write_fresh(scratch / "fresh.ll", FUNCTIONS_OF_A_TEST, llvm, run_lines=2)
        few, many = (changed_repository(scratch / str(count), fresh, count) for count in (TESTS // 10, TESTS))
        growth = statistics.median(
            seconds("review", "--since=HEAD", many, status=1) / seconds("review", "--since=HEAD", few, status=1)
            for _ in rounds
        )
        size = f"{TESTS * FUNCTIONS_OF_A_TEST:,} changed functions"
        print(f"--since over {size} takes {growth:.1f} times as long as over a tenth (at most {MOST_OVER_A_TENTH})")
    return over_run > MOST_OVER_RUN or growth > MOST_OVER_A_TENTH


if __name__ == "__main__":
    sys.exit(main())
