"""Finds in a transcript the FileCheck commands that read the test, and what printed their input."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from litcheck_harness.execution.transcript import Transcript
from litcheck_harness.filecheck import Arguments, Refusal, parse_arguments
from litcheck_harness.filecheck.arguments import stated_arguments
from litcheck_harness.reading.resources import checks_resources
from litcheck_harness.shell.checkers import input_file, option_values
from litcheck_harness.shell.records import CheckCall, CommandRecord, unknown_target_warnings
from litcheck_harness.suite.script import RunLine
from litcheck_harness.system.current import host
from litcheck_update.generators.task import Run
from litcheck_update.running.branches import written_ordinal
from litcheck_update.testfile.parts import parts_of
from litcheck_update.testfile.saved import decode

_WARNING = re.compile(rb"(?im)^(?:\S+ )?warning: .*")
_DISCARDED = re.compile(rb"ignoring (?:invalid debug info|debug info with an invalid version)")


@dataclass(frozen=True, eq=False)
class CheckCommand:
    """One FileCheck command that reads the test."""

    run: Run
    call: CheckCall
    run_line: RunLine
    ordinal: int
    """Among the FileCheck commands of its RUN line."""
    arguments: Arguments | Refusal
    producer: CommandRecord | None
    branch: int = 0
    """Tells apart the forms that `%if` gives a RUN line. 0 is this machine's."""

    @property
    def is_of_resources(self) -> bool:
        """Whether it reads the checks of --resource-checks, which no kind writes."""
        return len(self.run.prefixes) == 1 and checks_resources(self.call.argv)

    @property
    def logs(self) -> list[bytes]:
        """What the commands that made its input printed to standard error."""
        logs = [command.stderr for command in self.call.producers]
        if self.producer and self.producer not in self.call.producers:
            logs.append(self.producer.stderr)
        return logs

    @property
    def target_warnings(self) -> list[str]:
        warnings = []
        for log in (self.call.input, *self.logs):
            warnings += unknown_target_warnings(log)
        return list(dict.fromkeys(warnings))

    @cached_property
    def tool_warnings(self) -> list[str]:
        """Those on standard error, which FileCheck does not see."""
        return [decode(line).strip() for log in self.logs for line in _WARNING.findall(log)]

    @cached_property
    def discarded_debug_info(self) -> str | None:
        """The tool's warning, if it threw the debug info of its input away."""
        for log in (*self.logs, self.call.input):
            if found := _DISCARDED.search(log):
                return decode(found[0])
        return None

    @property
    def unknown_processor(self) -> str | None:
        for warning in self.target_warnings:
            for name in option_values(self.run.commands, "mcpu"):
                if warning.startswith(f"'{name}' is not a recognized processor"):
                    return warning
        return None


def check_commands(transcript: Transcript, path: str) -> Iterator[CheckCommand]:
    """Those whose check file is the test at `path`, or a part that `split-file` made of it."""
    earlier: list[CommandRecord] = []
    for record in transcript.lines:
        earlier += record.commands
        for ordinal, call in enumerate(record.checks):
            if command := _check_command(call, record.line, ordinal, earlier, path):
                yield command


def _check_command(
    call: CheckCall, line: RunLine, ordinal: int, earlier: Sequence[CommandRecord], path: str
) -> CheckCommand | None:
    arguments = parse_arguments(call.argv, call.env)
    if isinstance(arguments, Arguments):
        flags, check_files = arguments.options, [arguments.check_file]
    else:
        flags, check_files = stated_arguments(call.argv).options, list(call.argv[1:])
    check_part = None
    if os.path.realpath(path) not in [_resolved(name, call.cwd) for name in check_files]:
        check_part = min(_parts_named(check_files, call.cwd, path, earlier), default=None)
        if check_part is None:
            return None
    producer = _producer(call, line, earlier)
    words: list[str] = []
    for command in filter(None, (*call.producers, producer)):
        words += command.argv
    redirected = [redirect.target for command in line.commands for redirect in command.redirects]
    run = Run(
        line=line.line,
        flags=flags,
        output=decode(call.input).replace("\r\n", "\n"),
        tool=producer.argv if producer else (),
        checker=call.argv,
        commands=tuple(words),
        piped_from=tuple(host.program_name(command.words[0]) for command in call.producers),
        negated=call.negated,
        test_path=path,
        pipeline=tuple(command.argv for command in call.producers),
        input_parts=_parts_named([*words, *redirected], call.cwd, path, earlier),
        check_part=check_part,
    )
    return CheckCommand(run, call, line, written_ordinal(line, run.prefixes, ordinal), arguments, producer)


def _producer(call: CheckCall, line: RunLine, earlier: Sequence[CommandRecord]) -> CommandRecord | None:
    """The command before FileCheck, or the one that wrote the file that it reads."""
    last = call.producers[-1] if call.producers else None
    if last and last.argv[:1] != ("cat",):
        return last
    read = [input_file(call.argv), *(last.argv if last else ())]
    for command in line.commands:
        read += [redirect.target for redirect in command.redirects if redirect.operator == ("<",)]
    names = {os.path.basename(name) for name in read if name}
    for record in reversed(earlier):
        written = (*record.output_files, *option_values(record.argv, "o"))
        if not names.isdisjoint(map(os.path.basename, written)):
            return record
    return last


def _parts_named(words: Iterable[str], cwd: str, test_path: str, earlier: Sequence[CommandRecord]) -> frozenset[str]:
    """The parts to which the words are paths, in a folder into which an earlier command split the test."""
    folders = []
    for command in earlier:
        if command.argv and host.program_name(command.argv[0]).endswith("split-file"):
            files = [_resolved(word, cwd) for word in command.argv[1:] if not word.startswith("-")]
            if len(files) == 2 and files[0] == _resolved(test_path, cwd):
                folders.append(files[1])
    if not folders:
        return frozenset()
    paths = {_resolved(word, cwd) for word in words}
    names = parts_of(decode(Path(test_path).read_bytes()).split("\n"))
    return frozenset(name for name in names for folder in folders if _resolved(name, folder) in paths)


def _resolved(name: str, folder: str) -> str:
    return os.path.realpath(os.path.join(folder, name))
