"""The peak memory of a whole run, with its workers, servers and commands, beside stock lit's.

It is the sum of their proportional set sizes, so a page that several share counts once. Linux only.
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

SECONDS_BETWEEN_SAMPLES = 0.05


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


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, epilog="Other flags, such as -j and -D, go to each runner.")
    parser.add_argument("--suite", type=Path, help="a folder to run a copy of (default: the project's own suites)")
    parser.add_argument("--llvm", metavar="DIR", help="LLVM 22's tools (default: where llvm-config-22 says)")
    options, flags = parser.parse_known_args()
    llvm = options.llvm or subprocess.check_output(["llvm-config-22", "--bindir"], text=True).strip()
    ours = [*LITCHECK, f"--llvm={llvm}"]
    ways = {"stock lit": [*LIT, f"--path={llvm}"], "litcheck": ours, "litcheck --no-warm": [*ours, "--no-warm"]}
    with tempfile.TemporaryDirectory() as scratch:
        copy = shutil.copytree(options.suite or SUITES, f"{scratch}/suite", copy_function=shutil.copyfile)
        paths = [copy] if options.suite else [f"{copy}/amdgpu", f"{copy}/polly"]
        peaks = {way: peak([*command, "-q", *flags, *paths]) for way, command in ways.items()}
    for way, (megabytes, processes) in peaks.items():
        ratio = megabytes / peaks["stock lit"].megabytes
        print(f"{way:<20}{megabytes:6.0f} MB in {processes:3} processes {ratio:6.2f} times lit's")


if __name__ == "__main__":
    main()
