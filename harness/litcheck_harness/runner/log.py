"""A transcript as the text that lit's -v and its reports show."""

import os
import shlex
from collections.abc import Iterator
from contextlib import suppress

from litcheck_harness.execution.transcript import LineRecord, Transcript
from litcheck_harness.lit_adapter.internals import formatOutput
from litcheck_harness.shell.records import CommandRecord
from litcheck_harness.shell.syntax import Glob, unshield

DEFAULT_OUTPUT_LIMIT = 10240


def render_log(transcript: Transcript, output_limit: int) -> str:
    failure = transcript.first_failure
    head = f"Exit Code: {failure.status if failure else 0}\n"
    if failure and failure.timed_out:
        head += f"Timeout: {failure.error}\n"
    if failed := dict.fromkeys(name for record in transcript.lines if record.failed for name in record.targets):
        head += f"Failed targets: {', '.join(failed)}\n"
    body = "".join(part for record in transcript.lines for part in _line(record, output_limit))
    log = f"{head}\nCommand Output (stdout):\n--\n{body}\n--\n"
    # A path that is not UTF-8 would otherwise stop a report from being written.
    return log.encode(errors="surrogateescape").decode(errors="replace")


def _line(record: LineRecord, limit: int) -> Iterator[str]:
    place = f"RUN: at line {record.line.line}" if record.line.line else "preamble command line"
    yield f"# {place}\n{record.line.text}\n" if record.line.text else f"# {place} has no command after substitutions\n"
    for command in record.commands:
        if not command.is_inner:
            yield from _command(command, limit)
    if record.error:
        yield f"# error: {record.error}\n"


def _command(command: CommandRecord, limit: int) -> Iterator[str]:
    words = (unshield(word) if word == "!" or isinstance(word, Glob) else shlex.quote(word) for word in command.words)
    yield f"# executed command: {' '.join(words)}\n"
    for path in command.output_files if command.status else ():
        with suppress(OSError):
            if os.path.isfile(path):
                with open(path, "rb") as file:
                    yield _box(f"redirected output from '{path}'", file.read(limit + 1), limit)
    yield _box("command stdout", command.stdout, limit)
    yield _box("command stderr", command.stderr, limit)
    if command.status:
        if not command.stdout.strip() and not command.stderr.strip():
            yield "# note: command had no output on stdout or stderr\n"
        yield f"# error: command failed with exit status: {command.status}\n"


def _box(title: str, content: bytes, limit: int) -> str:
    return str(formatOutput(title, content.decode(errors="replace"), limit)) if content else ""
