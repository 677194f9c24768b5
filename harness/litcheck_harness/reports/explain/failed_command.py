"""Explains a command that failed: how it ended, what it said, and how to run it again."""

import glob
import os
import re
from collections.abc import Sequence
from functools import partial

from litcheck_harness.causes.difference import Difference
from litcheck_harness.causes.messages import from_first_error, gist_of
from litcheck_harness.execution.transcript import LineRecord, Transcript
from litcheck_harness.passes.builds import locate_program, pasteable
from litcheck_harness.passes.compilers import program_position
from litcheck_harness.reports.diagnostic import Diagnostic, Row, quoted
from litcheck_harness.shell.records import CommandRecord
from litcheck_harness.shell.syntax import Command
from litcheck_harness.suite.test import SuiteTest
from litcheck_harness.system.current import host

_LINES_OF_STDERR = 20
# A Python tool says what went wrong last, where a quotation of the first lines would lose it.
_OUTER_FRAMES = re.compile(r"^Traceback \(most recent call last\):\n(?:  .*\n)*(?=  File )", re.MULTILINE)


def explain_command(
    test: SuiteTest, transcript: Transcript, record: LineRecord, command: CommandRecord, piped: bytes
) -> Diagnostic:
    """After `2>&1`, what the command had to say is in what was `piped` to FileCheck."""
    program = host.program_name((command.argv or command.words)[0])
    message = f"{program} {_ending(command)}"
    said = _OUTER_FRAMES.sub("", (command.stderr or command.stdout or piped).decode(errors="replace"))
    cause = Difference(gist_of(said, os.path.basename(test.path)) or message)
    if said.count("\n") > _LINES_OF_STDERR:
        said = from_first_error(said)
    rows = (Row("note", f"$ {_to_paste(test, transcript, record, command)}"), *quoted(said, _LINES_OF_STDERR))
    return Diagnostic(test.path, record.line.line, message, rows, differences=(cause,))


def _ending(command: CommandRecord) -> str:
    wrappers = command.words[: program_position(command.words)]
    status = command.status or 0
    if any(host.program_name(word) in ("not", "!") for word in wrappers):
        return "did not crash as expected" if "--crash" in wrappers else "did not end as `not` expects"
    if status < 0:
        return f"was killed by signal {-status} ({host.describe_signal(-status)})"
    return f"exited with status {status}"


def _to_paste(test: SuiteTest, transcript: Transcript, record: LineRecord, failed: CommandRecord) -> str:
    """The command with its input, for a shell or a debugger: `cd DIR && /bin/opt a.ll | /bin/llc`."""
    folder = test.cwd
    for earlier in transcript.lines:
        for pipeline in earlier.line.pipelines:
            for position, command in enumerate(pipeline.commands):
                if earlier is record and command.words == failed.words:
                    commands = [*pipeline.commands[:position], _alone(command)]
                    text = pasteable(commands, partial(locate_program, test))
                    return f"cd {host.quote(folder)} && {text}" if _needs_folder(commands, folder) else text
                if command.words[:1] == ("cd",) and len(command.words) == 2:
                    folder = os.path.normpath(os.path.join(folder, command.words[1]))
    return " ".join(map(host.quote, failed.argv))  # Only bash knew what it would run.


def _alone(command: Command) -> Command:
    """Without `not`, which a shell lacks, and with its messages left on the terminal."""
    at = program_position(command.words)
    wrappers = [word for word in command.words[:at] if host.program_name(word) not in ("not", "!", "--crash")]
    inputs = tuple(redirect for redirect in command.redirects if redirect.operator == ("<",))
    return Command((*wrappers, *command.words[at:]), inputs)


def _needs_folder(commands: Sequence[Command], folder: str) -> bool:
    for command in commands:
        for word in (*command.words, *(redirect.target for redirect in command.redirects)):
            path = word.rpartition("=")[2]
            if path and not os.path.isabs(path) and glob.glob(path, root_dir=folder):
                return True
    return False
