"""The peak memory of a whole run, with its workers, servers and commands, beside stock lit's.

It is the sum of their proportional set sizes, so a page that several share counts once. Linux only.
The status is 1 if litcheck's is above the bound: twice lit's, or 300 MB more than lit's, whichever is more.
"""

import argparse
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import psutil

from ci.benchmarks.against_lit import SUITES
from ci.benchmarks.suite_runs import LIT, LITCHECK
from litcheck_harness.system.linux import require_linux

require_linux()

SECONDS_BETWEEN_SAMPLES = 0.05
MOST_TIMES_LITS, MOST_MEGABYTES_MORE = 2, 300
GREEDY_TOOLS, GREEDY_TESTS, CALLS_OF_A_TEST, MEGABYTES_OF_A_TOOL = 3, 36, 8, 30
_GREEDY_CONFIG = """\
import sys
import lit.formats
config.name, config.suffixes, config.test_format = "greedy", [".test"], lit.formats.ShTest()
config.substitutions.append(("%python", sys.executable))
"""


class Sample(NamedTuple):
    megabytes: float
    processes: int


def sample(root: psutil.Process) -> Sample:
    sizes = []
    for process in [root, *root.children(recursive=True)]:
        with suppress(psutil.Error):
            sizes.append(process.memory_full_info().pss)
    return Sample(sum(sizes) / 1e6, len(sizes))


def peak(command: Sequence[str]) -> Sample:
    highest = Sample(0, 0)
    with psutil.Popen(command, stdout=subprocess.DEVNULL) as run:
        while run.poll() is None:
            with suppress(psutil.Error):
                highest = max(highest, sample(run))
            time.sleep(SECONDS_BETWEEN_SAMPLES)
    if run.returncode not in (0, 1):  # A suite may have tests that fail.
        sys.exit(f"{' '.join(command)} exited with status {run.returncode}")
    return highest


def write_greedy_suite(folder: Path) -> None:
    """Each call in a test wants a server of its own, and all those of all the tools would be far above the bound."""
    folder.mkdir()
    (folder / "lit.cfg.py").write_text(_GREEDY_CONFIG)
    for tool in range(GREEDY_TOOLS):
        (folder / f"tables{tool}.py").write_text(f"TABLE = b'x' * {MEGABYTES_OF_A_TOOL * 10**6}\n")
        (folder / f"tool{tool}.py").write_text(f"import tables{tool}\n")
    for test in range(GREEDY_TESTS):
        (folder / f"{test:02}.test").write_text(f"RUN: %python %S/tool{test % GREEDY_TOOLS}.py\n" * CALLS_OF_A_TEST)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, epilog="Other flags, such as -j and -D, go to each runner.")
    work = parser.add_mutually_exclusive_group()
    work.add_argument("--suite", type=Path, help="a folder to run a copy of (default: the project's own suites)")
    work.add_argument("--greedy", action="store_true", help="run tests that call large tools many times")
    parser.add_argument("--llvm", metavar="DIR", help="LLVM 22's tools (default: where llvm-config-22 says)")
    options, flags = parser.parse_known_args()
    llvm = options.llvm or subprocess.check_output(["llvm-config-22", "--bindir"], text=True).strip()
    ours = [*LITCHECK, f"--llvm={llvm}"]
    ways = {"stock lit": [*LIT, f"--path={llvm}"], "litcheck": ours, "litcheck --no-warm": [*ours, "--no-warm"]}
    with tempfile.TemporaryDirectory() as scratch:
        copy = Path(scratch, "suite")
        if options.greedy:
            write_greedy_suite(copy)
        else:
            shutil.copytree(options.suite or SUITES, copy, copy_function=shutil.copyfile)
        paths = [str(copy)] if options.suite or options.greedy else [f"{copy}/amdgpu", f"{copy}/polly"]
        peaks = {way: peak([*command, "-q", *flags, *paths]) for way, command in ways.items()}
    lits = peaks["stock lit"].megabytes
    for way, (megabytes, processes) in peaks.items():
        print(f"{way:<20}{megabytes:6.0f} MB in {processes:3} processes {megabytes / lits:6.2f} times lit's")
    bound = max(lits * MOST_TIMES_LITS, lits + MOST_MEGABYTES_MORE)
    print(f"{'the bound':<20}{bound:6.0f} MB")
    return int(peaks["litcheck"].megabytes > bound)


if __name__ == "__main__":
    sys.exit(main())
