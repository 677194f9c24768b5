"""The checks before the first function and after the last: which prefix gets which global lines."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence

from litcheck_update.generators.generator import CheckGenerator
from litcheck_update.generators.prefixes import exact_cover
from litcheck_update.generators.task import Run
from litcheck_update.kinds.ir import global_lines
from litcheck_update.kinds.ir.flags import checked_globals
from litcheck_update.kinds.ir.global_lines import GlobalChecks, GlobalLine
from litcheck_update.kinds.ir.values import NAMED_GLOBAL
from litcheck_update.kinds.ir.variables import GlobalVariables
from litcheck_update.kinds.llvm.names import ATTRIBUTES, GLOBALS, METADATA
from litcheck_update.testfile.options import UpdateOptions

LEADING = (GLOBALS,)
TRAILING = (ATTRIBUTES, METADATA)

_NODE = re.compile(r"^!\d+ = (?:distinct )?!.*", re.MULTILINE)
_SHAPES = {
    GLOBALS: re.compile(r'^@(?:"[^"\n]*"|\S+) = .+', re.MULTILINE),
    ATTRIBUTES: re.compile(r"^attributes #\d+ = \{.*\}$", re.MULTILINE),
    METADATA: _NODE,
}
_UPSTREAM_SHAPES = {
    GLOBALS: (re.compile(r"^@\d+ = .+", re.MULTILINE), re.compile(rf"^@{NAMED_GLOBAL} = .+", re.MULTILINE)),
    ATTRIBUTES: (re.compile(r"^attributes #\d+ = \{[^}\n]*\}$", re.MULTILINE),),
    METADATA: (_NODE,),
}

_Queue = list[tuple[int, str, str]]
"""Checks that wait to be written: the offset of each in the output, its section and its pattern."""


class Sections:
    def __init__(
        self, generator: CheckGenerator, checks: GlobalChecks, variables: Callable[[Run, str], GlobalVariables]
    ) -> None:
        self._generator = generator
        self._runs = generator.task.runs
        self._checks = checks
        self._variables = variables
        self._rule = f"{generator.leader}."
        self.due: defaultdict[Run, list[str]] = defaultdict(list)
        self.written: set[tuple[str, str]] = set()
        """Pairs of a prefix and a section."""

    def lines(self, sections: Sequence[str], options: UpdateOptions) -> list[str]:
        if checked_globals(options) == "none":
            return []
        if self._generator.quirks.matches_globals_by_offset:
            lines = list(self._as_upstream(sections, options))
        else:
            lines = [line for section in sections for line in self._checks_of(section, options)]
        return [*lines, self._rule] if lines else []

    def note_unplaced(self, section: str, options: UpdateOptions) -> None:
        for run in self._runs:
            if global_lines.select(global_lines.find(_SHAPES[section], run.output), options, ()):
                self.due[run].append(section)

    def _checks_of(self, section: str, options: UpdateOptions) -> Iterator[str]:
        generator = self._generator
        texts = {}
        for run in self._runs:
            known = generator.definitions.of_run(run).values()
            if chosen := global_lines.select(global_lines.find(_SHAPES[section], run.output), options, known):
                texts[run] = [line.text for line in chosen]
                self.due[run].append(section)
        for prefix, run, lines in exact_cover(texts, generator.sharing, lambda *_: None):
            variables = self._variables(run, prefix)
            self.written.add((prefix, section))
            yield self._rule
            for line in lines:
                yield f"{generator.leader} {prefix}: {self._checks.pattern(line, options, variables)}"

    def _as_upstream(self, sections: Sequence[str], options: UpdateOptions) -> Iterator[str]:
        queues: dict[str, _Queue] = {}
        for section in sections:
            for shape in _UPSTREAM_SHAPES[section]:
                yield from self._enqueue(section, shape, options, queues)
        for run in self._runs:
            if first := next((prefix for prefix in run.prefixes if prefix in queues), None):
                yield from self._flush(first, queues[first])

    def _enqueue(
        self, section: str, shape: re.Pattern[str], options: UpdateOptions, queues: dict[str, _Queue]
    ) -> Iterator[str]:
        """Each run takes its first prefix that holds any lines. Metadata pushes out what that has queued."""
        held = _held(self._runs, shape)
        supplied: set[str] = set()
        for run in self._runs:
            for prefix in run.prefixes:
                if prefix not in supplied:
                    variables = self._variables(run, prefix)
                    chosen = global_lines.select(held[prefix] or (), options, variables.scope.values())
                    if not chosen:
                        continue
                    supplied.add(prefix)
                    queue = queues.setdefault(prefix, [])
                    if section == METADATA:
                        yield from self._flush(prefix, queue)
                    for offset, text in chosen:
                        queue.append((offset, section, self._checks.pattern(text, options, variables)))
                self.due[run].append(section)
                break

    def _flush(self, prefix: str, queue: _Queue) -> Iterator[str]:
        if queue:
            yield self._rule
        for _, section, pattern in sorted(queue):
            self.written.add((prefix, section))
            yield f"{self._generator.leader} {prefix}: {pattern}"
        queue.clear()


def _held(runs: Sequence[Run], shape: re.Pattern[str]) -> dict[str, list[GlobalLine] | None]:
    """What each prefix holds, or None for a conflict. A run's last prefix is overwritten instead."""
    held: dict[str, list[GlobalLine] | None] = {}
    for run in runs:
        lines = global_lines.find(shape, run.output)
        for prefix in run.prefixes:
            if held.setdefault(prefix, lines) != lines:
                held[prefix] = lines if prefix == run.prefixes[-1] else None
    return held
