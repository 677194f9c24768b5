"""Runs a test's lines in bash itself, as one script of the shape that lit writes."""

import os
import shlex
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from typing import NamedTuple

from litcheck_harness.lit_adapter.shell_internals import read_files_in_bash
from litcheck_harness.shell.inner.calls import InnerCalls, blamed, may_redefine
from litcheck_harness.shell.records import CommandRecord, ShellError, Trace
from litcheck_harness.shell.taps import Tap, pump
from litcheck_harness.system.descriptors import pipe
from litcheck_harness.system.launch import Launch
from litcheck_harness.system.spawn import spawn
from litcheck_harness.tools.stand_ins import StandIns


class BashLine(NamedTuple):
    text: str
    place: str
    """As lit names it in a log: `RUN: at line 3`."""
    capture: bool


class BashRun:
    def __init__(self, lines: Sequence[BashLine], stand_ins: StandIns) -> None:
        self._lines = lines
        self._stand_ins = stand_ins
        self._inner = InnerCalls(stand_ins)
        self._progress = stand_ins.folder / "progress"
        self._logs: list[Tap] = []

    def run(self, bash: str, script: str, cwd: str, env: Mapping[str, str], pipefail: bool) -> int:
        """The exit status. `script` is the file to write. Raises ShellError."""
        self._progress.write_bytes(b"")
        with ExitStack() as opened:
            (stdin, nothing), *outputs = ([*map(opened.enter_context, pipe())] for _ in range(3))
            self._logs = [Tap(reader, is_log=True) for reader, _ in outputs]
            descriptors = (stdin.fileno(), outputs[0][1].fileno(), outputs[1][1].fileno())
            try:
                with open(script, "wb") as file:
                    file.write(os.fsencode(self._script(pipefail)))
                process = spawn(Launch(bash, (bash, script), cwd, env, *descriptors))
            except OSError as error:
                raise ShellError(f"{error.filename}: {error.strerror}", unresolved=True) from None
            for end in (stdin, nothing, *(writer for _, writer in outputs)):
                end.close()
            pump(self._logs)
        status = process.wait()
        if refusal := self._stand_ins.take_refusal():
            raise ShellError(refusal, unresolved=True)
        return status

    def traces(self, status: int | None) -> list[Trace]:
        """One for each line that was reached. The last has the script's status, which is None if it did not end."""
        reached = len(self._lines) if status == 0 else max(self._progress.stat().st_size, 1)
        traces = [Trace() for _ in self._lines[:reached]]
        for place, call in self._inner.take():
            traces[place].checks.append(call)
        stdout, stderr = (bytes(log.data) for log in self._logs)
        for place, (line, trace) in enumerate(zip(self._lines, traces, strict=False)):
            words = ("bash", "-c", line.text)
            stderr = stderr.removeprefix(_heading(line).encode() + b"\n")
            if place + 1 == len(traces):
                trace.commands += [CommandRecord(words, words, status, stdout, stderr), *blamed(trace.checks, status)]
            else:
                own, _, stderr = stderr.partition(_heading(self._lines[place + 1]).encode() + b"\n")
                trace.commands.append(CommandRecord(words, words, 0, b"", own))
        return traces

    def _script(self, pipefail: bool) -> str:
        can_see = not any(may_redefine(line.text) for line in self._lines)
        steps = []
        for place, line in enumerate(self._lines):
            step = (
                f"{{ set +x; }} 2>/dev/null && echo '{_heading(line)}' >&2 && "
                f"echo >> {shlex.quote(str(self._progress))} && {{ set -x; }} 2>/dev/null"
            )
            if line.text:
                text = read_files_in_bash(line.text)
                step += f" && {{ {self._inner.watch(text, line.capture, can_see, place)}; }}"
            steps.append(f"{{ {step}; }}")
        return f"{'set -o pipefail;' if pipefail else ''}set -x;" + " &&\n".join(steps) + "\n"


def _heading(line: BashLine) -> str:
    return f"# {line.place}"
