"""What the rules are given: a test before and after an edit, and what the user allowed that edit to do."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from litcheck_harness.reading.checks import CheckLine, CheckReader
from litcheck_update.kinds.kind import Kind
from litcheck_update.kinds.registry import kind_of
from litcheck_update.running.commands import CheckCommand
from litcheck_update.running.result import CommandKey, RunResult
from litcheck_update.testfile.trailer import listed_prefix

ChecksByLine = dict[int, tuple[CheckLine, str | None]]
"""From a line, counted from 0, to its check and the function that it is about."""


@dataclass(frozen=True)
class Permissions:
    """By default an edit may only replace generated checks, and add prefixes to RUN lines."""

    force: bool = False
    """Hand-written checks may go. Each is then listed."""
    is_mend: bool = False
    """The checks that it edits are mends, which the user is shown. `expected-` comments may change too."""
    is_by_script: bool = False
    """A project's own script wrote the old checks and the new. It is taken to write only what the new ones are like."""
    new_flags: bool = False
    """The user gave flags for the NOTE line, under which the generator may check less."""
    rearranges: bool = False
    """The test's flags ask for its code to be sorted, thinned out or added to."""
    adds_run_lines: bool = False
    removes_run_lines: bool = False
    removed_prefixes: Collection[str] = ()
    """Those that only the removed RUN lines read."""
    only_functions: Collection[str] | None = None
    """Set if the edit is only about these. A check of another function that failed before may go on failing."""


class Violation(NamedTuple):
    message: str
    check: str | None = None
    """The line of the test that it is about."""
    old_line: int | None = None
    """Where that is, from 0, in the old text or else in the new."""
    new_line: int | None = None
    command: CheckCommand | None = None
    is_allowed: bool = False
    """Then the user is only told of it."""


@dataclass(frozen=True)
class Proposal:
    path: str
    kind: Kind
    before: RunResult
    after: RunResult
    permissions: Permissions
    only: Collection[CommandKey] | None = None
    """The commands to judge, while other commands' checks are yet to be generated. None for all."""

    def commands(self) -> Iterator[tuple[CheckCommand | None, CheckCommand]]:
        """Each FileCheck command of the new text, after what it was in the old one."""
        for key, command in self.after.by_key.items():
            if self.only is None or key in self.only:
                yield self.before.by_key.get(key), command

    @cached_property
    def prefixes(self) -> set[str]:
        return {*self.before.prefixes, *self.after.prefixes, *self.permissions.removed_prefixes}

    @cached_property
    def leader(self) -> str:
        return self.kind.comment_leader(self.path, self.before.lines)

    def kind_for(self, command: CheckCommand) -> Kind:
        """A test may have checks of a second kind, as of assembly beside those of IR."""
        own = kind_of(command.run)
        if self.permissions.is_mend or not (own.must_be_asked_for or self.kind.recognises(command.run.output)):
            return own
        return self.kind

    def checks(self, kind: Kind) -> tuple[ChecksByLine, ChecksByLine]:
        """Those of the old text and of the new."""
        if kind.name not in self._checks:
            defined = kind.defined_in(self.after.lines)
            printed = set(defined)
            for output in {command.run.output for command in self.after.commands}:
                printed.update(extent.name for extent in kind.find_functions(output, defined))
            self._checks[kind.name] = self._read(kind, self.before, printed), self._read(kind, self.after, printed)
        return self._checks[kind.name]

    @cached_property
    def _checks(self) -> dict[str, tuple[ChecksByLine, ChecksByLine]]:
        return {}

    def _read(self, kind: Kind, result: RunResult, printed: Collection[str]) -> ChecksByLine:
        checks = {}
        reader = CheckReader(self.prefixes, self.leader)
        for at, check, function in kind.checks_by_function(result.lines, reader, printed):
            if not listed_prefix(result.lines[at]):
                checks[at] = check, function
        return checks
