"""A text of a test, together with what its tools print for that text."""

import os
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import zip_longest

from litcheck_harness.execution.transcript import Transcript
from litcheck_harness.shell.checkers import PREFIX_FLAG
from litcheck_harness.suite.script import Script
from litcheck_update.generators.text import HEXADECIMAL
from litcheck_update.running.commands import CheckCommand
from litcheck_update.running.matching import CheckFailure, CheckMatcher, CheckTrace

CommandKey = tuple[str, int, int]
"""Names a FileCheck command in every text of a test: its RUN line without prefixes, its ordinal, and a count."""


def without_prefixes(command: str) -> str:
    return " ".join(PREFIX_FLAG.sub("", command).split())


@dataclass(frozen=True)
class RunResult:
    lines: Sequence[str]
    commands: Sequence[CheckCommand]
    script: Script
    transcript: Transcript
    local_paths: Sequence[str]
    """Folders of this machine, which no check may name."""
    warnings: Sequence[str]
    matcher: CheckMatcher = field(repr=False)

    @property
    def prefixes(self) -> set[str]:
        return {prefix for command in self.commands for prefix in command.run.prefixes}

    @cached_property
    def by_key(self) -> dict[CommandKey, CheckCommand]:
        commands = {}
        seen: Counter[tuple[str, int]] = Counter()
        for command in self.commands:
            name = without_prefixes(command.run_line.written), command.ordinal
            commands[*name, seen[name]] = command
            seen[name] += 1
        return commands

    def keys_of(self, commands: Iterable[CheckCommand]) -> frozenset[CommandKey]:
        wanted = set(commands)
        return frozenset(key for key, command in self.by_key.items() if command in wanted)

    def failures(self, command: CheckCommand) -> list[CheckFailure]:
        return self.matcher.failures(self.lines, command)

    def trace(self, command: CheckCommand) -> CheckTrace:
        return self.matcher.trace(self.lines, command)

    @property
    def passes(self) -> bool:
        return not any(map(self.failures, self.commands))


def changed_outputs(old: RunResult, new: RunResult) -> Iterator[tuple[CheckCommand, str]]:
    """The commands of `new` that are given something else, each with the first line that differs."""
    for key, command in new.by_key.items():
        earlier = old.by_key.get(key, command)
        if earlier.run.output != command.run.output:
            for was, now in zip_longest(_checkable_lines(earlier), _checkable_lines(command)):
                if was != now:
                    yield command, was or now or ""
                    break


def _checkable_lines(command: CheckCommand) -> list[str]:
    """Without the test's folder and addresses, which no check spells out."""
    run = command.run
    output = run.output.replace(os.path.dirname(run.test_path), "")
    return HEXADECIMAL.sub(lambda number: "" if number[0] in run.addresses else number[0], output).splitlines()
