"""Runs a test's RUN lines, and keeps what each FileCheck of the test's own checks is given."""

import os
import shlex
import tempfile
import weakref
from collections.abc import Hashable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

from litcheck_harness.causes.messages import from_first_error
from litcheck_harness.execution.executor import Mode, execute
from litcheck_harness.execution.transcript import LineRecord, Transcript
from litcheck_harness.filecheck import Arguments, Refusal, parse_arguments
from litcheck_harness.filecheck.arguments import stated_arguments
from litcheck_harness.problem import Problem
from litcheck_harness.reading.resources import checks_resources
from litcheck_harness.shell.checkers import input_file, option_values
from litcheck_harness.shell.records import CheckCall, CommandRecord, unknown_target_warnings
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
from litcheck_harness.tools.toolbox import Toolbox
from litcheck_harness.tools.toolchain import EMBEDDED
from litcheck_update.generators.task import CannotGenerate, Reply, Run
from litcheck_update.recordings.addresses import with_addresses
from litcheck_update.recordings.branches import other_branches, written_ordinal
from litcheck_update.recordings.modules import parts_named
from litcheck_update.recordings.stand_in import stand_in
from litcheck_update.testfile.saved import SavedTest, decode, encode

_COMPLAINT_LINES = 20


@dataclass(frozen=True, eq=False)
class Checked:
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
    def target_warnings(self) -> list[str]:
        logs = [self.call.input, *(command.stderr for command in (*self.call.producers, self.producer) if command)]
        return list(dict.fromkeys(warning for log in logs for warning in unknown_target_warnings(log)))

    @property
    def unknown_processor(self) -> str | None:
        named = [f"'{name}' is not a recognized processor" for name in option_values(self.run.commands, "mcpu")]
        return next((warning for warning in self.target_warnings if warning.startswith(tuple(named))), None)


@dataclass(frozen=True)
class Observation:
    checked: Sequence[Checked]
    script: Script
    local_paths: Sequence[str]
    warnings: Sequence[str]

    @property
    def prefixes(self) -> set[str]:
        return {prefix for checked in self.checked for prefix in checked.run.prefixes}


