"""The habits of LLVM's scripts, which an update tries first."""

from collections.abc import Iterator, Mapping, Sequence

from litcheck_harness.reading.checks import CheckLine, CheckReader
from litcheck_update.generators.definitions import Definitions, UpstreamDefinitions
from litcheck_update.generators.generator import CheckGenerator
from litcheck_update.generators.layout import Site
from litcheck_update.generators.literals import Literals
from litcheck_update.generators.prefixes import Choice, Reconcile, prefixes_with_checks
from litcheck_update.generators.task import Function, Run, Task


class UpstreamReader(CheckReader):
    def accepts(self, check: CheckLine) -> bool:
        return check.leader in (";", "#", "//") and check.suffix != "COUNT" and not check.literal


class UpstreamTable:
    """What each prefix holds of each function, by the rules of LLVM's scripts. None stands for a conflict."""

    def __init__(self, functions: Mapping[Run, Sequence[Function] | None], reconcile: Reconcile) -> None:
        self._runs = list(functions)
        self.held: dict[str, dict[str, Function | None]] = {p: {} for run in functions for p in run.prefixes}
        self.order: dict[str, list[str]] = {}
        for run, printed in functions.items():
            for function in printed or ():
                for prefix in run.prefixes:
                    held = self.held[prefix]
                    if function.name not in held:
                        held[function.name] = None if prefix in self.order else function
                    elif (old := held[function.name]) and old != function:
                        held[function.name] = reconcile(old, function)
            for prefix in run.prefixes if printed is not None else ():
                self.order.setdefault(prefix, [function.name for function in printed or ()])

    def choose(self, name: str) -> Iterator[Choice]:
        lacking = (run for run in self._runs if any(name not in self.held[prefix] for prefix in run.prefixes))
        excluded = {prefix for run in lacking for prefix in run.prefixes}
        written: set[str] = set()
        for run in self._runs:
            for prefix in run.prefixes:
                if prefix in written:
                    break
                if prefix not in excluded and (function := self.held[prefix][name]):
                    written.add(prefix)
                    yield Choice(prefix, run, function)
                    if function.body:
                        break

    def always_in_conflict(self) -> list[str]:
        return [prefix for prefix, held in self.held.items() if held and not any(held.values())]


class UpstreamGenerator(CheckGenerator):
    """To be mixed in before a kind's sound generator."""

    follows_upstream = True

    def __init__(self, task: Task) -> None:
        super().__init__(task)
        self.own: CheckReader = UpstreamReader(task.prefixes)
        self.literals = Literals(task)
        self.definitions: Definitions = UpstreamDefinitions(task.runs)

    @property
    def lasting_mark(self) -> str:
        return ""

    def write_functions(self) -> None:
        table = UpstreamTable(self.found_in, self.reconcile)
        for prefix in table.always_in_conflict():
            conflict = f"Prefix {prefix} had conflicting output from different RUN lines for all functions"
            self.script_says(f"{conflict} in test {self.task.source.path}")
        if self.options.include_generated_funcs:
            self._write_every_prefix(table)
        for site in self.layout.sites:
            self.write(table.choose(site.name), site)

    def script_says(self, warning: str) -> None:
        """What LLVM's script would print here. Only a shim repeats it."""

    def script_stops(self, reason: str) -> None:
        """Where LLVM's script would give up. Only a shim does."""

    def away_from_home(self, lines: list[str]) -> list[str]:
        return lines

    def unused_prefixes(self, lines: Sequence[str]) -> set[str]:
        """LLVM's scripts list every prefix that they wrote no label for. A test that has that list keeps to it."""
        source, unlabelled = self.task.source, self.unlabelled_prefixes()
        if source.options.function:
            return unlabelled - prefixes_with_checks(unlabelled, lines, source.leader)
        used = {prefix for prefix in unlabelled - source.listed_as_unused if self.written.get(prefix)}
        if used and not source.is_new:
            before = self.coverage_before
            used = {prefix for prefix in used if prefix in before and set(before[prefix]) <= set(self.section_names)}
        return unlabelled - used

    def unlabelled_prefixes(self) -> set[str]:
        return {p for p in self.task.prefixes if not self.written.get(p, set()).difference(self.section_names)}

    def owes_sections(self) -> bool:
        return self.task.fill_gaps

    def _write_every_prefix(self, table: UpstreamTable) -> None:
        site = Site("", len(self.layout.lines), self.task.source.final_options)
        for run in self.task.runs:
            for prefix in run.prefixes:
                for name in table.order.get(prefix, ()):
                    if name in self.written[prefix]:
                        continue
                    if any(self.written.values()):
                        self.insertions[site.at].append(self.leader)
                    if function := table.held[prefix][name]:
                        self.write([Choice(prefix, run, function)], site)
