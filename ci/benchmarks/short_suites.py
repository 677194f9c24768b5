"""Stock lit's time over litcheck's on short suites whose tool is a console script round a native program.

IREE's tools are installed so. Such a script imports little, so a server saves little, and must cost less.
"""

import argparse
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from ci.benchmarks.suite_runs import LIT, LITCHECK, run_suite

SCRIPT = """\
#!{python}
import sys
from wrapper import main
if __name__ == "__main__":
    sys.exit(main())
"""
WRAPPER = """\
import subprocess
import sys

def main():
    return subprocess.call([{program!r}, *sys.argv[1:]])
"""
CONFIG = """\
import lit.formats

config.name = "wrapped"
config.test_format = lit.formats.ShTest()
config.suffixes = [".ll"]
"""
TEST = """\
; RUN: wrapped-opt -S -passes=instcombine %s | FileCheck %s
; CHECK-LABEL: @f(
; CHECK-NEXT: ret i32 {number}
define i32 @f() {{
  %sum = add i32 {number}, 0
  ret i32 %sum
}}
"""


def write_suite(folder: Path, llvm: Path, tests: int) -> None:
    (folder / "bin").mkdir()
    (folder / "bin/wrapper.py").write_text(WRAPPER.format(program=str(llvm / "opt")))
    (folder / "bin/wrapped-opt").write_text(SCRIPT.format(python=sys.executable))
    (folder / "bin/wrapped-opt").chmod(0o755)
    (folder / "lit.cfg.py").write_text(CONFIG)
    for number in range(tests):
        (folder / f"{number}.ll").write_text(TEST.format(number=number))


def measure(llvm: Path, tests: int, rounds: int) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        write_suite(Path(scratch), llvm, tests)
        arguments = [f"--path={scratch}/bin", f"--path={llvm}", scratch]
        turns = [(run_suite([*LIT, *arguments]), run_suite([*LITCHECK, *arguments])) for _ in range(rounds)]
    if any(theirs.verdicts != ours.verdicts for theirs, ours in turns):
        sys.exit("the verdicts differ from stock lit's")
    seconds = statistics.median(ours.seconds for _, ours in turns)
    ratio = statistics.median(theirs.seconds / ours.seconds for theirs, ours in turns)
    print(f"{tests:4} tests {seconds:7.2f} s {ratio:6.2f} times lit's speed", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--tests", type=int, nargs="+", default=[10, 50, 200])
    parser.add_argument("--llvm", metavar="DIR", help="LLVM 22's tools (default: where llvm-config-22 says)")
    options = parser.parse_args()
    llvm = options.llvm or subprocess.check_output(["llvm-config-22", "--bindir"], text=True).strip()
    for tests in options.tests:
        measure(Path(llvm), tests, options.rounds)


if __name__ == "__main__":
    main()