class Bench:
    """Runs one test, as it is saved or as it would be with other text. To be used in a worker."""

    def __init__(self, test: SuiteTest, saved: SavedTest, toolbox: Toolbox, ran: Transcript | None = None) -> None:
        """`ran` is a run of the saved test, which may spare the first of its own."""
        self.test, self.saved, self._toolbox = test, saved, toolbox
        self._ran = ran if ran and ran.only_checks_failed else None
        self.memory: dict[Hashable, Any] = {}

    def observe(self, content: bytes, *, judged: bool = False) -> Observation | Problem:
        """With `judged`, each FileCheck really runs, and one that fails is a Problem."""
        with self._on_disk(content) as path:
            is_saved = path == self.test.path
            script = read_script(self.test, whatever_features=True) if is_saved else read_stand_in(self.test, path)
            seen = self.observe_script(script, path, judged)
            return seen if judged or isinstance(seen, Problem) else self._with_addresses(seen, path)

    def _with_addresses(self, seen: Observation, path: str) -> Observation:
        def outputs_afresh() -> list[str]:
            # Forks of one process have the same addresses, and the embedded tools are never anything else.
            transcript = execute(self.test, seen.script, self._toolbox, Mode(capture=True, cold=True))
            runs, toolchain = (checked.run for checked in _checked(transcript, path)), self.test.suite.toolchain
            return [run.output for run in runs if not run.tool or toolchain.replacement(run.tool[0]) != EMBEDDED]

        runs = with_addresses([checked.run for checked in seen.checked], outputs_afresh)
        return replace(seen, checked=[replace(old, run=run) for old, run in zip(seen.checked, runs, strict=True)])

    def ask(self, lines: Sequence[str], run: Run, argv: Sequence[str]) -> str:
        """The output of a variant of a run's command, on a test with these lines. Raises CannotGenerate."""
        with self._on_disk(self.saved.content if lines == self.saved.lines else self.saved.render(lines)) as path:
            text = shlex.join(word.replace(run.test_path, path) for word in argv)
            record = self._run_alone(run, text)
            if record.failed:
                raise CannotGenerate(self._problem(record, path).message)
            return decode(b"".join(command.stdout for command in record.commands))

    def rerun(self, checked: Checked, lines: Sequence[str]) -> Reply:
        """Only the tools read these lines, so the file that holds them is no test, and lies apart."""
        run = checked.run
        with tempfile.TemporaryDirectory(dir=self.test.lit.config.environment.get("TMPDIR")) as folder:
            path = Path(folder, os.path.basename(run.test_path))
            path.write_bytes(encode("".join(f"{line}\n" for line in lines)))
            record = self._run_alone(run, checked.run_line.text.replace(run.test_path, str(path)))
        argv = tuple(word.replace(run.test_path, str(path)) for word in run.checker)
        call = next((call for call in record.checks if call.argv == argv), None)
        if call is None or record.error:
            raise CannotGenerate(record.error or f"RUN at line {run.line} cannot be run on a part of the test")
        log = b"".join(command.stderr for command in call.producers)
        return Reply(decode(call.input).replace("\r\n", "\n"), decode(log), str(path))

    def _run_alone(self, run: Run, text: str) -> LineRecord:
        script = script_of(self.test, ":")
        if isinstance(script, NotRunnable):
            raise CannotGenerate(script.reason)
        line = RunLine(run.line, run.line, text, text, parse(text) or ())
        return execute(self.test, replace(script, lines=(line,)), self._toolbox, Mode(capture=True)).lines[0]

    @contextmanager
    def _on_disk(self, content: bytes) -> Iterator[str]:
        if content == self.saved.content:
            yield self.test.path
            return
        with stand_in(self.test.path, content, self.test.lit.config.environment.get("TMPDIR")) as path:
            # While it is open, no later copy gets its inode, so output that depends on that cannot seem steady.
            weakref.finalize(self, os.close, os.open(path, os.O_RDONLY))
            yield path

    def observe_script(self, script: Script | NotRunnable, path: str, judged: bool = False) -> Observation | Problem:
        if isinstance(script, NotRunnable):
            return Problem(script.reason.removeprefix(f"{self.test.path}: "), self.saved.path)
        transcript, self._ran = self._ran, None
        if not transcript or judged or path != self.test.path or len(transcript.lines) < len(script.lines):
            transcript = execute(self.test, script, self._toolbox, Mode(capture=not judged))
            if failure := transcript.first_failure:
                return self._problem(failure, path)
        checked = list(_checked(transcript, path))
        warnings = []
        # What `%if` switches off here still has checks, which other machines will match.
        for number, line in enumerate(other_branches(self.test, script, path), 1):
            branch = execute(self.test, replace(script, lines=(line,)), self._toolbox, Mode(capture=True))
            if branch.first_failure:
                warnings.append(f"a branch of RUN at line {line.line} cannot run here; its checks were not verified")
                continue
            known = {(c.run.line, c.run.flags, c.run.output) for c in checked}
            found = (c for c in _checked(branch, path) if (c.run.line, c.run.flags, c.run.output) not in known)
            checked += [replace(entry, branch=number) for entry in found]
        warnings += [f"RUN at line {c.run.line}: {warning}" for c in checked for warning in c.target_warnings]
        checked.sort(key=lambda entry: (entry.run.line, entry.ordinal))
        return Observation(checked, script, self._local_paths(script, path, checked), warnings)

    def _problem(self, failure: LineRecord, path: str) -> Problem:
        failed = [command for command in failure.commands if command.status]
        # With `2>&1`, a tool's complaint went to FileCheck.
        logs = [command.stderr or command.stdout for command in failed]
        log = decode(b"".join(logs) or b"".join(call.input for call in failure.checks))
        cause = failure.error or (
            f"`{os.path.basename(failed[0].words[0])}` {_ending(failed[0].status or 0)}" if failed else "it failed"
        )
        log = (log if log.count("\n") <= _COMPLAINT_LINES else from_first_error(log)).replace(path, self.saved.path)
        details = [*log.splitlines()[:_COMPLAINT_LINES], encoding_hint(self.test.path)]
        message = "".join([f"this RUN line fails: {cause}", *(f"\n    {line}" for line in details if line)])
        return Problem(message, self.saved.path, failure.line.line or None)

    def _local_paths(self, script: Script, path: str, checked: Sequence[Checked]) -> list[str]:
        tools = (entry.run.tool[0] for entry in checked if entry.run.tool)
        folders = {script.cwd, *map(os.path.dirname, (path, self.test.path, script.temp_path, *tools))}
        folders |= {os.path.realpath(folder) for folder in folders if os.path.isabs(folder)}
        # A path that the test itself spells out is data.
        local = (
            folder for folder in folders if os.path.isabs(folder) and os.fsencode(folder) not in self.saved.content
        )
        return sorted(local, key=len, reverse=True)


