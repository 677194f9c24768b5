"""Regenerates copies of the same tests with a checkout's update scripts and with litcheck."""

import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

from litcheck_harness.reading.note import find_note


class Updates(NamedTuple):
    tests: int
    differences: dict[Path, str]
    speed: float
    """The scripts run side by side, one for each core."""


def compare_updates(tests: Sequence[Path], checkout: Path, build: Path) -> Updates | None:
    scripts = {test.relative_to(checkout): script for test in tests if (script := _script_of(test, checkout))}
    if not scripts:
        return None
    with tempfile.TemporaryDirectory() as scratch:
        theirs, ours = (_mirror(checkout, list(scripts), Path(scratch, side)) for side in ("theirs", "ours"))
        start = time.perf_counter()
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            works = dict(
                zip(scripts, pool.map(lambda test: _run(scripts[test], theirs / test, build), scripts), strict=True)
            )
        middle = time.perf_counter()
        # The tests must stay where their configuration finds them, so the copies get the diff.
        check = [sys.executable, "-m", "litcheck", "update", "--check", f"--build-dir={build}", *map(str, scripts)]
        report = subprocess.run(check, cwd=checkout, stdout=subprocess.PIPE, stderr=subprocess.STDOUT).stdout
        speed = (middle - start) / (time.perf_counter() - middle)
        subprocess.run(["patch", "-p0", "--force", "--binary"], cwd=ours, input=report, capture_output=True)
        differences = {
            test: _last_word(test, report) if works[test] else "the script fails"
            for test in scripts
            if not works[test] or (theirs / test).read_bytes() != (ours / test).read_bytes()
        }
    return Updates(len(scripts), differences, speed)


def _script_of(test: Path, checkout: Path) -> Path | None:
    note = find_note(test.read_text(errors="replace").split("\n", 2))
    script = checkout / "llvm/utils" / os.path.basename(note.generator) if note else None
    return script if script and script.is_file() else None


def _mirror(checkout: Path, tests: Sequence[Path], folder: Path) -> Path:
    """Copies of the tests, among links to what lies beside them."""
    for test in tests:
        (folder / test).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(checkout / test, folder / test)
    for parent in {test.parent for test in tests}:
        for name in set(os.listdir(checkout / parent)) - set(os.listdir(folder / parent)):
            (folder / parent / name).symlink_to(checkout / parent / name)
    return folder


def _run(script: Path, test: Path, build: Path) -> bool:
    environment = {**os.environ, "PATH": f"{build / 'bin'}{os.pathsep}{os.environ['PATH']}"}
    return not subprocess.run([sys.executable, "-B", script, test], env=environment, capture_output=True).returncode


def _last_word(test: Path, report: bytes) -> str:
    said = re.findall(rf"(?m)^{re.escape(str(test))}:[\d:]* (.*)", report.decode(errors="replace"))
    return f"other bytes; litcheck says: {said[-1] if said else 'up to date'}"
