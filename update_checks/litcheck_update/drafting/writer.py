"""Puts a block of checks for each function into a test. Each kind of check says what a function and a block are."""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cached_property

from litcheck_update.drafting.coverage import SECTIONS, Coverage, checks, coverage, defined_name
from litcheck_update.drafting.defines import DefineWalk, lay_out_at_end
from litcheck_update.drafting.layout import Layout, Site
from litcheck_update.drafting.ordering import common_orders, longest_rising
from litcheck_update.drafting.prefixes import Choice, Key, UpstreamTable, by_key, exact_cover, runs_by_prefix
from litcheck_update.drafting.task import Care, Draft, Function, Run, Task
from litcheck_update.drafting.text import Literals
from litcheck_update.testfile.check_lines import OwnChecks
from litcheck_update.testfile.options import Options


class Writer(ABC):
    """Good for one draft."""

    cares: Sequence[Care] = (Care.ESCAPED, Care.REPAIRED, Care.STRICT)
    """In the order in which they are tried."""
    fills_gaps = False
    """True where no script of LLVM's leaves gaps that must be kept for the sake of its bytes."""
    tidies_source = False
    separator: str | None = None
    """The line between two blocks of a function, where blocks do not end with one."""

    def __init__(self, task: Task) -> None:
        self.task = task
        self.options = task.source.options
        self.literals = Literals(task)
        self.own = OwnChecks(task.prefixes, task.source.sign, every_spelling=task.repairs)
        self.sharing = runs_by_prefix(task.runs)
        self.insertions: defaultdict[int, list[str]] = defaultdict(list)
        self.written: defaultdict[str, set[str]] = defaultdict(set)
        self.warnings: list[str] = []

    @abstractmethod
    def functions(self, run: Run) -> list[Function] | None:
        """None if the output is not of this kind."""

    @abstractmethod
    def block(self, choice: Choice, site: Site) -> list[str]: ...

    @abstractmethod
    def printed(self, run: Run) -> list[str]:
        """The name of every function in the output, whether or not LLVM's script would find it."""

    def reconcile(self, held: Function, new: Function) -> Function | None:
        return None

    def lay_out(self) -> Layout:
        if self.options.include_generated_funcs:
            return lay_out_at_end(self.task, self.own)
        return DefineWalk(self.task, self.own, self.printed_names, tidy=self.tidies_source).lay_out()

    def sections(self, run: Run) -> Collection[str]:
        """What else than functions the run was meant to get checks for."""
        return ()

    def coverage(self, lines: Sequence[str]) -> Coverage:
        own = OwnChecks(self.task.prefixes, self.task.source.sign, every_spelling=True)
        return coverage(lines, own, self.printed_names)

    @cached_property
    def layout(self) -> Layout:
        return self.lay_out()

    @cached_property
    def printed_by(self) -> dict[Run, list[str]]:
        return {run: self.printed(run) for run in self.task.runs}

    @cached_property
    def printed_names(self) -> set[str]:
        return {name for names in self.printed_by.values() for name in names}

    def draft(self) -> Draft:
        self.write_checks()
        unchecked = {
            run: [name for name in dict.fromkeys([*names, *self.sections(run)]) if not checks(self.written, run, name)]
            for run, names in self.printed_by.items()
        }
        stranded = [run for run in unchecked if self.task.repairs and any(self.is_owed(run, n) for n in unchecked[run])]
        used = {prefix for prefix, names in self.written.items() if self.counts_as_used(names)}
        lines = self.layout.filled(self.insertions)
        return Draft(lines, frozenset(used), unchecked, stranded, self.layout.dropped, self.warnings)

    def counts_as_used(self, subjects: Collection[str]) -> bool:
        return bool(subjects)

    def write_checks(self) -> None:
        if self.task.repairs:
            self._write_in_output_order()
        else:
            self.write_as_upstream()

    def write_as_upstream(self) -> None:
        table = UpstreamTable({run: self.functions(run) for run in self.task.runs}, self.reconcile)
        if self.task.care is Care.UPSTREAM:
            message = "Prefix {} had conflicting output from different RUN lines for all functions in test {}"
            self.warnings += [message.format(prefix, self.task.source.path) for prefix in table.always_in_conflict()]
        if self.options.include_generated_funcs:
            self._write_every_prefix(table)
        for site in self.layout.sites:
            self.write(table.choose(site.name), site)

    def write(self, choices: Iterable[Choice], site: Site) -> None:
        lines: list[str] = []
        for choice in choices:
            block = self.block(choice, site)
            if lines and self.separator:
                lines.append(lines[-1].partition(";")[0] + self.separator)
            lines += block
            if block and not site.frozen:
                self.written[choice.prefix].add(choice.function.name)
        if not site.frozen:
            self.insertions[site.at] += self.literals.defuse(lines)

    def stray_lines(self, lines: list[str]) -> list[str]:
        """Checks that go between functions, where `;` may start no comment."""
        sign = self.task.source.sign
        if sign == ";" or not self.task.repairs:
            return lines
        return [sign + line.lstrip()[1:] if line.lstrip().startswith(";") else line for line in lines]

    def _write_every_prefix(self, table: UpstreamTable) -> None:
        site = self._site_at_end("")
        for run in self.task.runs:
            for prefix in run.prefixes:
                for name in table.order.get(prefix, ()):
                    if name in self.written[prefix]:
                        continue
                    if any(self.written.values()):
                        self.insertions[site.at].append(";")
                    if function := table.held[prefix][name]:
                        self.write([Choice(prefix, run, function)], site)

    def _site_at_end(self, name: str) -> Site:
        return Site(name, len(self.layout.lines), self.task.source.final_options)

    def _write_in_output_order(self) -> None:
        places = {(site.name, 0): place for place, site in reversed(list(enumerate(self.layout.sites)))}
        functions = {
            run: {key: f for key, f in by_key(self.functions(run) or ()).items() if self._is_due(key[0], places)}
            for run in self.task.runs
        }
        for runs, order in common_orders({run: list(keyed) for run, keyed in functions.items()}, places):
            for key, site, at_home in self._sites_in(order, places):
                texts = {run: functions[run][key] for run in runs if key in functions[run]}
                start = len(self.insertions[site.at])
                if self.options.include_generated_funcs and any(self.written.values()):
                    self.insertions[site.at].append(";")
                self.write((Choice(*chosen) for chosen in exact_cover(texts, self.sharing, self.reconcile)), site)
                if not at_home:
                    self.insertions[site.at][start:] = self.stray_lines(self.insertions[site.at][start:])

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
                options: Options = last.options if last else self.task.source.final_options
                at = (last.end or last.at) if last else self.layout.top
                last = Site("", at, options)
                yield key, Site(key[0], at, options, frozen=key in sites and sites[key].frozen), False

    def _is_due(self, name: str, sites: Collection[Key]) -> bool:
        everything = self.options.include_generated_funcs
        return everything or (name, 0) in sites or any(self.is_owed(run, name) for run in self.task.runs)

    def is_owed(self, run: Run, name: str, *, fill_gaps: bool = True) -> bool:
        """Whether to leave this function or section without new checks is to lose something."""
        if name in SECTIONS and (self.task.repairs or self.task.fill_gaps):
            return True
        fills = fill_gaps and (self.task.fill_gaps or self.fills_gaps)
        had = checks(self._coverage_before, run, name) or (fills and name in self.fillable)
        return had and not checks(self._coverage_kept, run, name)

    def newly_checked(self) -> set[str]:
        return set[str]().union(*self.written.values()).difference(*self._coverage_before.values())

    @cached_property
    def fillable(self) -> Collection[str]:
        """The functions that are meant to have checks, whether or not they had any."""
        if self.options.include_generated_funcs:
            return self.printed_names
        lines = zip(self.task.source.lines, self.task.source.options_at, strict=True)
        defined = ((defined_name(line), options) for line, options in lines if options.enabled)
        names = {name for name, options in defined if name and options.function in (None, name)}
        return names | {site.name for site in self.layout.sites if not site.frozen}

    @cached_property
    def _coverage_before(self) -> Coverage:
        return self.coverage(self.task.source.lines)

    @cached_property
    def _coverage_kept(self) -> Coverage:
        return self.coverage(self.layout.lines)