@dataclass(frozen=True)
class BenchTools:
    """What a generator may ask of the bench, about one text of the test."""

    bench: Bench
    lines: Sequence[str]
    seen: Observation

    @property
    def memory(self) -> dict[Hashable, Any]:
        return self.bench.memory

    def ask(self, run: Run, argv: Sequence[str]) -> str:
        return self.bench.ask(self.lines, run, argv)

    def rerun(self, run: Run, lines: Sequence[str]) -> Reply:
        return self.bench.rerun(next(checked for checked in self.seen.checked if checked.run is run), lines)


def _ending(status: int) -> str:
    return f"was ended by signal {-status}" if status < 0 else f"gave exit status {status}"


def _checked(transcript: Transcript, path: str) -> Iterator[Checked]:
    earlier: list[CommandRecord] = []
    for record in transcript.lines:
        earlier += record.commands
        for ordinal, call in enumerate(record.checks):
            arguments = parse_arguments(call.argv, call.env)
            named = [arguments.check_file] if isinstance(arguments, Arguments) else call.argv[1:]
            parts_in = partial(parts_named, cwd=call.cwd, test_path=path, earlier=earlier)
            reads_test = os.path.realpath(path) in (os.path.realpath(os.path.join(call.cwd, name)) for name in named)
            part = None if reads_test else min(parts_in(named), default=None)
            if not reads_test and not part:
                continue
            flags = (arguments if isinstance(arguments, Arguments) else stated_arguments(call.argv)).options
            producer = _producer(call, record.line, earlier)
            words = tuple(word for command in (*call.producers, producer) if command for word in command.argv)
            output = decode(call.input).replace("\r\n", "\n")
            tool = producer.argv if producer else ()
            piped_from = tuple(os.path.basename(command.words[0]) for command in call.producers)
            pipeline = tuple(command.argv for command in call.producers)
            run = Run(record.line.line, flags, output, tool, call.argv, words, piped_from, call.negated, path, pipeline)
            redirected = (r.target for command in record.line.commands for r in command.redirects)
            run = replace(run, input_parts=parts_in([*words, *redirected]), check_part=part)
            yield Checked(
                run, call, record.line, written_ordinal(record.line, run.prefixes, ordinal), arguments, producer
            )


def _producer(call: CheckCall, line: RunLine, earlier: Sequence[CommandRecord]) -> CommandRecord | None:
    """The command before FileCheck, or the one that wrote the file that it reads."""
    last = call.producers[-1] if call.producers else None
    if last and last.argv[:1] != ("cat",):
        return last
    redirected = (r.target for command in line.commands for r in command.redirects if r.operator == ("<",))
    names = {
        os.path.basename(name) for name in (input_file(call.argv), *redirected, *(last.argv if last else ())) if name
    }
    for command in reversed(earlier):
        if names & set(map(os.path.basename, (*command.output_files, *option_values(command.argv, "o")))):
            return command
    return last
