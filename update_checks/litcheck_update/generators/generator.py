"""Puts a block of checks for each function into a test. Each kind says what a function and a block are."""

import re
from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import cached_property

from litcheck_harness.reading.checks import CheckReader
from litcheck_update.generators.back_references import within_capture_limit
from litcheck_update.generators.definitions import Definitions
from litcheck_update.generators.layout import Layout, Site
from litcheck_update.generators.literals import Literals
from litcheck_update.generators.plan import Slot, plan_in_output_order
from litcheck_update.generators.prefixes import Choice, by_key, runs_by_prefix
from litcheck_update.generators.preset import Preset
from litcheck_update.generators.task import Function, Run, Task
from litcheck_update.generators.upstream_plan import plan_as_upstream

Coverage = Mapping[str, Collection[str]]
"""From a prefix to the functions and sections that it checks."""


def covers(coverage: Coverage, run: Run, name: str) -> bool:
    return any(name in coverage.get(prefix, ()) for prefix in run.prefixes)


class CheckGenerator(ABC):
    """A kind supplies three operations: `split`, `place` and `generate`. An object is good for one candidate."""

    fills_gaps = False
    """True where no script of LLVM's leaves gaps that must be kept for the sake of its bytes."""
    separates_blocks = False
    """Whether a bare comment goes between two blocks of a function."""
    section_names: Sequence[str] = ()
    """What else than functions it checks."""

    def __init__(self, task: Task, preset: Preset) -> None:
        self.task = task
        self.preset = preset
        self.quirks = preset.quirks
        self.options = task.source.options
        self.leader = task.source.leader_in_functions
        self.literals = Literals(task, () if self.quirks.escapes_little else task.all_prefixes)
        self.own = CheckReader(task.prefixes, task.source.leader, usual_only=self.quirks.places_by_patterns)
        """Reads the old checks that the new ones replace."""
        self.definitions = Definitions(task.runs, self.quirks)
        self.sharing = runs_by_prefix([*task.runs, *task.cousins])
        self.insertions: defaultdict[int, list[str]] = defaultdict(list)
        """The new lines, by the line of the layout that they go before."""
        self.written: defaultdict[str, set[str]] = defaultdict(set)
        """The functions and sections that got new checks, by prefix."""
        self.warnings: list[str] = []

    def for_task(self, task: Task) -> "CheckGenerator":
        """A fresh one with the same options."""
        return type(self)(task, self.preset)

    # The three operations.

    @abstractmethod
    def split(self, run: Run) -> list[Function] | None:
        """The functions of a run's output, or None if that is not of this kind."""

    @abstractmethod
    def place(self) -> Layout:
        """The test without its old checks, and a site for the checks of each function."""

    @abstractmethod
    def generate(self, choice: Choice, site: Site) -> list[str]:
        """The check lines of one function under one prefix."""

    # What a kind may say besides.

    def printed(self, run: Run) -> list[str]:
        """The name of every function in the output, even of those that a quirk hides from `split`."""
        return [extent.name for extent in self.task.kind.find_functions(run.output, self.defined)]

    def reconcile(self, held: Function, new: Function) -> Function | None:
        """Given two texts of a function that differ, one whose checks fit both."""
        return None

    def instructions_in(self, run: Run) -> re.Pattern[str] | None:
        """Finds each line of output that is an instruction. None if every line is in some function."""
        return None

    def sections(self, run: Run) -> Collection[str]:
        """Those that the run was meant to get checks for."""
        return ()

    def could_check(self, section: str) -> bool:
        """Whether the test's flags ever give checks to it."""
        return True

    def unlabelled_prefixes(self) -> set[str]:
        """Those that LLVM's script would list as unused."""
        labelled = {prefix for prefix, names in self.written.items() if names.difference(self.section_names)}
        return set(self.task.prefixes - labelled)

    # From the three operations to the new lines.

    def insert_all(self) -> None:
        """Fills `insertions` and `written`. Raises CannotGenerate."""
        for slot in self.plan():
            lines = self.insertions[slot.site.at]
            start = len(lines)
            if slot.is_set_apart and any(self.written.values()):
                lines.append(self.leader)
            self.insert(slot.choices, slot.site)
            if slot.is_between_functions:
                lines[start:] = self.between_functions(lines[start:])

    def plan(self) -> Iterable[Slot]:
        source = self.task.source
        if self.quirks.takes_first_prefix:
            return plan_as_upstream(self.found_in, self.layout, source, self.reconcile)
        due = {}
        for run in self.task.runs:
            keyed = by_key(self.functions(run))
            due[run] = {key: function for key, function in keyed.items() if self._is_due(function.name)}
        return plan_in_output_order(due, self.layout, source, self.sharing, self.reconcile)

    def insert(self, choices: Sequence[Choice], site: Site) -> None:
        lines: list[str] = []
        for choice in choices:
            # Even where the old checks stay, since later blocks may use the variables that they define.
            block = self.generate(choice, site)
            if lines and self.separates_blocks:
                indent = lines[-1].partition(self.leader)[0]
                lines.append(indent + self.leader)
            lines += block
            if block and not site.frozen:
                self.written[choice.prefix].add(choice.function.name)
        if not site.frozen:
            self.insertions[site.at] += self.finished(lines)

    def finished(self, checks: list[str]) -> list[str]:
        """As FileCheck and lit will read them in the way that is meant. Raises CannotGenerate."""
        checks = self.literals.defuse(checks)
        return checks if self.quirks.escapes_little else within_capture_limit(checks)

    def between_functions(self, checks: list[str]) -> list[str]:
        """There another leader may start a comment, as in the YAML around machine IR."""
        leader = self.task.source.leader
        if leader == self.leader or self.quirks.places_by_patterns:
            return checks
        return [leader + check.lstrip().removeprefix(self.leader) for check in checks]

    def _is_due(self, name: str) -> bool:
        if self.options.include_generated_funcs or name in self._placed:
            return True
        return any(self.must_check(run, name) for run in self.task.runs)

    # What is checked, and what should be.

    def coverage(self, lines: Sequence[str]) -> Coverage:
        covered: defaultdict[str, set[str]] = defaultdict(set)
        reader = CheckReader(self.task.prefixes, self.task.source.leader)
        for _, check, function in self.task.kind.checks_by_function(lines, reader, self.printed_names):
            if function and check.suffix != "NOT":
                covered[check.prefix].add(function)
        return covered

    def must_check(self, run: Run, name: str) -> bool:
        """Whether to leave this function or section without new checks is to lose something."""
        if name in self.section_names and (self.task.fill_gaps or not self.quirks.matches_globals_by_offset):
            return True
        if (self.task.fill_gaps or self.fills_gaps) and name in self.fillable:
            return not covers(self._coverage_kept, run, name)
        return self.loses_old_checks(run, name)

    def loses_old_checks(self, run: Run, name: str) -> bool:
        """Whether the run checked this function, and the layout has kept none of those checks."""
        return covers(self.coverage_before, run, name) and not covers(self._coverage_kept, run, name)

    # Results that are computed once.

    @property
    def checks_empty_lines(self) -> bool:
        """After a filter, the line before an empty one may be unchecked."""
        return self.quirks.checks_every_empty_line or not self.options.filtered

    def functions(self, run: Run) -> list[Function]:
        return self.found_in[run] or []

    @cached_property
    def found_in(self) -> dict[Run, list[Function] | None]:
        return {run: self.split(run) for run in self.task.runs}

    @cached_property
    def layout(self) -> Layout:
        return self.place()

    @cached_property
    def defined(self) -> Collection[str]:
        """The functions of the test itself."""
        return self.task.kind.defined_in(self.task.source.lines)

    @cached_property
    def fillable(self) -> Collection[str]:
        """The functions that are meant to have checks, whether or not they had any."""
        return self.layout.open_sites if self.layout.fillable is None else self.layout.fillable

    @cached_property
    def printed_by(self) -> dict[Run, list[str]]:
        return {run: self.printed(run) for run in self.task.runs}

    @cached_property
    def printed_names(self) -> set[str]:
        return {name for names in self.printed_by.values() for name in names}

    @cached_property
    def coverage_before(self) -> Coverage:
        return self.coverage(self.task.source.lines)

    @cached_property
    def _coverage_kept(self) -> Coverage:
        return self.coverage(self.layout.lines)

    @cached_property
    def _placed(self) -> set[str]:
        return {site.name for site in self.layout.sites}
