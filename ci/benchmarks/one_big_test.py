"""Stock lit's time over litcheck's on one test with 4 RUN lines and 1,000 functions. Exits 1 below 1.6."""

import argparse
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from ci.benchmarks.suite_runs import LIT, LITCHECK, run_suite, seconds

NEEDED = 1.6
PROCESSORS = ("gfx700", "gfx803", "gfx900", "gfx1100")
CONFIG = (
    'import lit.formats\nconfig.name = "big"\nconfig.suffixes = [".ll"]\nconfig.test_format = lit.formats.ShTest()\n'
)
RUN = "; RUN: llc -mtriple=amdgcn -mcpu={0} < %s | FileCheck %s --check-prefix={1}\n"
FUNCTION = """
define i32 @f{0}(ptr addrspace(1) %p, i32 %x) {{
  %a = load i32, ptr addrspace(1) %p
  %b = mul i32 %a, {0}
  %c = xor i32 %b, %x
  ret i32 %c
}}
"""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--functions", type=int, default=1000)
    options = parser.parse_args()
    path = "--path=" + subprocess.check_output(["llvm-config-22", "--bindir"], text=True).strip()
    with tempfile.TemporaryDirectory() as scratch:
        Path(scratch, "lit.cfg.py").write_text(CONFIG)
        test = Path(scratch, "big.ll")
        runs = "".join(RUN.format(processor, processor.upper()) for processor in PROCESSORS)
        test.write_text(runs + "".join(map(FUNCTION.format, range(options.functions))))
        seconds("update", path, test)
        ways = {"stock lit": LIT, "litcheck -j1": (*LITCHECK, "-j1"), "litcheck": LITCHECK}
        turns = [
            {way: run_suite([*command, path, test]).seconds for way, command in ways.items()}
            for _ in range(options.rounds)
        ]
    ratios = {way: statistics.median(turn["stock lit"] / turn[way] for turn in turns) for way in ways}
    for way, ratio in ratios.items():
        print(f"{way:<14}{statistics.median(turn[way] for turn in turns):7.2f} s {ratio:6.2f} times lit's speed")
    sys.exit(ratios["litcheck"] < NEEDED)


if __name__ == "__main__":
    main()
