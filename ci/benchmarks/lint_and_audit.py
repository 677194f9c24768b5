"""The time of `litcheck lint` and `litcheck audit` over that of `litcheck run`, in turns on one suite.

python -m ci.benchmarks.lint_and_audit [--rounds N] SUITE [flags for all three, such as --llvm=DIR]
"""

import argparse
import statistics

from ci.benchmarks.suite_runs import seconds

COMMANDS = ("run", "lint", "audit")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("suite")
    parser.add_argument("flags", nargs=argparse.REMAINDER)
    options = parser.parse_args()
    arguments = [options.suite, *options.flags]
    rounds = [{command: seconds(command, *arguments) for command in COMMANDS} for _ in range(options.rounds)]
    for command in COMMANDS:
        median = statistics.median(times[command] for times in rounds)
        ratio = statistics.median(times[command] / times["run"] for times in rounds)
        print(f"{command:<6}{median:8.2f} s {ratio:7.3f} times run")


if __name__ == "__main__":
    main()
