"""Runs the same tests with a build's llvm-lit and with litcheck, in turns."""

import re
import statistics
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from ci.benchmarks.suite_runs import LITCHECK, run_suite


class Runs(NamedTuple):
    differences: dict[str, tuple[str | None, str | None]]
    """llvm-lit's verdict, then litcheck's."""
    speed: float


def tests_of(suites: Sequence[Path], build: Path) -> list[Path]:
    """The files that llvm-lit takes for tests. The cases of GoogleTest are no files."""
    tests = []
    for suite in suites:
        listing = subprocess.run([*_llvm_lit(build), "--show-tests", suite], capture_output=True, text=True).stdout
        tests += [suite / name for name in re.findall(r"(?m)^  .+? :: (.+)$", listing)]
    return sorted(test for test in tests if test.is_file())


def compare_runs(tests: Sequence[Path], build: Path, rounds: int) -> Runs:
    commands = _llvm_lit(build), [*LITCHECK, f"--build-dir={build}"]
    turns = [[run_suite([*command, *tests], may_fail=True) for command in commands] for _ in range(rounds)]
    differences = {
        name: verdicts
        for theirs, ours in turns
        for name in sorted(theirs.verdicts | ours.verdicts)
        if len(set(verdicts := (theirs.verdicts.get(name), ours.verdicts.get(name)))) > 1
    }
    return Runs(differences, statistics.median(theirs.seconds / ours.seconds for theirs, ours in turns))


def _llvm_lit(build: Path) -> list[str]:
    return [sys.executable, str(build / "bin/llvm-lit")]
