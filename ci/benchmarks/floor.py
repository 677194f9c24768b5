"""How a suite's CPU time divides under `litcheck run`, and the floor: what its tools need once they have started.

The floor is the time of the commands in a run that forks every one that can be forked. Linux only.
"""

import argparse
import json
import shlex
import statistics
import sys
import tempfile
from collections import Counter
from collections.abc import Sequence

from ci.benchmarks.accounts import FORKED, SPAWNED
from ci.benchmarks.suite_runs import LIT, SuiteRun, run_suite

STOCK, OURS, FLOOR = "stock lit", "litcheck", "the floor"


def accounted(manner: str, flags: Sequence[str]) -> tuple[SuiteRun, Counter[str]]:
    parts: Counter[str] = Counter()
    with tempfile.NamedTemporaryFile("r") as ledger:
        run = run_suite([sys.executable, "-m", "ci.benchmarks.accounts", ledger.name, manner, *flags], may_fail=True)
        for line in ledger:
            parts.update(json.loads(line))
    parts.update({SPAWNED: run.cpu_seconds - parts.total()})
    return run, parts


def measure(lit: Sequence[str], flags: Sequence[str], own_flags: Sequence[str]) -> dict[str, float]:
    stock = run_suite([*lit, *flags], may_fail=True)
    usual, parts = accounted("usual", [*own_flags, *flags])
    eager, least = accounted("eager", [*own_flags, *flags])
    if not stock.verdicts == usual.verdicts == eager.verdicts:
        sys.exit("the verdicts differ from stock lit's")
    return {STOCK: stock.cpu_seconds, OURS: usual.cpu_seconds, FLOOR: least[FORKED] + least[SPAWNED], **parts}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, epilog="The paths and other flags go to each runner.")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--lit", type=shlex.split, default=LIT, help="another stock lit, such as BUILD/bin/llvm-lit")
    parser.add_argument("--own", type=shlex.split, default=[], metavar="FLAGS", help="flags for litcheck alone")
    options, flags = parser.parse_known_args()
    turns = [measure(options.lit, flags, options.own) for _ in range(options.rounds)]
    seconds = {name: statistics.median(turn.get(name, 0) for turn in turns) for name in turns[0]}
    for name in (STOCK, OURS, FLOOR):
        ratio = statistics.median(turn[STOCK] / turn[name] for turn in turns)
        print(f"{name:<32}{seconds.pop(name):7.2f} s {ratio:6.2f} times lit's speed")
    print("litcheck's time:")
    for name in sorted(seconds, key=seconds.__getitem__, reverse=True):
        print(f"  {name:<30}{seconds[name]:7.2f} s {seconds[name] / sum(seconds.values()):6.1%}")


if __name__ == "__main__":
    main()
