"""One writer's attempt at a test's new text, and what it leaves unchecked."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property

from litcheck_update.testfile.trailer import with_trailer
from litcheck_update.writers.layout import Layout
from litcheck_update.writers.modules import module_tasks
from litcheck_update.writers.prefixes import prefixes_with_checks
from litcheck_update.writers.strays import stray_warnings
from litcheck_update.writers.style import Style
from litcheck_update.writers.task import CannotWrite, Run, Task
from litcheck_update.writers.writer import Coverage, Writer, covers

_NAMES_SHOWN = 5


class Draft:
    def __init__(self, writer: Writer) -> None:
        """Raises CannotWrite."""
        source = writer.task.source
        self.writer, self.task = writer, writer.task
        self._modules = self._write_modules()
        if not self._modules:
            writer.write_checks()
        self._body = writer.layout.filled(writer.insertions)
        self.without_trailer = [*source.heading, *self._body]
        self.lines = self.with_trailer(self.without_trailer)

    def with_trailer(self, lines: Sequence[str]) -> list[str]:
        return with_trailer(lines, self.task.source.sign, self.writer.trailer(lines))

    @cached_property
    def inserted(self) -> set[int]:
        """The lines that the writer wrote, counted from 0."""
        lines, shift = set[int](), len(self.task.source.heading)
        for position, new in sorted(self.writer.insertions.items()):
            lines.update(range(position + shift, position + shift + len(new)))
            shift += len(new)
        return lines

    @cached_property
    def unwritten(self) -> dict[Run, list[str]]:
        """For each run, the functions and sections that it prints and that got no new checks."""
        if self._modules:
            return {run: names for module in self._modules for run, names in module.unwritten.items()}
        writer = self.writer
        due = {run: dict.fromkeys([*names, *writer.sections(run)]) for run, names in writer.printed_by.items()}
        return {run: [name for name in names if not covers(writer.written, run, name)] for run, names in due.items()}

    @cached_property
    def gaps(self) -> dict[Run, list[str]]:
        """For each run, what it prints that the new text does not check."""
        if self._modules:
            return {run: names for module in self._modules for run, names in module.gaps.items()}
        gaps = {run: [n for n in names if not covers(self._coverage, run, n)] for run, names in self.unwritten.items()}
        return {run: names for run, names in gaps.items() if names}

    @cached_property
    def losses(self) -> dict[Run, list[str]]:
        """The gaps that must not be."""
        if self._modules:
            return {run: names for module in self._modules for run, names in module.losses.items()}
        lost = {run: [name for name in names if self.writer.is_owed(run, name)] for run, names in self.gaps.items()}
        return {run: names for run, names in lost.items() if names}

    def stranded(self) -> list[Run]:
        """The runs that none of their prefixes serves."""
        if self._modules:
            return [run for module in self._modules for run in module.stranded()]
        return [run for run, names in self.unwritten.items() if any(self.writer.is_owed(run, name) for name in names)]

    def warnings(self) -> Iterator[str]:
        if self._modules:
            yield from (warning for module in self._modules for warning in module.warnings())
            return
        writer, source = self.writer, self.task.source
        yield from writer.warnings
        partial = source.options.function or not all(options.enabled for options in source.options_at)
        for run, names in self.gaps.items():
            if own := [name for name in names if name in writer.fillable or name in writer.section_names]:
                yield gap_warning(run, own)
            if not partial and (made := [name for name in names if name not in own]):
                yield f"RUN at line {run.line} does not check {listed(made)}; --include-generated-funcs would"
        for run in self.task.runs:
            yield from stray_warnings(writer, run)
            if not writer.printed_by[run] and not prefixes_with_checks(run.prefixes, self._body, source.sign):
                yield f"RUN at line {run.line} checks nothing, since it prints no function of this kind"
        if not self.task.runs:
            yield "no RUN line gives FileCheck output of this kind, so no checks were generated"

    def removals(self) -> Iterator[str]:
        """Of the checks of functions that are gone."""
        if self._modules:
            yield from (removal for module in self._modules for removal in module.removals())
            return
        writer = self.writer
        for run, printed in writer.printed_by.items():
            absent = sorted(set(writer.fillable).difference(printed))
            if gone := [name for name in absent if writer.is_owed(run, name, fill_gaps=False)]:
                yield f"RUN at line {run.line} no longer prints {listed(gone)}, so those checks were removed"

    @cached_property
    def distance(self) -> tuple[int, bool]:
        """From the old text: how many of its lines are gone, and whether anything differs."""
        old = self.task.source.lines
        return (0, False) if self._body == old else ((Counter(old) - Counter(self._body)).total(), True)

    def _write_modules(self) -> list["Draft"]:
        """Drafts each by itself, and leaves the writer as if it had written them all."""
        writer, lines = self.writer, self.task.source.lines
        layout, modules, done = Layout(), [], 0
        for span, task in module_tasks(self.task):
            modules.append(module := Draft(type(writer)(task)))
            layout.lines += lines[done : span.start]
            for at, checks in module.writer.insertions.items():
                writer.insertions[len(layout.lines) + at] += checks
            layout.lines += module.writer.layout.lines
            layout.dropped += module.writer.layout.dropped
            if any(run.check_part for run in task.runs):
                writer.insertions[len(layout.lines)] += module.lines[len(module._body) :]
            for prefix, names in module.writer.written.items():
                writer.written[prefix] |= names
            done = span.stop
        if modules:
            layout.lines += lines[done:]
            writer.layout = layout
        return modules

    @cached_property
    def _coverage(self) -> Coverage:
        return self.writer.coverage(self._body)


def draft_in_own_style(writer: type[Writer], task: Task) -> Draft:
    """The usual style, changed on each point where that keeps more of the old checks. Raises CannotWrite."""
    best, tried = Draft(writer(replace(task, style=Style()))), set()
    while not task.source.is_new and any(best.distance):
        style = best.task.style
        change = next((change for change in style.consulted if change not in tried), None)
        if change is None:
            break
        tried.add(change)
        if change.may_show_in(run.output for run in task.runs):
            with suppress(CannotWrite):
                rival = Draft(writer(replace(task, style=Style(style.unusual | {change}))))
                best = min(best, rival, key=lambda draft: draft.distance)
    return best


def gap_warning(run: Run, names: Sequence[str]) -> str:
    return f"RUN at line {run.line} does not check {listed(names)}; --fill-gaps adds the checks"


def listed(names: Sequence[str]) -> str:
    rest = len(names) - _NAMES_SHOWN
    return ", ".join(names[:_NAMES_SHOWN]) + (f" and {rest} more" if rest > 0 else "")
