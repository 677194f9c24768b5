"""The patch for one FileCheck command of a test that has just failed. It is only shown, so it is not validated."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

from litcheck_harness.execution.transcript import Transcript
from litcheck_harness.problem import Problem
from litcheck_harness.reading.note import find_note
from litcheck_harness.reports.explanation import FailedCheck
from litcheck_harness.suite.script import NotRunnable, read_script
from litcheck_harness.suite.settings import Settings
from litcheck_harness.suite.test import SuiteTest
from litcheck_harness.tools.toolbox import Toolbox
from litcheck_update.generators.preset import Preset
from litcheck_update.generators.task import CannotGenerate, Run, Task
from litcheck_update.kinds.kind import Kind
from litcheck_update.kinds.registry import kind_named_in, kind_of
from litcheck_update.patch import CommandPrefixes, Patch
from litcheck_update.running.commands import check_commands
from litcheck_update.running.matching import CheckMatcher
from litcheck_update.running.result import RunResult
from litcheck_update.running.runner import GeneratorTools, TestRunner
from litcheck_update.testfile.flags import BadFlags
from litcheck_update.testfile.options import UpdateOptions
from litcheck_update.testfile.saved import SavedTest, decode, encode, read_test


class Preview(NamedTuple):
    patch: Patch
    kind: Kind
    options: UpdateOptions
    printed: Sequence[str]
    """The functions of the output, in its order."""


class Previewer:
    """For one run of one test."""

    def __init__(self, test: SuiteTest, transcript: Transcript, toolbox: Toolbox) -> None:
        self._test = test
        self._transcript = transcript
        self._toolbox = toolbox

    @cached_property
    def _ran(self) -> tuple[TestRunner, RunResult] | None:
        """The commands share the runner, which remembers what a generator has asked of the tools."""
        saved, script = read_test(self._test.path), read_script(self._test)
        if isinstance(saved, Problem) or isinstance(script, NotRunnable):
            return None
        commands = list(check_commands(self._transcript, self._test.path))
        result = RunResult(saved.lines, commands, script, self._transcript, (), (), CheckMatcher())
        return TestRunner(self._test, saved, self._toolbox), result

    def preview(self, failed: FailedCheck) -> Preview | None:
        if self._ran is None:
            return None
        runner, result = self._ran
        for command in result.commands:
            if command.call is failed.call and not command.run.check_part:
                run = replace(command.run, output=decode(failed.output).replace("\r\n", "\n"))
                tools = GeneratorTools(runner, replace(result, commands=[replace(command, run=run)]))
                saved = SavedTest(runner.saved.path, failed.text)
                kind = _kind_for(run, saved, self._test.suite.settings)
                return _preview(saved, kind, run, tools) if kind else None
        return None


def _preview(saved: SavedTest, kind: Kind, run: Run, tools: GeneratorTools) -> Preview | None:
    """The command is taken alone, so that no other RUN line can dispute its prefixes."""
    try:
        source = kind.read(saved.path, saved.lines, {})
        candidate = kind.generate(Task(kind, source, [run], [], (), tools), Preset.SAFE)
    except (BadFlags, CannotGenerate):
        return None
    printed = list(candidate.generator.printed_by[run])
    prefixes = CommandPrefixes((), run.prefixes, run.prefixes)
    patch = Patch(saved, encode("\n".join(candidate.lines)), kind, [prefixes], frozenset(printed))
    return Preview(patch, kind, source.options, printed)


def _kind_for(run: Run, saved: SavedTest, settings: Settings) -> Kind | None:
    """Some RUN lines of a test may print another language than its NOTE line stands for."""
    noted = kind_named_in(find_note(saved.lines), settings)
    if noted is None:
        return None
    printed = kind_of(run)
    return noted if noted.recognises(run.output) or printed.must_be_asked_for else printed
