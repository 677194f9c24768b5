"""How busy 64 workers are kept, by litcheck and by stock lit, on tests that only sleep and so need no cores."""

import argparse
import statistics
import sys
import tempfile
from pathlib import Path

from ci.benchmarks.suite_runs import LIT, LITCHECK, run_suite

WORKERS, TESTS_OF_A_WORKER, SECONDS_OF_A_TEST = 64, 20, 0.5
LEAST_BUSY = 0.85
_CONFIG = """\
import lit.formats
config.name, config.suffixes, config.test_format = "sleep", [".test"], lit.formats.ShTest()
"""


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=3)
    rounds = range(parser.parse_args().rounds)
    with tempfile.TemporaryDirectory() as suite:
        Path(suite, "lit.cfg.py").write_text(_CONFIG)
        for number in range(WORKERS * TESTS_OF_A_WORKER):
            Path(suite, f"{number}.test").write_text(f"RUN: sleep {SECONDS_OF_A_TEST}\n")
        turns = [[run_suite([*runner, f"-j{WORKERS}", suite]).seconds for runner in (LIT, LITCHECK)] for _ in rounds]
    stock, ours = (TESTS_OF_A_WORKER * SECONDS_OF_A_TEST / statistics.median(each) for each in zip(*turns, strict=True))
    print(f"from start to exit, litcheck's workers are busy {ours:.0%} of the time, and stock lit's {stock:.0%}")
    return int(ours < LEAST_BUSY)


if __name__ == "__main__":
    sys.exit(main())
