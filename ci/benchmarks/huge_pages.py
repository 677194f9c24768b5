"""The CPU time of a run that asks for huge pages, over that of one that does not. Linux only.

The advice outlasts a run, so each gets a new copy of LLVM's shared library, which is not yet in the kernel's cache.
"""

import argparse
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

from ci.benchmarks.suite_runs import LITCHECK, run_suite

_WITHOUT_ADVICE = """\
import sys
from litcheck.commands import run
from litcheck_harness.tools.warm import lending
lending.MIN_BYTES_FOR_HUGE_PAGES = 1 << 60
sys.exit(run.main(sys.argv[1:]))
"""


def cpu_seconds(command: Sequence[str], library: Path) -> float:
    with tempfile.TemporaryDirectory() as folder:
        with open(shutil.copy(library, folder), "rb") as copy:
            os.fsync(copy.fileno())
            os.posix_fadvise(copy.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)
        return run_suite(["env", f"LD_LIBRARY_PATH={folder}", *command], may_fail=True).cpu_seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, epilog="The paths and other flags go to `litcheck run`.")
    parser.add_argument("--rounds", type=int, default=3)
    options, flags = parser.parse_known_args()
    shared = subprocess.check_output(["llvm-config-22", "--link-shared", "--libfiles"], text=True)
    library = Path(shared.strip()).resolve()
    ratios = []
    for _ in range(options.rounds):
        without = cpu_seconds([sys.executable, "-c", _WITHOUT_ADVICE, *flags], library)
        advised = cpu_seconds([*LITCHECK, *flags], library)
        print(f"{without:.2f} s without the advice, {advised:.2f} s with it", flush=True)
        ratios.append(advised / without)
    print(f"with the advice, a run takes {statistics.median(ratios):.2f} times the CPU time")


if __name__ == "__main__":
    main()
