"""How update_test_checks.py chooses and spells the checks of globals, attribute groups and metadata."""

import re
from collections.abc import Iterator, Sequence

from litcheck_update.generators.style import Change
from litcheck_update.generators.task import Run, Task
from litcheck_update.kinds.ir import global_lines
from litcheck_update.kinds.ir.global_lines import GlobalChecks, GlobalLine
from litcheck_update.kinds.ir.sections import Part, Sections
from litcheck_update.kinds.ir.values import NAMED_GLOBAL
from litcheck_update.kinds.llvm.names import ATTRIBUTES, GLOBALS, METADATA
from litcheck_update.testfile.options import Options

_SHAPES = {
    GLOBALS: (re.compile(r"^@\d+ = .+", re.MULTILINE), re.compile(rf"^@{NAMED_GLOBAL} = .+", re.MULTILINE)),
    ATTRIBUTES: (re.compile(r"^attributes #\d+ = \{[^}\n]*\}$", re.MULTILINE),),
    METADATA: (global_lines.NODE,),
}
DOTS_STAY = Change("a name that starts with a dot keeps it where it stays literal", r"[%@]\.")
_CHECKSUM_STAYS = Change("the checksum of a file is checked", "!DIFile")


def with_dots_renamed(line: str, task: Task) -> str:
    """LLVM 21's script renames `%.x` even where it stays literal."""
    return line.replace("%.", "%dot") if "%." in line and not task.follows(DOTS_STAY) else line


def prepared_as_upstream(line: str, task: Task) -> str:
    """LLVM's script cuts at a `;` inside a string."""
    line = with_dots_renamed(line, task)
    return line.partition(";")[0].rstrip() if ";" in line else line


class UpstreamGlobalChecks(GlobalChecks):
    def prepared(self, line: str) -> str:
        return prepared_as_upstream(line, self.task)

    def directory(self) -> str:
        return '"[^"]*"' if self.task.follows(_CHECKSUM_STAYS) else super().directory()

    def of_any_producer(self, exact: str, general: str) -> str:
        return general


class UpstreamSections(Sections):
    def checks_of(self, parts: Sequence[Part], options: Options) -> Iterator[str]:
        queues: dict[str, list[tuple[int, str, str]]] = {}
        for subject, shape in ((part.subject, shape) for part in parts for shape in _SHAPES[part.subject]):
            held = _held(self.task.runs, shape)[0]
            supplied: set[str] = set()
            for run in self.task.runs:
                for prefix in run.prefixes:
                    if prefix not in supplied:
                        variables = self.variables(run, prefix)
                        chosen = global_lines.select(held[prefix] or (), options, variables.scope.values())
                        if not chosen:
                            continue
                        supplied.add(prefix)
                        queue = queues.setdefault(prefix, [])
                        if subject == METADATA:
                            yield from self._flush(prefix, queue)
                        queue += [(at, subject, self.checks.pattern(text, options, variables)) for at, text in chosen]
                    self.due[run].append(subject)
                    break
        for run in self.task.runs:
            if first := next((prefix for prefix in run.prefixes if prefix in queues), None):
                yield from self._flush(first, queues[first])

    def _flush(self, prefix: str, queue: list[tuple[int, str, str]]) -> list[str]:
        self.written += {(prefix, subject) for _, subject, _ in queue}
        lines = [f"{self.leader} {prefix}: {pattern}" for _, _, pattern in sorted(queue)]
        queue.clear()
        return [self.rule, *lines] if lines else []


def conflicts(runs: Sequence[Run]) -> list[str]:
    """The prefixes that LLVM's script warns of, whatever the options."""
    return [prefix for shapes in _SHAPES.values() for shape in shapes for prefix in _held(runs, shape)[1]]


def _held(runs: Sequence[Run], shape: re.Pattern[str]) -> tuple[dict[str, list[GlobalLine] | None], list[str]]:
    """What each prefix holds, and the prefixes whose lines a later run overwrote."""
    held: dict[str, list[GlobalLine] | None] = {}
    overwritten = []
    for run in runs:
        lines = global_lines.find(shape, run.output)
        for prefix in run.prefixes:
            if held.setdefault(prefix, lines) != lines:
                held[prefix] = lines if prefix == run.prefixes[-1] else None
                overwritten += [prefix] if prefix == run.prefixes[-1] else []
    return held, overwritten
