"""Gives each module of a test that `split-file` cuts up a task of its own, so that its checks are written in it."""

from collections.abc import Sequence
from dataclasses import replace

from litcheck_update.generators.task import Run, Task
from litcheck_update.testfile.parts import parts_of


def module_tasks(task: Task) -> list[tuple[range, Task]]:
    """With the lines of each, in order. None where one module is all there is, or a run has no module to itself."""
    if not any(run.input_parts or run.check_part for run in task.runs):
        return []
    parts = parts_of(task.source.lines)
    modules = []
    for name, lines in parts.items():
        if task.kind.defined_in(task.source.lines[lines.start : lines.stop]):
            modules.append(name)
    readers: dict[str, list[Run]] = {}
    for run in task.runs:
        read = [run.check_part] if run.check_part else [name for name in modules if name in run.input_parts]
        if len(read) != 1 or read[0] not in parts:
            return []
        readers.setdefault(read[0], []).append(run)
    if len(modules) < 2 and not any(run.check_part for run in task.runs):
        return []
    return [(lines, _narrowed(task, lines, readers[name])) for name, lines in parts.items() if name in readers]


def _narrowed(task: Task, lines: range, runs: Sequence[Run]) -> Task:
    source, cut = task.source, slice(lines.start, lines.stop)
    options = source.options_at[lines.start - 1]
    module = replace(source, lines=source.lines[cut], numbers=source.numbers[cut], options=options, heading=())
    cousins = [run for run in task.runs if run not in runs and not run.check_part]
    return replace(task, source=module, runs=runs, others=(), cousins=cousins)
