"""The habits of update_mc_test_checks.py."""

from collections.abc import Mapping, Sequence
from functools import cached_property

from litcheck_update.generators.layout import Layout, Site
from litcheck_update.generators.prefixes import Choice
from litcheck_update.generators.shim import ShimGenerator, SkipsFile
from litcheck_update.generators.task import Function, Run, Task
from litcheck_update.generators.upstream import UpstreamGenerator
from litcheck_update.kinds.mc.generator import McGenerator
from litcheck_update.kinds.mc.lines import Units
from litcheck_update.kinds.mc.results import Result


class UpstreamMcGenerator(UpstreamGenerator, McGenerator):
    def __init__(self, task: Task) -> None:
        super().__init__(task)
        self._chosen: set[str] = set()

    def write_functions(self) -> None:
        McGenerator.write_functions(self)

    def function(self, name: str, result: Result) -> Function:
        return super().function(name, result._replace(diagnostics=result.diagnostics[:1]))

    def check_order(self, printed: Mapping[Run, Sequence[Function]]) -> None:
        pass

    def choose(self, texts: Mapping[Run, Function], site: Site) -> list[Choice]:
        """A prefix that holds covers its runs even where it is not chosen."""
        covered: set[Run] = set()
        choices = []
        for prefix in self._by_weight:
            runs = self.sharing[prefix]
            if all(texts[run] == texts[runs[0]] for run in runs[1:]):
                choices += [Choice(prefix, runs[0], texts[runs[0]])] if covered.isdisjoint(runs) else []
                covered.update(runs)
        self._chosen.update(choice.prefix for choice in choices)
        return sorted(choices, key=lambda choice: choice.prefix) if self._sorts_prefixes else choices

    def site_below(self, lines: Sequence[str], at: int) -> int:
        return at + 1

    def unlabelled_prefixes(self) -> set[str]:
        return set(self.task.prefixes - self._chosen)

    @cached_property
    def _by_weight(self) -> list[str]:
        return sorted(self.sharing, key=lambda prefix: -len(self.sharing[prefix]))

    @cached_property
    def _sorts_prefixes(self) -> bool:
        """The script has done so since LLVM 21, and no NOTE line tells which ran. The old checks may."""
        votes, above = 0, None
        for check in map(self.own.read, self.task.source.lines):
            if check and above and check.prefix != above.prefix:
                ranks = map(self._by_weight.index, (above.prefix, check.prefix))
                votes += (above.prefix < check.prefix) - (next(ranks) < next(ranks))
            above = check
        return votes > 0 if votes else self.options.version >= 6


class ShimMcGenerator(ShimGenerator, UpstreamMcGenerator):
    def keeps(self, line: str) -> bool:
        is_bare = line.strip() in (self.leader, f"{self.leader}.")
        return not is_bare and not (self.leader == "#" and "# COM: " in line)

    def code_lines(self, layout: Layout) -> list[str]:
        if not self.task.source.path.endswith((".s", ".txt")):
            raise SkipsFile("Expected .s and .txt, Skipping file : ")
        return [line.rstrip() for line in super().code_lines(layout)]

    def drop_repeats(self, units: Units) -> None:
        units.drop_repeats(by_first_line=True)

    def write_functions(self) -> None:
        super().write_functions()
        for site in self.layout.sites:
            self.insertions[site.at] = self.insertions[site.at] or [""]
