"""Verdicts, bytes and speed beside a checkout's own tools: `python -m ci.against_tree CHECKOUT BUILD`.

Nothing in the checkout is changed. Exits with 1 if a verdict differs.
"""

import argparse
import sys
from pathlib import Path
from random import Random

from ci.against_tree.regeneration import compare_updates
from ci.against_tree.verdicts import compare_runs, tests_of

PROJECTS = ("llvm", "clang", "mlir", "lld")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checkout", type=Path, help="of llvm-project")
    parser.add_argument("build", type=Path, help="a build of it, with bin/llvm-lit")
    parser.add_argument("--sample", type=int, default=500, help="how many tests (default: %(default)s)")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--rounds", type=int, default=3)
    flags = parser.parse_args()
    checkout, build = flags.checkout.resolve(), flags.build.resolve()
    if not (build / "bin/llvm-lit").is_file():
        parser.error(f"{flags.build} has no bin/llvm-lit")
    sites = {project: build / ("test" if project == "llvm" else f"tools/{project}/test") for project in PROJECTS}
    built = [checkout / project / "test" for project, site in sites.items() if (site / "lit.site.cfg.py").exists()]
    if not (tests := tests_of(built, build)):
        parser.error(f"llvm-lit finds no tests of {', '.join(PROJECTS)} in {flags.checkout}")
    sample = sorted(Random(flags.seed).sample(tests, min(flags.sample, len(tests))))
    print(f"{len(sample)} of {len(tests)} tests, drawn with seed {flags.seed}", flush=True)

    runs = compare_runs(sample, build, flags.rounds)
    for name, (theirs, ours) in runs.differences.items():
        print(f"  {name}: llvm-lit {theirs}, litcheck {ours}")
    print(f"verdicts: {len(sample) - len(runs.differences)} of {len(sample)} are llvm-lit's")
    print(f"speed of run: {runs.speed:.2f} times llvm-lit's (median of {flags.rounds})", flush=True)

    if updates := compare_updates(sample, checkout, build):
        for test, difference in updates.differences.items():
            print(f"  {test}: {difference}")
        print(f"bytes: {updates.tests - len(updates.differences)} of {updates.tests} generated tests are the scripts'")
        print(f"speed of update: {updates.speed:.2f} times the scripts'")
    else:
        print("bytes: not compared, since no test of the sample names a script that llvm/utils has")
    return int(bool(runs.differences))


sys.exit(main())
