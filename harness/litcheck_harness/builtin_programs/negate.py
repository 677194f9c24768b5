"""`not COMMAND` as a process of its own. Within a worker, the shell negates commands itself."""

import os
import shutil
import signal
import sys
from collections.abc import Sequence
from contextlib import suppress


def main(arguments: Sequence[str]) -> int:
    """Succeeds if the command fails; with `--crash`, only if a signal ends it."""
    expects_crash = arguments[:1] == ["--crash"]
    command = arguments[expects_crash:]
    if not command:
        return 1
    environment = _inherited_environment()
    if expects_crash:
        import resource

        # The crash is wanted, so spend no time on a report or a core file.
        environment = {"LLVM_DISABLE_CRASH_REPORT": "1", "LLVM_DISABLE_SYMBOLIZATION": "1", **environment}
        resource.setrlimit(resource.RLIMIT_CORE, (0, resource.getrlimit(resource.RLIMIT_CORE)[1]))
    program = command[0] if "/" in command[0] else shutil.which(command[0])
    if not program:
        print(f"error: unable to find `{command[0]}' in PATH: No such file or directory", file=sys.stderr)
        return 1
    try:
        child = os.posix_spawn(program, list(command), environment, setsigdef=(signal.SIGPIPE, signal.SIGXFSZ))
    except OSError as error:
        return _abnormal(f"posix_spawn failed: {error.strerror}", expects_crash)
    status = os.waitpid(child, 0)[1]
    if os.WIFSIGNALED(status):
        core = " (core dumped)" if os.WCOREDUMP(status) else ""
        return _abnormal(f"{signal.strsignal(os.WTERMSIG(status))}{core}", expects_crash)
    code = os.WEXITSTATUS(status)
    if code in (126, 127):  # LLVM takes these for a shell's report that it could not run the program.
        return _abnormal("No such file or directory" if code == 127 else "Program could not be executed", expects_crash)
    return int(expects_crash or code == 0)


def _inherited_environment() -> dict[str, str]:
    """Without the `LC_CTYPE` that Python gives itself in the C locale, which changes what some compilers print."""
    environment = dict(os.environ)
    with suppress(OSError), open("/proc/self/environ", "rb") as original:
        if b"\0LC_CTYPE=" not in b"\0" + original.read():
            environment.pop("LC_CTYPE", None)
    return environment


def _abnormal(reason: str, expects_crash: bool) -> int:
    print(f"error: {reason}", file=sys.stderr)
    return int(not expects_crash)
