"""The blocks that LLVM's scripts give a test: in the test's order, each under the first prefix that has no conflict.

Take runs with the prefixes `CHECK,A` and `CHECK,B`. A function that both print alike goes under CHECK, and one that
differs under A and under B. If the second run had only `CHECK`, it would get no checks of that function.
"""

from collections.abc import Iterator, Mapping, Sequence

from litcheck_update.generators.layout import Layout, Site
from litcheck_update.generators.plan import Slot
from litcheck_update.generators.prefixes import Choice, Reconcile
from litcheck_update.generators.task import Function, Run
from litcheck_update.testfile.source import TestSource


def plan_as_upstream(
    functions: Mapping[Run, Sequence[Function] | None], layout: Layout, source: TestSource, reconcile: Reconcile
) -> Iterator[Slot]:
    table = _PrefixTable(functions, reconcile)
    if source.options.include_generated_funcs:
        yield from table.under_every_prefix(Site("", len(layout.lines), source.final_options))
    for site in layout.sites:
        yield Slot(table.choose(site.name), site)


class _PrefixTable:
    """What each prefix holds of each function. None stands for a conflict."""

    def __init__(self, functions: Mapping[Run, Sequence[Function] | None], reconcile: Reconcile) -> None:
        self._runs = list(functions)
        self._held: dict[str, dict[str, Function | None]] = {p: {} for run in functions for p in run.prefixes}
        self._order: dict[str, list[str]] = {}
        """The functions of the first run that has the prefix."""
        for run, printed in functions.items():
            if printed is None:
                continue
            for function in printed:
                for prefix in run.prefixes:
                    self._add(prefix, function, reconcile)
            for prefix in run.prefixes:
                self._order.setdefault(prefix, [function.name for function in printed])

    def _add(self, prefix: str, function: Function, reconcile: Reconcile) -> None:
        held = self._held[prefix]
        if function.name not in held:
            is_missing_from_earlier_run = prefix in self._order
            held[function.name] = None if is_missing_from_earlier_run else function
        elif (old := held[function.name]) and old != function:
            held[function.name] = reconcile(old, function)

    def choose(self, name: str) -> list[Choice]:
        excluded: set[str] = set()
        for run in self._runs:
            if any(name not in self._held[prefix] for prefix in run.prefixes):
                excluded.update(run.prefixes)
        choices: dict[str, Choice] = {}
        for run in self._runs:
            for prefix in run.prefixes:
                if prefix in choices:
                    break
                if prefix not in excluded and (function := self._held[prefix][name]):
                    choices[prefix] = Choice(prefix, run, function)
                    if function.body:
                        break
        return list(choices.values())

    def under_every_prefix(self, site: Site) -> Iterator[Slot]:
        """For --include-generated-funcs. A conflict still leaves its bare comment."""
        done: set[tuple[str, str]] = set()
        for run in self._runs:
            for prefix in run.prefixes:
                for name in self._order.get(prefix, ()):
                    function = self._held[prefix][name]
                    if function is None:
                        yield Slot([], site, is_set_apart=True)
                    elif (prefix, name) not in done:
                        done.add((prefix, name))
                        yield Slot([Choice(prefix, run, function)], site, is_set_apart=True)
