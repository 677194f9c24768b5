"""The CPU time of `litcheck review` over that of `run`, that of `--show`, and how `--since` grows with the functions.

python -m ci.benchmarks.review [--rounds N] [--llvm DIR] SUITE

SUITE is copied first, and its generated tests are made stale in alignments and returns. Exits 1 if a goal is missed.
"""

import json
import os
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from ci.benchmarks.big_test import write_fresh, write_stale
from ci.benchmarks.generated_tests import generated_in_a_copy, read_flags
from ci.benchmarks.suite_runs import measured, seconds

MOST_OVER_RUN, MOST_SECONDS_TO_SHOW, MOST_OVER_A_TENTH = 1.3, 1, 11
FUNCTIONS_OF_A_TEST, TESTS = 500, 20


def stale_copy(suite: Path, scratch: Path) -> list[Path]:
    tests = generated_in_a_copy(suite, scratch)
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


def cpu_seconds(command: str, *arguments: str | Path) -> float:
    return measured(command, *arguments, status=1).cpu_seconds


def first_group(*arguments: str | Path) -> str:
    """Of a review of these tests, which is then kept."""
    done = subprocess.run([sys.executable, "-m", "litcheck", "review", "--json", *arguments], capture_output=True)
    groups = json.loads(done.stdout)["groups"]
    return str(next(group["id"] for group in groups if not group["noise"]))


def main() -> int:
    flags = read_flags(__doc__)
    llvm, rounds = f"--llvm={flags.llvm}", range(flags.rounds)
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        os.environ["XDG_CACHE_HOME"] = str(scratch / "cache")
        tests = stale_copy(flags.suite, scratch)
        group = first_group(llvm, *tests)
        showing = statistics.median(cpu_seconds("review", f"--show={group}", llvm, *tests) for _ in rounds)
        print(f"--show of the first group takes {showing:.2f} CPU seconds (at most {MOST_SECONDS_TO_SHOW})")
        over_run = statistics.median(
            cpu_seconds("review", llvm, *tests) / cpu_seconds("run", llvm, *tests) for _ in rounds
        )
        print(f"review takes {over_run:.2f} times the CPU time of run (at most {MOST_OVER_RUN})")
        fresh = write_fresh(scratch / "fresh.ll", FUNCTIONS_OF_A_TEST, llvm, run_lines=2)
        few, many = (changed_repository(scratch / str(count), fresh, count) for count in (TESTS // 10, TESTS))
        growth = statistics.median(
            seconds("review", "--since=HEAD", many, status=1) / seconds("review", "--since=HEAD", few, status=1)
            for _ in rounds
        )
        size = f"{TESTS * FUNCTIONS_OF_A_TEST:,} changed functions"
        print(f"--since over {size} takes {growth:.1f} times as long as over a tenth (at most {MOST_OVER_A_TENTH})")
    return over_run > MOST_OVER_RUN or showing > MOST_SECONDS_TO_SHOW or growth > MOST_OVER_A_TENTH


if __name__ == "__main__":
    sys.exit(main())
