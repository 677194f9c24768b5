"""The checks before the first function and after the last: which prefix gets which global lines."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from litcheck_update.generators.definitions import Definitions
from litcheck_update.generators.prefixes import exact_cover, runs_by_prefix
from litcheck_update.generators.task import Run, Task
from litcheck_update.kinds.ir import global_lines
from litcheck_update.kinds.ir.flags import checked_globals
from litcheck_update.kinds.ir.global_lines import GlobalChecks
from litcheck_update.kinds.ir.variables import GlobalVariables
from litcheck_update.kinds.llvm.names import ATTRIBUTES, GLOBALS, METADATA
from litcheck_update.testfile.options import Options


class Part(NamedTuple):
    subject: str
    shape: re.Pattern[str]


LEADING = (Part(GLOBALS, global_lines.ANY_GLOBAL),)
TRAILING = (
    Part(ATTRIBUTES, global_lines.ANY_ATTRIBUTE_GROUP),
    Part(METADATA, global_lines.NODE),
)


class Sections:
    def __init__(
        self,
        task: Task,
        leader: str,
        checks: GlobalChecks,
        definitions: Definitions,
        variables: Callable[[Run, str], GlobalVariables],
    ) -> None:
        self.task, self.checks, self._definitions, self.variables = task, checks, definitions, variables
        self.leader, self.rule = leader, f"{leader}."
        self.due: defaultdict[Run, list[str]] = defaultdict(list)
        self.written: list[tuple[str, str]] = []
        """Pairs of a prefix and a subject."""

    def lines(self, parts: Sequence[Part], options: Options) -> list[str]:
        if checked_globals(options) == "none":
            return []
        lines = list(self.checks_of(parts, options))
        return [*lines, self.rule] if lines else []

    def note_unplaced(self, part: Part, options: Options) -> None:
        for run in self.task.runs:
            if global_lines.select(global_lines.find(part.shape, run.output), options, ()):
                self.due[run].append(part.subject)

    def checks_of(self, parts: Sequence[Part], options: Options) -> Iterator[str]:
        for part in parts:
            texts = {}
            for run in self.task.runs:
                known = self._definitions.of_run(run).values()
                if chosen := global_lines.select(global_lines.find(part.shape, run.output), options, known):
                    texts[run] = [line.text for line in chosen]
                    self.due[run].append(part.subject)
            for prefix, run, lines in exact_cover(
                texts, runs_by_prefix([*self.task.runs, *self.task.cousins]), lambda *_: None
            ):
                variables = self.variables(run, prefix)
                self.written.append((prefix, part.subject))
                yield self.rule
                yield from (
                    f"{self.leader} {prefix}: {self.checks.pattern(line, options, variables)}" for line in lines
                )
