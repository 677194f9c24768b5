"""Times one pass over a suite, by a command of litcheck or by stock lit."""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from litcheck_harness.system.posix import require_posix

LIT = (sys.executable, "-c", "from lit.main import main; main()")
LITCHECK = (sys.executable, "-m", "litcheck", "run")


class SuiteRun(NamedTuple):
    seconds: float
    megabytes: float
    """The peak resident memory of its largest process."""
    verdicts: dict[str, str]
    cpu_seconds: float
    """Of all its processes."""


class Cost(NamedTuple):
    seconds: float
    megabytes: float
    cpu_seconds: float


def run_suite(command: Sequence[str | Path], may_fail: bool = False) -> SuiteRun:
    with tempfile.TemporaryDirectory() as scratch:
        report = Path(scratch, "report.json")
        cost = _cost([*command, "-q", "-o", report], (0, 1) if may_fail else (0,))
        verdicts = {test["name"]: test["code"] for test in json.loads(report.read_text())["tests"]}
    return SuiteRun(cost.seconds, cost.megabytes, verdicts, cost.cpu_seconds)


def measured(command: str, *arguments: str | Path, status: int | None = None) -> Cost:
    # Status 1 means findings, or a failing or refused test, after all the work was done.
    return _cost([sys.executable, "-m", "litcheck", command, *arguments], (0, 1) if status is None else (status,))


def seconds(command: str, *arguments: str | Path, status: int | None = None) -> float:
    return measured(command, *arguments, status=status).seconds


def _cost(command: Sequence[str | Path], statuses: Sequence[int]) -> Cost:
    """Exits unless the command ends as it should, since the time of a broken run says nothing."""
    require_posix()
    with tempfile.TemporaryFile("w+", errors="replace") as log:
        start = time.perf_counter()
        with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=log) as process:
            _, status, usage = os.wait4(process.pid, 0)
        elapsed = time.perf_counter() - start
        log.seek(0)
        said = log.read()
    if os.waitstatus_to_exitcode(status) not in statuses or "Traceback (most recent call last)" in said:
        sys.exit(f"{said[-4000:]}\n{' '.join(map(str, command))[:500]} failed")
    megabytes = usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
    return Cost(elapsed, megabytes, usage.ru_utime + usage.ru_stime)
