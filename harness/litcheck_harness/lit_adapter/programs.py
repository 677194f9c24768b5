"""The programs that come with lit: its `cat` and `diff`, and the launcher that applies `ulimit`."""

import io
import os
import sys
from importlib import import_module

import lit

from litcheck_harness.builtin_programs.call import Call, Reply

LIT_FOLDER = os.path.dirname(os.path.abspath(lit.__file__))
LIMITER = "_launch_with_limit"


def command_for(name: str) -> tuple[str, ...]:
    return sys.executable, os.path.join(LIT_FOLDER, "builtin_commands", f"{name}.py")


def run_cat_or_diff(call: Call) -> Reply:
    stdout, stderr = io.BytesIO(), io.BytesIO()
    run = import_module(f"lit.builtin_commands.{call.argv[0]}").run
    try:
        status = run(list(call.argv), _Input(call), stdout, stderr, call.cwd)
    except MemoryError:
        raise
    except Exception as error:
        status = 1  # As when Python ends with a traceback.
        stderr.write(os.fsencode(f"{call.argv[0]}: {error}\n"))
    return Reply(status, stdout.getvalue(), stderr.getvalue())


class _Input:
    """Read only on demand, since `/dev/stdin` may name the same pipe."""

    def __init__(self, call: Call) -> None:
        self._call = call
        self._has_ended = False

    def read(self) -> bytes:
        had_ended, self._has_ended = self._has_ended, True
        return b"" if had_ended else self._call.read_stdin()

    def readlines(self) -> list[bytes]:
        return io.BytesIO(self.read()).readlines()
