"""Puts a block of checks for each function into a test. Each kind says what a function and a block are."""

import re
from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from functools import cached_property

from litcheck_harness.causes.diff import longest_rising
from litcheck_harness.reading.checks import CheckReader
from litcheck_update.generators.definitions import Definitions
from litcheck_update.generators.layout import Layout, Site
from litcheck_update.generators.literals import Literals
from litcheck_update.generators.ordering import common_orders
from litcheck_update.generators.prefixes import (
    Choice,
    Key,
    by_key,
    demanded_prefixes,
    exact_cover,
    prefixes_with_checks,
    runs_by_prefix,
)
from litcheck_update.generators.task import Function, Run, Task

Coverage = Mapping[str, Collection[str]]
"""From a prefix to the functions and sections that it checks."""


def covers(coverage: Coverage, run: Run, subject: str) -> bool:
    return any(subject in coverage.get(prefix, ()) for prefix in run.prefixes)


class CheckGenerator(ABC):
    """Good for one candidate. It checks every function, in the output's order, under prefixes that hold."""

    follows_upstream = False
    fills_gaps = False
    """True where no script of LLVM's leaves gaps that must be kept for the sake of its bytes."""
    separates_blocks = False
    """Whether a bare comment goes between two blocks of a function."""
    section_names: Sequence[str] = ()
    """What else than functions it checks."""
    code: re.Pattern[str] | None = None
    """Finds each line of output that is an instruction. None if every line is in some function."""

    def __init__(self, task: Task) -> None:
        self.task = task
        self.options = task.source.options
        self.literals = Literals(task, task.all_prefixes)
        self.own = CheckReader(task.prefixes, task.source.leader)
        self.definitions = Definitions(task.runs)
        self.sharing = runs_by_prefix([*task.runs, *task.cousins])
        self.insertions: defaultdict[int, list[str]] = defaultdict(list)
        self.written: defaultdict[str, set[str]] = defaultdict(set)
        self.warnings: list[str] = []

    @abstractmethod
    def functions(self, run: Run) -> list[Function] | None:
        """None if the output is not of this kind."""

    @abstractmethod
    def lay_out(self) -> Layout: ...

    @abstractmethod
    def block(self, choice: Choice, site: Site) -> list[str]: ...

    @property
    def leader(self) -> str:
        """What starts a check in its function's place."""
        return self.task.source.leader

    @property
    def lasting_mark(self) -> str:
        """What starts the name of a variable that must outlive a label."""
        return "$" if any(run.flags.enable_var_scope for run in self.task.runs) else ""

    @cached_property
    def defined(self) -> Collection[str]:
        """The functions of the test itself."""
        return {site.name for site in self.layout.sites}

    def printed(self, run: Run) -> list[str]:
        """The name of every function in the output, whether or not this generator would check it."""
        return [extent.name for extent in self.task.kind.find_functions(run.output, self.defined)]

    def sections(self, run: Run) -> Collection[str]:
        """Those that the run was meant to get checks for."""
        return ()

    def reconcile(self, held: Function, new: Function) -> Function | None:
        """Given two texts of a function that differ, one whose checks fit both."""
        return None

    def code_in(self, run: Run) -> re.Pattern[str] | None:
        return self.code

    def write_checks(self) -> None:
        self.write_functions()

    def write_functions(self) -> None:
        places = {(site.name, 0): place for place, site in reversed(list(enumerate(self.layout.sites)))}
        functions = {
            run: {key: f for key, f in by_key(self.found_in[run] or ()).items() if self._is_due(key[0], places)}
            for run in self.task.runs
        }
        for runs, order in common_orders({run: list(keyed) for run, keyed in functions.items()}, places):
            for key, site, at_home in self._sites_in(order, places):
                texts = {run: functions[run][key] for run in runs if key in functions[run]}
                start = len(self.insertions[site.at])
                if self.options.include_generated_funcs and any(self.written.values()):
                    self.insertions[site.at].append(self.leader)
                self.write((Choice(*chosen) for chosen in exact_cover(texts, self.sharing, self.reconcile)), site)
                if not at_home:
                    self.insertions[site.at][start:] = self.away_from_home(self.insertions[site.at][start:])

    def write(self, choices: Iterable[Choice], site: Site) -> None:
        lines: list[str] = []
        for choice in choices:
            block = self.block(choice, site)
            if lines and self.separates_blocks:
                lines.append(lines[-1].partition(self.leader)[0] + self.leader)
            lines += block
            if block and not site.frozen:
                self.written[choice.prefix].add(choice.function.name)
        if not site.frozen:
            self.insertions[site.at] += self.literals.defuse(lines)

    def away_from_home(self, lines: list[str]) -> list[str]:
        """Checks that go between functions, where another leader may start a comment."""
        leader = self.task.source.leader
        return lines if leader == self.leader else [leader + line.lstrip().removeprefix(self.leader) for line in lines]

    @property
    def lists_unused_prefixes(self) -> bool:
        return self.task.kind.has_trailer and self.task.source.final_options.list_unused_prefixes

    def trailer(self, lines: Sequence[str]) -> set[str]:
        """The prefixes to list below these lines."""
        task = self.task
        if self.lists_unused_prefixes:
            return self.unused_prefixes(lines) | demanded_prefixes(task.others, lines, task.source.leader)
        return demanded_prefixes([*task.runs, *task.others], lines, task.source.leader)

    def unused_prefixes(self, lines: Sequence[str]) -> set[str]:
        unwritten = {prefix for prefix in self.task.prefixes if not self.written.get(prefix)}
        return unwritten - prefixes_with_checks(unwritten, lines, self.task.source.leader)

    def coverage(self, lines: Sequence[str]) -> Coverage:
        covered: defaultdict[str, set[str]] = defaultdict(set)
        reader = CheckReader(self.task.prefixes, self.task.source.leader)
        for _, check, subject in self.task.kind.checks_by_function(lines, reader, self.printed_names):
            if subject and check.suffix != "NOT":
                covered[check.prefix].add(subject)
        return covered

    def is_owed(self, run: Run, name: str, *, fill_gaps: bool = True) -> bool:
        """Whether to leave this function or section without new checks is to lose something."""
        if name in self.section_names and self.owes_sections():
            return True
        fills = fill_gaps and (self.task.fill_gaps or self.fills_gaps)
        had = covers(self.coverage_before, run, name) or (fills and name in self.fillable)
        return had and not covers(self._coverage_kept, run, name)

    def could_check(self, section: str) -> bool:
        """Whether the test's flags ever give checks to it."""
        return True

    def owes_sections(self) -> bool:
        return True

    @cached_property
    def fillable(self) -> Collection[str]:
        """The functions that are meant to have checks, whether or not they had any."""
        return {site.name for site in self.layout.sites if not site.frozen}

    @cached_property
    def layout(self) -> Layout:
        return self.lay_out()

    @cached_property
    def found_in(self) -> dict[Run, list[Function] | None]:
        return {run: self.functions(run) for run in self.task.runs}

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

    def _sites_in(self, order: Sequence[Key], places: dict[Key, int]) -> Iterator[tuple[Key, Site, bool]]:
        """As many functions as can be stay at home. The others follow the function that is printed before them."""
        sites = {key: self.layout.sites[places[key]] for key in order if key in places}
        homed = list(sites)
        staying = {homed[position] for position in longest_rising([places[key] for key in homed])}
        last: Site | None = None
        for key in order:
            if key in staying:
                last = sites[key]
            if last and (key in staying or (key[0] == last.name and not last.frozen)):
                yield key, last, True
            else:
                options = last.options if last else self.task.source.final_options
                at = (last.end or last.at) if last else self.layout.top
                last = Site("", at, options)
                yield key, Site(key[0], at, options, frozen=key in sites and sites[key].frozen), False

    def _is_due(self, name: str, sites: Collection[Key]) -> bool:
        everything = self.options.include_generated_funcs
        return everything or (name, 0) in sites or any(self.is_owed(run, name) for run in self.task.runs)
