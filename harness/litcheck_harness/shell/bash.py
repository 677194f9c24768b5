"""Runs a test's lines in bash itself, as one script of the shape that lit writes."""

import os
import shlex
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from typing import NamedTuple

from litcheck_harness.lit_adapter.shell_internals import read_files_in_bash
from litcheck_harness.shell.inner.calls import InnerCalls, Watch, blamed, may_redefine
from litcheck_harness.shell.records import CommandRecord, LineLog, ShellError
from litcheck_harness.shell.taps import Tap, pump
from litcheck_harness.system.current import host
from litcheck_harness.system.launch import Launch
from litcheck_harness.tools.stand_ins import StandIns


class BashLine(NamedTuple):
    text: str
    place: str
    """As lit names it in a log: `RUN: at line 3`."""
    watch: Watch


class BashRun:
    def __init__(self, lines: Sequence[BashLine], stand_ins: StandIns) -> None:
        self._lines = lines
        self._stand_ins = stand_ins
        self._inner = InnerCalls(stand_ins)
        self._logs: list[Tap] = []

    def run(self, bash: str, script: str, cwd: str, env: Mapping[str, str], pipefail: bool) -> int:
        """The exit status. `script` is the file to write. Raises ShellError."""
        with ExitStack() as opened:
            (stdin, nothing), *outputs = ([*map(opened.enter_context, host.pipe())] for _ in range(3))
            self._logs = [Tap(reader, is_log=True) for reader, _ in outputs]
            descriptors = (stdin.fileno(), outputs[0][1].fileno(), outputs[1][1].fileno())
            try:
                with open(script, "wb") as file:
                    file.write(os.fsencode(self._script(pipefail, env)))
                process = host.spawn(Launch(bash, (bash, script), cwd, env, *descriptors))
            except OSError as error:
                raise ShellError(f"{error.filename}: {error.strerror}", unresolved=True) from None
            for end in (stdin, nothing, *(writer for _, writer in outputs)):
                end.close()
            pump(self._logs)
        status = process.wait()
        if refusal := self._stand_ins.take_refusal():
            raise ShellError(refusal, unresolved=True)
        return status

    def traces(self, status: int | None) -> list[LineLog]:
        """One for each line that was reached. The last has the script's status, which is None if it did not end."""
        stdout, stderr = (log.data for log in self._logs) if self._logs else (b"", b"")
        errors = self._errors_by_line(stderr)
        if status == 0:
            errors += [b""] * (len(self._lines) - len(errors))
        traces = [LineLog() for _ in errors]
        for place, call in self._inner.take():
            traces[min(place, len(traces) - 1)].checks.append(call)
        for line, trace, own_errors in zip(self._lines, traces, errors, strict=False):
            words = ("bash", "-c", line.text)
            if trace is traces[-1]:
                trace.commands.append(CommandRecord(words, words, status, stdout, own_errors))
                trace.commands += blamed(trace.checks, status)
            else:
                trace.commands.append(CommandRecord(words, words, 0, b"", own_errors))
        return traces

    def _errors_by_line(self, stderr: bytes) -> list[bytes]:
        """Cut at the headings, which are the only sign of how far the script came."""
        errors = []
        rest = stderr.removeprefix(os.fsencode(f"{_heading(self._lines[0])}\n"))
        for line in self._lines[1:]:
            own, heading, after = rest.partition(os.fsencode(f"{_heading(line)}\n"))
            if not heading:
                break
            errors.append(own)
            rest = after
        return [*errors, rest]

    def _script(self, pipefail: bool, env: Mapping[str, str]) -> str:
        """A test can see all of it, through `$_`, `set -x` or a limit, so it has no command that lit's has not."""
        can_see = not any(may_redefine(line.text) for line in self._lines)
        steps = []
        for place, line in enumerate(self._lines):
            step = f"{{ set +x; }} 2>/dev/null && echo {shlex.quote(_heading(line))} >&2 && {{ set -x; }} 2>/dev/null"
            if line.text:
                step += f" && {{ {self._inner.rewrite(read_files_in_bash(line.text), line.watch, can_see, place)}; }}"
            steps.append(f"{{ {step}; }}")
        # macOS takes these out of the environment of its own bash.
        exports = [f"export {name}={shlex.quote(value)};" for name, value in env.items() if name.startswith("DYLD_")]
        start = ("set -o pipefail;" if pipefail else "") + "\n".join(exports)
        return f"{start}set -x;" + " &&\n".join(steps) + "\n"


def _heading(line: BashLine) -> str:
    if not line.text:
        return f"{line.place} has no command after substitutions"
    return f"{read_files_in_bash(line.text).lstrip()} # {line.place}"
