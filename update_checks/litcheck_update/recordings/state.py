"""A test's text together with what its tools print for that text."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from litcheck_harness.problem import Problem
from litcheck_update.recordings.bench import Bench, Checked, Observation

Place = tuple[int, int, int]
"""A FileCheck command, however the text moves: its RUN line's position, its own in that line, and its branch."""


@dataclass(frozen=True)
class State:
    lines: Sequence[str]
    seen: Observation

    def place(self, checked: Checked) -> Place:
        return [line.line for line in self.seen.script.lines].index(checked.run.line), checked.ordinal, checked.branch

    @cached_property
    def commands(self) -> dict[Place, Checked]:
        return {self.place(checked): checked for checked in self.seen.checked}


def observe(bench: Bench, lines: Sequence[str]) -> State | Problem:
    seen = bench.observe(bench.saved.render(lines))
    if isinstance(seen, Problem):
        # The user has never seen this text, so a line of it would mislead.
        return replace(seen, line=None, message=f"with the new checks, {seen.message}")
    return State(lines, seen)
