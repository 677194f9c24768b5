"""The checks before the first function and after the last: which prefix gets which global lines."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from litcheck_update.drafting.coverage import ATTRIBUTES, GLOBALS, METADATA
from litcheck_update.drafting.definitions import Definitions
from litcheck_update.drafting.prefixes import exact_cover, runs_by_prefix
from litcheck_update.drafting.task import Run, Task
from litcheck_update.kinds.ir import global_lines
from litcheck_update.kinds.ir.global_lines import GlobalChecks, GlobalLine
from litcheck_update.kinds.ir.variables import GlobalVariables
from litcheck_update.testfile.options import Options

_RULE = ";."


class Part(NamedTuple):
    subject: str
    upstream_shapes: Sequence[re.Pattern[str]]
    shape: re.Pattern[str]


LEADING = (Part(GLOBALS, (global_lines.NUMBERED, global_lines.NAMED), global_lines.ANY_GLOBAL),)
TRAILING = (
    Part(ATTRIBUTES, (global_lines.ATTRIBUTE_GROUP,), global_lines.ANY_ATTRIBUTE_GROUP),
    Part(METADATA, (global_lines.NODE,), global_lines.NODE),
)


class Sections:
    def __init__(
        self,
        task: Task,
        checks: GlobalChecks,
        definitions: Definitions,
        variables: Callable[[Run, str], GlobalVariables],
    ) -> None:
        self._task, self._checks, self._definitions, self._variables = task, checks, definitions, variables
        self.due: defaultdict[Run, list[str]] = defaultdict(list)
        self.written: list[tuple[str, str]] = []
        """Pairs of a prefix and a subject."""

    def lines(self, parts: Sequence[Part], options: Options) -> list[str]:
        if options.checked_globals == "none":
            return []
        lines = list(self._exactly(parts, options) if self._task.repairs else self._as_upstream(parts, options))
        return [*lines, _RULE] if lines else []

    def note_unplaced(self, part: Part, options: Options) -> None:
        for run in self._task.runs:
            if global_lines.select(global_lines.find(part.shape, run.output), options, ()):
                self.due[run].append(part.subject)

    def conflicts(self) -> list[str]:
        """The prefixes that LLVM's script warns of, whatever the options."""
        shapes = [shape for part in (*LEADING, *TRAILING) for shape in part.upstream_shapes]
        return [prefix for shape in shapes for prefix in self._held(shape)[1]]

    def _exactly(self, parts: Sequence[Part], options: Options) -> Iterator[str]:
        for part in parts:
            texts = {}
            for run in self._task.runs:
                known = self._definitions.of_run(run).values()
                if chosen := global_lines.select(global_lines.find(part.shape, run.output), options, known):
                    texts[run] = [line.text for line in chosen]
                    self.due[run].append(part.subject)
            for prefix, run, lines in exact_cover(texts, runs_by_prefix(self._task.runs), lambda *_: None):
                variables = self._variables(run, prefix)
                self.written.append((prefix, part.subject))
                yield _RULE
                yield from (f"; {prefix}: {self._checks.pattern(line, options, variables)}" for line in lines)

    def _as_upstream(self, parts: Sequence[Part], options: Options) -> Iterator[str]:
        queues: dict[str, list[tuple[int, str, str]]] = {}
        for subject, shape in ((part.subject, shape) for part in parts for shape in part.upstream_shapes):
            held = self._held(shape)[0]
            supplied: set[str] = set()
            for run in self._task.runs:
                for prefix in run.prefixes:
                    if prefix not in supplied:
                        variables = self._variables(run, prefix)
                        chosen = global_lines.select(held[prefix] or (), options, variables.scope.values())
                        if not chosen:
                            continue
                        supplied.add(prefix)
                        queue = queues.setdefault(prefix, [])
                        if subject == METADATA:
                            yield from self._flush(prefix, queue)
                        queue += [(at, subject, self._checks.pattern(text, options, variables)) for at, text in chosen]
                    self.due[run].append(subject)
                    break
        for run in self._task.runs:
            if first := next((prefix for prefix in run.prefixes if prefix in queues), None):
                yield from self._flush(first, queues[first])

    def _flush(self, prefix: str, queue: list[tuple[int, str, str]]) -> list[str]:
        self.written += {(prefix, subject) for _, subject, _ in queue}
        lines = [f"; {prefix}: {pattern}" for _, _, pattern in sorted(queue)]
        queue.clear()
        return [_RULE, *lines] if lines else []

    def _held(self, shape: re.Pattern[str]) -> tuple[dict[str, list[GlobalLine] | None], list[str]]:
        """What each prefix holds, and the prefixes whose lines a later run overwrote."""
        held: dict[str, list[GlobalLine] | None] = {}
        overwritten = []
        for run in self._task.runs:
            lines = global_lines.find(shape, run.output)
            for prefix in run.prefixes:
                if held.setdefault(prefix, lines) != lines:
                    held[prefix] = lines if prefix == run.prefixes[-1] else None
                    overwritten += [prefix] if prefix == run.prefixes[-1] else []
        return held, overwritten
