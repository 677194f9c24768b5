"""`Questions` from a shell script, which starts in a millisecond."""

import os
import select
import shlex
from pathlib import Path

from litcheck_harness.system.posix import require_posix

require_posix()

_SCRIPT = """\
#!/bin/sh
printf '%s\\n' "$1" > {questions}
read -r status < {answers}
exit "$status"
"""


class QuestionsByFifo:
    def __init__(self, folder: Path) -> None:
        self.program = folder / "ask"
        questions, answers = folder / "questions", folder / "answers"
        script = _SCRIPT.format(questions=shlex.quote(str(questions)), answers=shlex.quote(str(answers)))
        self.program.write_bytes(os.fsencode(script))
        self.program.chmod(0o755)
        os.mkfifo(questions)
        os.mkfifo(answers)
        # Open for reading and writing both, a named pipe never makes its other user wait or see an end.
        self._questions = os.open(questions, os.O_RDWR)
        self._answers = os.open(answers, os.O_RDWR)

    def close(self) -> None:
        os.close(self._questions)
        os.close(self._answers)

    def take(self, seconds: float) -> str | None:
        if not select.select([self._questions], [], [], seconds)[0]:
            return None
        return os.fsdecode(os.read(self._questions, 1 << 16)).removesuffix("\n")

    def answer(self, status: int) -> None:
        os.write(self._answers, b"%d\n" % status)
