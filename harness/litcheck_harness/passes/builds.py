"""Runs commands of a test, changed for a purpose, with the old build or with the new."""

import shutil
import uuid
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from litcheck_harness.execution.against import OldTools
from litcheck_harness.execution.executor import Mode, execute
from litcheck_harness.execution.transcript import Transcript
from litcheck_harness.llvm.identity import EMBEDDED
from litcheck_harness.passes.compilers import program_position
from litcheck_harness.reading.language import Language
from litcheck_harness.shell.syntax import Command, Pipeline
from litcheck_harness.shell.unparse import line_text, pipeline_text
from litcheck_harness.suite.script import RunLine, Script
from litcheck_harness.suite.test import SuiteTest
from litcheck_harness.system.current import host
from litcheck_harness.tools.toolbox import Toolbox

Versions = dict[str, int | None]
"""The major version of each program that has been asked, so that it is asked once."""


@dataclass(frozen=True)
class BuildRunner:
    test: SuiteTest
    script: Script
    toolbox: Toolbox
    old: OldTools | None = None
    """None for the new build."""

    def run(self, lines: Iterable[RunLine]) -> Transcript:
        """In place of the test's own lines. Any FileCheck among them counts as passed."""
        return self._execute(replace(self.script, lines=tuple(lines)), Mode(capture=True))

    def passes(self) -> bool:
        """Whether the test does, with its checks."""
        return self._execute(self.script, Mode()).first_failure is None

    def _execute(self, script: Script, mode: Mode) -> Transcript:
        if self.old:
            return self.old.execute(self.test, script, self.toolbox, mode)
        return execute(self.test, script, self.toolbox, mode)

    def run_again(self, lines: Iterable[RunLine]) -> Transcript:
        """As `run`, but with warm tools however often it is called. It must not decide a verdict or a check."""
        return self._execute(replace(self.script, lines=tuple(lines)), Mode(capture=True, counts_as=uuid.uuid4().hex))

    def run_command(self, command: Command) -> Transcript:
        return self.run_again([with_pipelines(self.script.lines[0], [Pipeline(";", (command,))])])

    def locate(self, word: str) -> str:
        """The path of this build's program, or EMBEDDED."""
        name = host.program_name(word)
        if self.old and name in self.old.programs:
            return self.old.programs[name]
        return locate_program(self.test, word)

    def pasteable(self, commands: Sequence[Command]) -> str:
        return pasteable(commands, self.locate)


def locate_program(test: SuiteTest, word: str) -> str:
    """The path of the program that the test means by this word, or EMBEDDED."""
    replacement = test.suite.toolchain.replacement(word)
    return replacement or shutil.which(word, path=test.lit.config.environment.get("PATH")) or word


def pasteable(commands: Sequence[Command], locate: Callable[[str], str]) -> str:
    """A pipeline that runs the same programs in the user's own shell."""
    located = []
    for command in commands:
        at = program_position(command.words)
        program = [locate(command.words[at])]
        if program == [EMBEDDED]:
            program = ["litcheck", host.program_name(command.words[at])]
        words = (*command.words[:at], *program, *command.words[at + 1 :])
        located.append(Command(words, command.redirects))
    return pipeline_text(located, host.quote)


class BuildPair(NamedTuple):
    """One test with both builds, in a worker."""

    new: BuildRunner
    old: BuildRunner | None
    languages: Sequence[Language]
    versions: Versions


def with_pipelines(line: RunLine, pipelines: Sequence[Pipeline]) -> RunLine:
    return replace(line, text=line_text(pipelines), pipelines=tuple(pipelines))


def lines_before(script: Script, position: int, inputs: Iterable[int]) -> list[int]:
    """The earlier lines that one may need: those that make its `inputs`, and all that check nothing, such as `cd`."""
    needed = set(inputs)
    return [at for at in range(position) if at in needed or not script.lines[at].prefixes]
