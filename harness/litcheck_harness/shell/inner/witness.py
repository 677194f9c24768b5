"""`witness FOLDER NUMBER ANSWER FileCheck ARGUMENTS`: runs FileCheck, and leaves a note of the call in FOLDER.

If ANSWER is an exit status rather than `run`, the input is only noted.
"""

import marshal
import os
import subprocess
import sys
import time

from litcheck_harness.shell.checkers import input_file
from litcheck_harness.system.current import host
from litcheck_harness.system.descriptors import peek, write_all


def main(folder: str, number: str, answer: str, *argv: str) -> int:
    environment = host.inherited_environment()
    given, piped = _input(input_file(argv))
    status, stderr = None, b""
    if answer == "run":
        # The shell has the rules for finding a program, and the statuses for failing to.
        command = host.as_a_shell_starts(argv)
        done = subprocess.run(command, input=piped, stderr=subprocess.PIPE, env=environment, close_fds=False)
        status, stderr = done.returncode, done.stderr
    note = os.path.join(folder, f"{time.monotonic_ns():020}-{os.getpid()}")
    try:
        with open(note, "wb") as file:
            marshal.dump((number, argv, os.getcwd(), environment, given, status, stderr), file)
        os.chmod(note, 0o600)
        os.rename(note, f"{note}.seen")
    except OSError:
        if status is None:
            raise
    write_all(2, stderr)
    if status is not None and status < 0:
        os.execv("/bin/sh", ["sh", "-c", f"kill -{-status} $$"])  # `not` tells a crash from a failure.
    return int(answer) if status is None else status


def _input(path: str | None) -> tuple[bytes, bytes | None]:
    """What FileCheck is going to read, and what of that had to be taken out of a pipe to know."""
    try:
        if path and host.is_plain_path(os.path.abspath(path)):
            with open(path, "rb") as file:
                return file.read(), None
        if path and not os.path.samestat(os.stat(path), os.fstat(0)):
            return b"", None
        if (content := peek(0)) is not None:
            return content, None
        content = sys.stdin.buffer.read()
    except OSError:
        return b"", None
    return content, content


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
