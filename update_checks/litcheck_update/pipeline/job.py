"""The values that the steps of an update hand on: what is asked, and how far the text has come."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace

from litcheck_harness.problem import Problem
from litcheck_harness.reading.note import find_note
from litcheck_harness.targets.declared import Declared
from litcheck_update.generators.task import Task
from litcheck_update.kinds.kind import Kind
from litcheck_update.kinds.registry import ALL_FLAGS
from litcheck_update.pipeline import roles
from litcheck_update.running.result import CommandKey, RunResult
from litcheck_update.running.runner import GeneratorTools, TestRunner
from litcheck_update.testfile.flags import BadFlags
from litcheck_update.testfile.options import Settings
from litcheck_update.testfile.source import TestSource
from litcheck_update.validate.proposal import Permissions, Proposal
from litcheck_update.validate.validator import first_problem


@dataclass(frozen=True)
class Revision:
    """A text that the test might get, with its output and with what the user is to be told of it."""

    result: RunResult
    notices: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()

    def then(self, result: RunResult, notices: Iterable[str] = (), warnings: Iterable[str] = ()) -> "Revision":
        return Revision(result, (*self.notices, *notices), (*self.warnings, *warnings))


@dataclass(frozen=True)
class UpdateJob:
    runner: TestRunner
    kind: Kind
    given: Settings
    permissions: Permissions = field(default_factory=Permissions)
    fill_gaps: bool = False
    secondary: frozenset[CommandKey] | None = None
    """Set if the job is only for these commands, whose output is of another kind than the NOTE line names."""
    first_kind: Kind | None = None
    """That of the NOTE line, in such a job."""

    @property
    def path(self) -> str:
        return self.runner.saved.path

    @property
    def declared(self) -> Declared:
        return self.runner.test.suite.settings.targets

    def task(self, result: RunResult) -> Task | Problem:
        """What the check generator is given for this text."""
        try:
            source = self.kind.read(self.path, result.lines, self.given)
        except BadFlags as error:
            return self.refusal(str(error), error.line)
        if self.secondary is None:
            commands = roles.commands_to_generate(self.kind, source.options, result.commands)
        else:
            note = find_note(result.lines)
            source = replace(source, heading=result.lines[: note.line if note else 0])
            commands = [command for key, command in result.by_key.items() if key in self.secondary]
        runs = [command.run for command in commands]
        others = [command.run for command in result.commands if command not in commands]
        tools = GeneratorTools(self.runner, result)
        return Task(self.kind, source, runs, others, result.local_paths, tools, self.fill_gaps)

    def was_generated(self, lines: Sequence[str]) -> bool:
        """Whether a NOTE line says that this text has checks of the generator's."""
        if self.secondary is not None:
            return find_note(self.runner.saved.lines) is not None
        note = find_note(lines)
        return note is not None and self.kind.wrote(note)

    def problem(
        self, before: RunResult, after: RunResult, only: Collection[CommandKey] | None = None
    ) -> Problem | None:
        """The validator's first objection to going from one text to the other."""
        proposal = Proposal(self.path, self.first_kind or self.kind, before, after, self.permissions, only)
        return first_problem(proposal, self.runner.saved)

    def unheeded_flags(self, lines: Sequence[str], source: TestSource) -> Iterator[str]:
        names = {flag.setting: flag.name for flag in reversed(ALL_FLAGS)}
        noted = self.kind.noted(find_note(lines))
        for setting, value in self.given.items():
            if all(flag.setting != setting for flag in self.kind.flags):
                yield f"{names[setting]} does not apply to {self.kind.name} checks"
            elif setting != "filters" and noted.get(setting, value) != value:
                yield f"the NOTE line overrules {names[setting]}; change it there"
        heeded = {flag.setting for flag in self.kind.flags if flag.works_further_down}
        for number, settings in source.later.items():
            for setting in sorted(settings.keys() - heeded):
                yield f"{names[setting]} at line {number} has no effect; it works only in the NOTE line"

    def refusal(self, message: str, line: int | None = None) -> Problem:
        return Problem(message, self.path, line)
