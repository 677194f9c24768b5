"""`not COMMAND` as a process of its own. Within a worker, the shell negates commands itself."""

import os
import shutil
import sys
from collections.abc import Sequence

from litcheck_harness.system.foreground import forbid_core_files, inherited_environment, run_in_foreground
from litcheck_harness.system.signals import describe_signal


def main(arguments: Sequence[str]) -> int:
    """Succeeds if the command fails; with `--crash`, only if a signal ends it."""
    expects_crash = arguments[:1] == ["--crash"]
    command = arguments[expects_crash:]
    if not command:
        return 1
    environment = inherited_environment()
    if expects_crash:
        # The crash is wanted, so spend no time on a report or a core file.
        environment = {"LLVM_DISABLE_CRASH_REPORT": "1", "LLVM_DISABLE_SYMBOLIZATION": "1", **environment}
        forbid_core_files()
    program = command[0] if "/" in command[0] else shutil.which(command[0])
    if not program:
        print(f"error: unable to find `{command[0]}' in PATH: No such file or directory", file=sys.stderr)
        return 1
    try:
        status = run_in_foreground(program, command, environment)
    except OSError as error:
        return _abnormal(f"posix_spawn failed: {error.strerror}", expects_crash)
    if os.WIFSIGNALED(status):
        core = " (core dumped)" if os.WCOREDUMP(status) else ""
        return _abnormal(f"{describe_signal(os.WTERMSIG(status))}{core}", expects_crash)
    code = os.WEXITSTATUS(status)
    if code in (126, 127):  # LLVM takes these for a shell's report that it could not run the program.
        return _abnormal("No such file or directory" if code == 127 else "Program could not be executed", expects_crash)
    return int(expects_crash or code == 0)


def _abnormal(reason: str, expects_crash: bool) -> int:
    print(f"error: {reason}", file=sys.stderr)
    return int(not expects_crash)
