"""Runs a test's RUN lines, as it is saved or as it would be with another text. It never touches the test's file."""

import os
import re
import shlex
import tempfile
import weakref
from collections.abc import Hashable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from litcheck_harness.causes.messages import from_first_error
from litcheck_harness.execution.executor import Mode, execute
from litcheck_harness.execution.transcript import LineRecord, Transcript
from litcheck_harness.llvm.identity import EMBEDDED
from litcheck_harness.problem import Problem
from litcheck_harness.shell.checkers import is_checker
from litcheck_harness.shell.syntax import parse
from litcheck_harness.suite.script import (
    NotRunnable,
    RunLine,
    Script,
    encoding_hint,
    read_script,
    read_stand_in,
    script_of,
)
from litcheck_harness.suite.test import SuiteTest
from litcheck_harness.system.current import host
from litcheck_harness.tools.toolbox import Toolbox
from litcheck_update.generators.task import CannotGenerate, Run, ToolReply
from litcheck_update.kinds.registry import kind_of
from litcheck_update.running.addresses import with_addresses
from litcheck_update.running.branches import other_branches
from litcheck_update.running.commands import CheckCommand, check_commands
from litcheck_update.running.matching import CheckMatcher
from litcheck_update.running.result import RunResult
from litcheck_update.running.stand_in import stand_in
from litcheck_update.testfile.saved import SavedTest, decode, encode

_COMPLAINT_LINES = 20
_CAPTURE = Mode(capture=True)


