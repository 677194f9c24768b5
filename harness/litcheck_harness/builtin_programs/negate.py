"""`not COMMAND` as a process of its own. Within a worker, the shell negates commands itself."""

import os
import shutil
import sys
from collections.abc import Sequence

from litcheck_harness.system.current import host


def main(arguments: Sequence[str]) -> int:
    """Succeeds if the command fails; with `--crash`, only if a signal ends it."""
    expects_crash = arguments[:1] == ["--crash"]
    command = arguments[expects_crash:]
    if not command:
        return 1
    environment = host.inherited_environment()
    if expects_crash:
        # The crash is wanted, so spend no time on a report or a core file.
        environment = {"LLVM_DISABLE_CRASH_REPORT": "1", "LLVM_DISABLE_SYMBOLIZATION": "1", **environment}
    program = command[0] if os.path.dirname(command[0]) else shutil.which(command[0])
    if not program:
        print(f"error: unable to find `{command[0]}' in PATH: No such file or directory", file=sys.stderr)
        return 1
    try:
        status = host.run_in_foreground(program, command, environment, expects_crash)
    except OSError as error:
        return _abnormal(f"posix_spawn failed: {error.strerror}", expects_crash)
    if isinstance(status, str):
        return _abnormal(status, expects_crash)
    return int(expects_crash or status == 0)


def _abnormal(reason: str, expects_crash: bool) -> int:
    print(f"error: {reason}", file=sys.stderr)
    return int(not expects_crash)
