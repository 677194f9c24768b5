"""`Questions` through files, since Windows has no shell to read a FIFO. As a program: `questions FOLDER ARGUMENT`."""

import os
import sys
import time
from contextlib import suppress
from pathlib import Path

from litcheck_harness.system.own_python import module_command

_PAUSE_SECONDS = 0.002


class QuestionsByFile:
    def __init__(self, folder: Path) -> None:
        from litcheck_harness.system.windows.programs import executable_for  # The program itself has no need of it.

        self._folder = folder
        self.program = folder / "ask.exe"
        self.program.write_bytes(executable_for([*module_command(__name__), str(folder)], {}))

    def take(self, seconds: float) -> str | None:
        return _take(self._folder / "question", seconds)

    def answer(self, status: int) -> None:
        _put(self._folder / "answer", str(status))

    def close(self) -> None:
        pass


def _put(path: Path, text: str) -> None:
    path.with_suffix(".new").write_bytes(os.fsencode(text))
    path.with_suffix(".new").replace(path)


def _take(path: Path, seconds: float) -> str | None:
    until = time.monotonic() + seconds
    while time.monotonic() < until:
        with suppress(FileNotFoundError, PermissionError):  # The latter while it is being renamed.
            text = os.fsdecode(path.read_bytes())
            path.unlink()
            return text
        time.sleep(_PAUSE_SECONDS)
    return None


if __name__ == "__main__":
    _put(Path(sys.argv[1], "question"), sys.argv[2])
    sys.exit(int(_take(Path(sys.argv[1], "answer"), float("inf")) or 1))
