"""One generator's attempt at a test's new text, and what it leaves unchecked."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property

from litcheck_update.generators.generator import CheckGenerator, Coverage, covers
from litcheck_update.generators.layout import Layout
from litcheck_update.generators.modules import module_tasks
from litcheck_update.generators.prefixes import prefixes_with_checks
from litcheck_update.generators.style import Style
from litcheck_update.generators.task import CannotGenerate, Run, Task
from litcheck_update.generators.uncovered import stray_warnings
from litcheck_update.testfile.trailer import with_trailer

_NAMES_SHOWN = 5


class Candidate:
    def __init__(self, generator: CheckGenerator) -> None:
        """Raises CannotGenerate."""
        source = generator.task.source
        self.generator, self.task = generator, generator.task
        self._modules = self._write_modules()
        if not self._modules:
            generator.write_checks()
        self._body = generator.layout.filled(generator.insertions)
        self.without_trailer = [*source.heading, *self._body]
        self.lines = self.with_trailer(self.without_trailer)

    def again(self, task: Task) -> "Candidate":
        """For another text or output of the same test, with the same preset and style. Raises CannotGenerate."""
        return Candidate(type(self.generator)(replace(task, style=self.task.style)))

    def with_trailer(self, lines: Sequence[str]) -> list[str]:
        return with_trailer(lines, self.task.source.leader, self.generator.trailer(lines))

    @cached_property
    def inserted(self) -> set[int]:
        """The lines that the generator wrote, counted from 0."""
        lines, shift = set[int](), len(self.task.source.heading)
        for position, new in sorted(self.generator.insertions.items()):
            lines.update(range(position + shift, position + shift + len(new)))
            shift += len(new)
        return lines

    @cached_property
    def unwritten(self) -> dict[Run, list[str]]:
        """For each run, the functions and sections that it prints and that got no new checks."""
        if self._modules:
            return {run: names for module in self._modules for run, names in module.unwritten.items()}
        generator = self.generator
        due = {run: dict.fromkeys([*names, *generator.sections(run)]) for run, names in generator.printed_by.items()}
        return {run: [name for name in names if not covers(generator.written, run, name)] for run, names in due.items()}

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
        lost = {run: [name for name in names if self.generator.is_owed(run, name)] for run, names in self.gaps.items()}
        return {run: names for run, names in lost.items() if names}

    def without_usable_prefix(self) -> list[Run]:
        """The runs that none of their prefixes serves."""
        if self._modules:
            return [run for module in self._modules for run in module.without_usable_prefix()]
        return [
            run for run, names in self.unwritten.items() if any(self.generator.is_owed(run, name) for name in names)
        ]

    def warnings(self) -> Iterator[str]:
        if self._modules:
            yield from (warning for module in self._modules for warning in module.warnings())
            return
        generator, source = self.generator, self.task.source
        yield from generator.warnings
        partial = source.options.function or not all(options.enabled for options in source.options_at)
        for run, names in self.gaps.items():
            if own := [name for name in names if name in generator.fillable or name in generator.section_names]:
                yield gap_warning(run, own)
            if not partial and (made := [name for name in names if name not in own]):
                yield f"RUN at line {run.line} does not check {listed(made)}; --include-generated-funcs would"
        for run in self.task.runs:
            yield from stray_warnings(generator, run)
            if not generator.printed_by[run] and not prefixes_with_checks(run.prefixes, self._body, source.leader):
                yield f"RUN at line {run.line} checks nothing, since it prints no function of this kind"
        if not self.task.runs:
            yield "no RUN line gives FileCheck output of this kind, so no checks were generated"

    def removals(self) -> Iterator[str]:
        """Of the checks of functions that are gone."""
        if self._modules:
            yield from (removal for module in self._modules for removal in module.removals())
            return
        generator = self.generator
        for run, printed in generator.printed_by.items():
            absent = sorted(set(generator.fillable).difference(printed))
            if gone := [name for name in absent if generator.is_owed(run, name, fill_gaps=False)]:
                yield f"RUN at line {run.line} no longer prints {listed(gone)}, so those checks were removed"

    @cached_property
    def distance(self) -> tuple[int, bool]:
        """From the old text: how many of its lines are gone, and whether anything differs."""
        old = self.task.source.lines
        return (0, False) if self._body == old else ((Counter(old) - Counter(self._body)).total(), True)

    def _write_modules(self) -> list["Candidate"]:
        """Drafts each by itself, and leaves the generator as if it had written them all."""
        generator, lines = self.generator, self.task.source.lines
        layout, modules, done = Layout(), [], 0
        for span, task in module_tasks(self.task):
            modules.append(module := Candidate(type(generator)(task)))
            layout.lines += lines[done : span.start]
            for at, checks in module.generator.insertions.items():
                generator.insertions[len(layout.lines) + at] += checks
            layout.lines += module.generator.layout.lines
            layout.dropped += module.generator.layout.dropped
            if any(run.check_part for run in task.runs):
                generator.insertions[len(layout.lines)] += module.lines[len(module._body) :]
            for prefix, names in module.generator.written.items():
                generator.written[prefix] |= names
            done = span.stop
        if modules:
            layout.lines += lines[done:]
            generator.layout = layout
        return modules

    @cached_property
    def _coverage(self) -> Coverage:
        return self.generator.coverage(self._body)


def candidate_in_own_style(generator: type[CheckGenerator], task: Task) -> Candidate:
    """The usual style, changed on each point where that keeps more of the old checks. Raises CannotGenerate."""
    best, tried = Candidate(generator(replace(task, style=Style()))), set()
    while not task.source.is_new and any(best.distance):
        style = best.task.style
        change = next((change for change in style.consulted if change not in tried), None)
        if change is None:
            break
        tried.add(change)
        if change.may_show_in(run.output for run in task.runs):
            with suppress(CannotGenerate):
                rival = Candidate(generator(replace(task, style=Style(style.unusual | {change}))))
                best = min(best, rival, key=lambda candidate: candidate.distance)
    return best


def gap_warning(run: Run, names: Sequence[str]) -> str:
    return f"RUN at line {run.line} does not check {listed(names)}; --fill-gaps adds the checks"


def listed(names: Sequence[str]) -> str:
    rest = len(names) - _NAMES_SHOWN
    return ", ".join(names[:_NAMES_SHOWN]) + (f" and {rest} more" if rest > 0 else "")
