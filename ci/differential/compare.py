"""Runs one case through both FileChecks."""

import signal
import subprocess
from pathlib import Path

from ci.differential.cases import Case
from litcheck_harness.builtin_programs import filecheck
from litcheck_harness.builtin_programs.call import Call, Reply
from litcheck_harness.system.posix import require_posix

require_posix()


def both_replies(case: Case, llvm_filecheck: Path, folder: Path) -> tuple[Reply, Reply]:
    """litcheck's reply, then LLVM's, whose status is negative if it crashed or had to be stopped."""
    (folder / "checks").write_bytes(case.checks)
    argv = ["FileCheck", "checks", *case.flags]
    ours = filecheck.run(Call(argv, str(folder), {}, lambda: case.input))
    try:
        done = subprocess.run(
            argv, executable=llvm_filecheck, cwd=folder, env={}, input=case.input, capture_output=True, timeout=10
        )
    except subprocess.TimeoutExpired:
        return ours, Reply(-signal.SIGKILL)
    return ours, Reply(done.returncode, done.stdout, done.stderr)
