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

LIT = (sys.executable, "-c", "from lit.main import main; main()")
LITCHECK = (sys.executable, "-m", "litcheck", "run")


class SuiteRun(NamedTuple):
    seconds: float
    megabytes: float
    """The peak resident memory of its largest process."""
    verdicts: dict[str, str]
    cpu_seconds: float
    """Of all its processes."""


def run_suite(command: Sequence[str | Path], may_fail: bool = False) -> SuiteRun:
    """Exits unless the run succeeds, since the time of a broken run says nothing."""
    with tempfile.TemporaryDirectory() as scratch, tempfile.TemporaryFile("w+") as log:
        report = Path(scratch, "report.json")
        start = time.perf_counter()
        with subprocess.Popen([*command, "-q", "-o", report], stdout=log, stderr=log) as process:
            _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        if status and not (may_fail and report.exists()):
            log.seek(0)
            sys.exit(f"{log.read()[-4000:]}\n{' '.join(map(str, command))} failed")
        verdicts = {test["name"]: test["code"] for test in json.loads(report.read_text())["tests"]}
    megabytes = usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
    return SuiteRun(seconds, megabytes, verdicts, usage.ru_utime + usage.ru_stime)


def seconds(command: str, *arguments: str | Path, status: int | None = None) -> float:
    start = time.perf_counter()
    done = subprocess.run([sys.executable, "-m", "litcheck", command, *arguments], capture_output=True, text=True)
    elapsed = time.perf_counter() - start
    # Status 1 means findings, or a failing or refused test, after all the work was done.
    if (
        done.returncode not in ((0, 1) if status is None else (status,))
        or "Traceback (most recent call last)" in done.stderr
    ):
        sys.exit(f"litcheck {command} exited with status {done.returncode}:\n{done.stderr}")
    return elapsed
