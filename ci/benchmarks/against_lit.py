"""Stock lit's time over litcheck's on the project's own suites, in turns. The verdicts must agree."""

import argparse
import shutil
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path

from ci.benchmarks.suite_runs import LIT, LITCHECK, run_suite

SUITES = Path(__file__).parents[2] / "testsuites"


def compare(work: str, paths: Sequence[Path], llvm: str, ways: Mapping[str, Sequence[str]], rounds: int) -> None:
    commands = {"stock lit": [*LIT, f"--path={llvm}"], **{way: [*LITCHECK, *flags] for way, flags in ways.items()}}
    turns = [{way: run_suite([*command, *paths]) for way, command in commands.items()} for _ in range(rounds)]
    print(f"{work} ({len(turns[0]['stock lit'].verdicts)} run)")
    for way in commands:
        if any(turn[way].verdicts != turn["stock lit"].verdicts for turn in turns):
            sys.exit(f"the verdicts of '{way}' differ from stock lit's")
        seconds = statistics.median(turn[way].seconds for turn in turns)
        ratio = statistics.median(turn["stock lit"].seconds / turn[way].seconds for turn in turns)
        print(f"  {way:<20}{seconds:7.2f} s {ratio:6.2f} times lit's speed")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--llvm", metavar="DIR", help="LLVM 22's tools (default: where llvm-config-22 says)")
    options = parser.parse_args()
    llvm = options.llvm or subprocess.check_output(["llvm-config-22", "--bindir"], text=True).strip()
    warm = {"litcheck": [f"--llvm={llvm}"]}
    cold = {"litcheck --no-warm": [f"--llvm={llvm}", "--no-warm"]}
    with tempfile.TemporaryDirectory() as scratch:
        copy = Path(shutil.copytree(SUITES, Path(scratch, "testsuites")))
        amdgpu = copy / "amdgpu"
        compare("both suites", [amdgpu, copy / "polly"], llvm, warm | cold, options.rounds)
        compare("the AMDGPU suite", [amdgpu], llvm, {"litcheck, embedded": ["--llvm=embedded"]}, options.rounds)
        compare("a single test", [min(amdgpu.glob("slp/*.ll"))], llvm, warm, options.rounds * 3)


if __name__ == "__main__":
    main()
