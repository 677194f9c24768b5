"""A test with newly generated checks, and what those leave unchecked."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property

from litcheck_update.generators.generator import CheckGenerator, covers
from litcheck_update.generators.layout import Layout
from litcheck_update.generators.literals import refuse_if_read_by_lit
from litcheck_update.generators.modules import module_tasks
from litcheck_update.generators.prefixes import prefixes_with_checks
from litcheck_update.generators.preset import Preset
from litcheck_update.generators.style import Style
from litcheck_update.generators.task import CannotGenerate, Run, Task
from litcheck_update.generators.uncovered import uncovered_warnings
from litcheck_update.generators.unused_prefixes import prefixes_to_list
from litcheck_update.testfile.trailer import with_trailer

_NAMES_SHOWN = 5

NamesByRun = dict[Run, list[str]]


class Candidate:
    def __init__(self, generator: CheckGenerator) -> None:
        """Raises CannotGenerate."""
        self.generator = generator
        self.task = generator.task
        self.preset = generator.preset
        self._modules = self._generate_modules()
        if not self._modules:
            generator.insert_all()
        self._body = generator.layout.filled(generator.insertions)
        self.without_trailer = [*self.task.source.heading, *self._body]
        self.lines = self.with_trailer(self.without_trailer)

    def again(self, task: Task) -> "Candidate":
        """For another text or output of the same test, with the same preset and style. Raises CannotGenerate."""
        return Candidate(self.generator.for_task(replace(task, style=self.task.style)))

    def with_trailer(self, lines: Sequence[str]) -> list[str]:
        """Raises CannotGenerate."""
        unused = prefixes_to_list(self.generator, lines)
        for prefix in sorted(unused):
            refuse_if_read_by_lit(prefix)
        return with_trailer(lines, self.task.source.leader, unused)

    @cached_property
    def inserted(self) -> set[int]:
        """The lines that the generator wrote, counted from 0."""
        lines: set[int] = set()
        shift = len(self.task.source.heading)
        for position, new in sorted(self.generator.insertions.items()):
            lines.update(range(position + shift, position + shift + len(new)))
            shift += len(new)
        return lines

    @cached_property
    def unwritten(self) -> NamesByRun:
        """For each run, the functions and sections that it prints and that got no new checks."""
        generator = self.generator
        unwritten = {}
        for run, printed in generator.printed_by.items():
            due = dict.fromkeys([*printed, *generator.sections(run)])
            unwritten[run] = [name for name in due if not covers(generator.written, run, name)]
        return unwritten

    @cached_property
    def gaps(self) -> NamesByRun:
        """For each run, what it prints that the new text does not check."""
        if self._modules:
            return {run: names for module in self._modules for run, names in module.gaps.items()}
        if not any(self.unwritten.values()):
            return {}
        coverage = self.generator.coverage(self._body)
        return _those(self.unwritten, lambda run, name: not covers(coverage, run, name))

    @cached_property
    def losses(self) -> NamesByRun:
        """The gaps that must not be."""
        if self._modules:
            return {run: names for module in self._modules for run, names in module.losses.items()}
        return _those(self.gaps, self.generator.must_check)

    def without_usable_prefix(self) -> list[Run]:
        """The runs that must check something, and have no prefix under which that holds for all who share it."""
        if self._modules:
            return [run for module in self._modules for run in module.without_usable_prefix()]
        return list(_those(self.unwritten, self.generator.must_check))

    def warnings(self) -> Iterator[str]:
        if self._modules:
            for module in self._modules:
                yield from module.warnings()
            return
        generator, source = self.generator, self.task.source
        yield from generator.warnings
        for run, names in self.gaps.items():
            yield from self._gap_warnings(run, names)
        for run in self.task.runs:
            yield from uncovered_warnings(generator, run)
            if not generator.printed_by[run] and not prefixes_with_checks(run.prefixes, self._body, source.leader):
                yield f"RUN at line {run.line} checks nothing, since it prints no function of this kind"
        if not self.task.runs:
            yield "no RUN line gives FileCheck output of this kind, so no checks were generated"

    def removals(self) -> Iterator[str]:
        """A sentence for each run on the checks of functions that are gone."""
        if self._modules:
            for module in self._modules:
                yield from module.removals()
            return
        generator = self.generator
        for run, printed in generator.printed_by.items():
            absent = sorted(set(generator.fillable).difference(printed))
            if gone := [name for name in absent if generator.loses_old_checks(run, name)]:
                yield f"RUN at line {run.line} no longer prints {listed(gone)}, so those checks were removed"

    @cached_property
    def distance(self) -> tuple[int, bool]:
        """From the old text: how many of its lines are gone, and whether anything differs."""
        old = self.task.source.lines
        if self._body == old:
            return 0, False
        return (Counter(old) - Counter(self._body)).total(), True

    def _gap_warnings(self, run: Run, names: Sequence[str]) -> Iterator[str]:
        generator, source = self.generator, self.task.source
        own = [name for name in names if name in generator.fillable or name in generator.section_names]
        if own:
            yield gap_warning(run, own)
        is_partial = source.options.function or not all(options.enabled for options in source.options_at)
        made_by_the_tool = [name for name in names if name not in own]
        if made_by_the_tool and not is_partial:
            yield f"RUN at line {run.line} does not check {listed(made_by_the_tool)}; --include-generated-funcs would"

    def _generate_modules(self) -> list["Candidate"]:
        """A candidate for each module of a `split-file` test. The generator is left as if it had written them all."""
        generator, lines = self.generator, self.task.source.lines
        layout = Layout()
        modules = []
        done = 0
        for span, task in module_tasks(self.task):
            module = Candidate(generator.for_task(task))
            modules.append(module)
            layout.lines += lines[done : span.start]
            for at, checks in module.generator.insertions.items():
                generator.insertions[len(layout.lines) + at] += checks
            layout.lines += module.generator.layout.lines
            if any(run.check_part for run in task.runs):
                # FileCheck reads only this part, so its trailer belongs in it.
                generator.insertions[len(layout.lines)] += module.lines[len(module._body) :]
            for prefix, names in module.generator.written.items():
                generator.written[prefix] |= names
            done = span.stop
        if modules:
            layout.lines += lines[done:]
            layout.fillable = {name for module in modules for name in module.generator.fillable}
            generator.layout = layout
        return modules


def candidate_in_own_style(
    generator: Callable[[Task, Preset], CheckGenerator], task: Task, preset: Preset
) -> Candidate:
    """The usual style, changed on each point where that keeps more of the old checks. Raises CannotGenerate."""
    best = Candidate(generator(replace(task, style=Style()), preset))
    tried = set()
    while not task.source.is_new and any(best.distance):
        style = best.task.style
        change = next((change for change in style.consulted if change not in tried), None)
        if change is None:
            break
        tried.add(change)
        if change.may_show_in(run.output for run in task.runs):
            with suppress(CannotGenerate):
                rival = Candidate(generator(replace(task, style=Style(style.unusual | {change})), preset))
                if rival.distance < best.distance:
                    best = rival
    return best


def gap_warning(run: Run, names: Sequence[str]) -> str:
    return f"RUN at line {run.line} does not check {listed(names)}; --fill-gaps adds the checks"


def listed(names: Sequence[str]) -> str:
    shown = ", ".join(names[:_NAMES_SHOWN])
    rest = len(names) - _NAMES_SHOWN
    return f"{shown} and {rest} more" if rest > 0 else shown


def _those(names_by_run: Mapping[Run, Sequence[str]], holds: Callable[[Run, str], bool]) -> NamesByRun:
    """Without the runs that have no name left."""
    found = {}
    for run, names in names_by_run.items():
        if kept := [name for name in names if holds(run, name)]:
            found[run] = kept
    return found