class TestRunner:
    """To be used in a worker."""

    __test__ = False  # pytest would collect a class of this name.

    def __init__(self, test: SuiteTest, saved: SavedTest, toolbox: Toolbox, ran: Transcript | None = None) -> None:
        """`ran` is a run of the saved test, which may spare the first run of its own."""
        self.test, self.saved, self._toolbox = test, saved, toolbox
        self._ran = ran if ran and ran.only_checks_failed else None
        self._matcher = CheckMatcher()
        self.memory: dict[Hashable, Any] = {}

    def run(self, lines: Sequence[str]) -> RunResult | Problem:
        """FileCheck's input is captured, and not matched. Any other command that fails is a Problem."""
        with self._on_disk(lines) as path:
            script = self._script(path)
            if isinstance(script, Problem):
                return script
            transcript, self._ran = self._ran, None
            if not transcript or path != self.test.path or len(transcript.lines) < len(script.lines):
                transcript = execute(self.test, script, self._toolbox, _CAPTURE)
                if transcript.first_failure:
                    return self._problem(transcript.first_failure, path)
            commands = list(check_commands(transcript, path))
            warnings = self._add_other_branches(commands, script, path)
            commands = self._with_addresses(commands, script, path)
            local_paths = self._local_paths(script, path, commands)
            return RunResult(lines, commands, script, transcript, local_paths, warnings, self._matcher)

    def run_after(self, before: RunResult, lines: Sequence[str]) -> RunResult | Problem:
        """For a text that differs from an earlier one in its checks. The tools run only if they might notice."""
        if lines == before.lines:
            return before
        if self._tools_ignore_change(before, lines):
            return replace(before, lines=lines)
        result = self.run(lines)
        if isinstance(result, Problem):
            # The user has never seen this text, so a line number of it would mislead.
            return replace(result, line=None, message=f"with the new checks, {result.message}")
        return result

    def failure(self, lines: Sequence[str]) -> Problem | None:
        """Why the test fails when every command really runs, FileCheck too."""
        with self._on_disk(lines) as path:
            script = self._script(path)
            if isinstance(script, Problem):
                return script
            failed = execute(self.test, script, self._toolbox, Mode()).first_failure
            return self._problem(failed, path) if failed else None

    def ask(self, lines: Sequence[str], run: Run, argv: Sequence[str]) -> str:
        """The output of a variant of a run's command, on a test with these lines. Raises CannotGenerate."""
        with self._on_disk(lines) as path:
            record = self._run_alone(run, shlex.join(word.replace(run.test_path, path) for word in argv))
            if record.failed:
                raise CannotGenerate(self._problem(record, path).message)
            return decode(b"".join(command.stdout for command in record.commands))

    def rewritten_by(self, command: str, lines: Sequence[str]) -> list[str] | Problem:
        """What a command that edits `%s` in place makes of a copy with these lines."""
        with stand_in(self.test.path, self.saved.render(lines), self._temp_folder) as path:
            script = script_of(self.test, command if "%s" in command else f"{command} %s", source=path)
            if isinstance(script, NotRunnable):
                return Problem(f"the generator's command cannot be read: {script.reason}", self.saved.path)
            if failure := execute(self.test, script, self._toolbox, Mode()).first_failure:
                return self._problem(failure, path, "the generator")
            return SavedTest(path, Path(path).read_bytes()).lines

    def rerun(self, command: CheckCommand, lines: Sequence[str]) -> ToolReply:
        """Only the tools read these lines, so the file that holds them is no test, and lies apart."""
        run = command.run
        with tempfile.TemporaryDirectory(dir=self._temp_folder) as folder:
            path = Path(folder, os.path.basename(run.test_path))
            path.write_bytes(encode("".join(f"{line}\n" for line in lines)))
            record = self._run_alone(run, command.run_line.text.replace(run.test_path, str(path)))
        argv = tuple(word.replace(run.test_path, str(path)) for word in run.checker)
        call = next((call for call in record.checks if call.argv == argv), None)
        if call is None or record.error:
            raise CannotGenerate(record.error or f"RUN at line {run.line} cannot be run on a part of the test")
        log = b"".join(producer.stderr for producer in call.producers)
        return ToolReply(decode(call.input).replace("\r\n", "\n"), decode(log), str(path))

    @property
    def _temp_folder(self) -> str | None:
        folder: str | None = self.test.lit.config.environment.get("TMPDIR")
        return folder

    @contextmanager
    def _on_disk(self, lines: Sequence[str]) -> Iterator[str]:
        if lines == self.saved.lines:
            yield self.test.path
            return
        with stand_in(self.test.path, self.saved.render(lines), self._temp_folder) as path:
            # While it is open, no later copy gets its inode, so output that depends on that cannot seem steady.
            weakref.finalize(self, os.close, os.open(path, os.O_RDONLY))
            yield path

    def _script(self, path: str) -> Script | Problem:
        if path == self.test.path:
            script = read_script(self.test, whatever_features=True)
        else:
            script = read_stand_in(self.test, path)
        if isinstance(script, NotRunnable):
            reason = script.reason.removeprefix(f"{self.test.path}: ")
            return Problem(reason.replace(path, self.saved.path), self.saved.path)
        return script

    def _run_alone(self, run: Run, text: str) -> LineRecord:
        script = script_of(self.test, ":")
        if isinstance(script, NotRunnable):
            raise CannotGenerate(script.reason)
        line = RunLine(run.line, run.line, text, text, parse(text) or ())
        return execute(self.test, replace(script, lines=(line,)), self._toolbox, _CAPTURE).lines[0]

    def _add_other_branches(self, commands: list[CheckCommand], script: Script, path: str) -> list[str]:
        """What `%if` switches off here still has checks, which other machines will match. Returns warnings."""
        warnings = []
        for number, line in enumerate(other_branches(self.test, script, path), 1):
            transcript = execute(self.test, replace(script, lines=(line,)), self._toolbox, _CAPTURE)
            if transcript.first_failure:
                warnings.append(f"a branch of RUN at line {line.line} cannot run here; its checks were not verified")
                continue
            known = {(each.run.line, each.run.flags, each.run.output) for each in commands}
            for command in check_commands(transcript, path):
                if (command.run.line, command.run.flags, command.run.output) not in known:
                    commands.append(replace(command, branch=number))
        commands.sort(key=lambda command: (command.run.line, command.ordinal))
        return warnings

    def _with_addresses(self, commands: list[CheckCommand], script: Script, path: str) -> list[CheckCommand]:
        def outputs_afresh() -> list[str]:
            # Forks of one process have the same addresses, and the embedded tools are never anything else.
            transcript = execute(self.test, script, self._toolbox, Mode(capture=True, cold=True))
            outputs = []
            for command in check_commands(transcript, path):
                tool = command.run.tool
                if not tool or self.test.suite.toolchain.replacement(tool[0]) != EMBEDDED:
                    outputs.append(command.run.output)
            return outputs

        runs = with_addresses([command.run for command in commands], outputs_afresh)
        return [replace(command, run=run) for command, run in zip(commands, runs, strict=True)]

    def _local_paths(self, script: Script, path: str, commands: Sequence[CheckCommand]) -> list[str]:
        files = [path, self.test.path, script.temp_path]
        files += [command.run.tool[0] for command in commands if command.run.tool]
        folders = set(filter(os.path.isabs, [script.cwd, *map(os.path.dirname, files)]))
        folders |= set(map(os.path.realpath, folders))
        if os.sep != "/":
            # As `%/s` spells them, and as a tool does within a string.
            folders |= {folder.replace(os.sep, other) for folder in folders for other in ("/", os.sep * 2)}
        # A path that the test itself spells out is data.
        local = [folder for folder in folders if os.fsencode(folder) not in self.saved.content]
        return sorted(local, key=len, reverse=True)

    def _tools_ignore_change(self, before: RunResult, lines: Sequence[str]) -> bool:
        """True if the RUN lines stay, and call only tools that skip comments and have quoted no place in the test."""
        if [line for line in lines if "RUN:" in line] != [line for line in before.lines if "RUN:" in line]:
            return False
        programs = set()
        for line in before.script.lines:
            span = slice(line.line - 1, line.last_line)
            if lines[span] != before.lines[span]:
                return False
            programs |= {host.program_name(command.words[0]) for command in line.commands if command.words}
        tools = {re.sub(r"-\d+\Z", "", program) for program in programs if not is_checker(program)}
        place = re.compile(rf"(?:<stdin>|{re.escape(os.path.basename(self.test.path))}):\d")
        for command in before.commands:
            kind = kind_of(command.run)
            if command.call.negated or not tools.issubset(kind.tools_that_ignore_comments):
                return False
            if kind.comment_leader(self.saved.path, lines) not in kind.ignored_leaders:
                return False
            if place.search(command.run.output):
                return False
        return bool(before.commands)

    def _problem(self, failure: LineRecord, path: str, subject: str = "this RUN line") -> Problem:
        failed = [command for command in failure.commands if command.status]
        cause = failure.error or (_ending(failed[0].words[0], failed[0].status or 0) if failed else "it failed")
        log = decode(b"".join(command.stderr or command.stdout for command in failed))
        if not log:
            # With `2>&1`, a tool's complaint went to FileCheck.
            log = decode(b"".join(call.input for call in failure.checks))
        if log.count("\n") > _COMPLAINT_LINES:
            log = from_first_error(log)
        details = [*log.replace(path, self.saved.path).splitlines()[:_COMPLAINT_LINES], encoding_hint(self.test.path)]
        message = "\n    ".join([f"{subject} fails: {cause}", *filter(None, details)])
        return Problem(message, self.saved.path, failure.line.line or None)


def _ending(program: str, status: int) -> str:
    if status < 0:
        return f"`{host.program_name(program)}` was ended by signal {-status}"
    return f"`{host.program_name(program)}` gave exit status {status}"


@dataclass(frozen=True)
class GeneratorTools:
    """What a check generator may ask of the runner, about one text of the test."""

    runner: TestRunner
    result: RunResult

    @property
    def memory(self) -> dict[Hashable, Any]:
        return self.runner.memory

    def ask(self, run: Run, argv: Sequence[str]) -> str:
        return self.runner.ask(self.result.lines, run, argv)

    def rerun(self, run: Run, lines: Sequence[str]) -> ToolReply:
        command = next(command for command in self.result.commands if command.run is run)
        return self.runner.rerun(command, lines)
