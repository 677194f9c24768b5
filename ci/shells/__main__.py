import argparse
import subprocess
import sys
import tempfile
from collections import Counter
from difflib import unified_diff
from itertools import count
from pathlib import Path

from ci.shells.compare import compare
from ci.shells.grammar import Case, generate


def main() -> int:
    parser = argparse.ArgumentParser(description="Compare verdicts, output and files with stock lit's.")
    parser.add_argument("--first", type=int, default=0, help="the seed of the first test")
    parser.add_argument("--lines", type=int, default=5000)
    parser.add_argument("--bash", action="store_true", help="in a suite that lit runs in bash")
    flags = parser.parse_args()
    cases: list[Case] = []
    lines, seeds = 0, count(flags.first)
    while lines < flags.lines:
        cases.append(generate(next(seeds), flags.bash))
        lines += len(cases[-1].lines)
    llvm = Path(subprocess.check_output(["llvm-config-22", "--bindir"], text=True).strip())
    with tempfile.TemporaryDirectory() as scratch:
        comparisons = compare(cases, flags.bash, llvm, Path(scratch))
    differences = [comparison for comparison in comparisons if comparison.differs]
    for case, lits, ours, _ in differences:
        print(f"seed {case.seed}: {ours.verdict}, lit {lits.verdict}", *case.lines, sep="\n  RUN: ")
        theirs, mine = ("\n".join(ending.output).split("\n") for ending in (lits, ours))
        for line in unified_diff(theirs, mine, "lit's output", "litcheck's", n=1, lineterm=""):
            print(f"  {line}")
        for name in sorted({name for name, _ in lits.files.items() ^ ours.files.items()}):
            print(f"  {name}: {ours.files.get(name)!r:.300}\n  under lit: {lits.files.get(name)!r:.300}")
    verdicts = dict(Counter(comparison.lits.verdict for comparison in comparisons))
    listed = sum(comparison.is_listed for comparison in comparisons)
    print(f"{len(differences)} of {len(cases)} tests ({lines} lines) differ; {listed} not portable; lit: {verdicts}")
    return int(bool(differences))


sys.exit(main())
