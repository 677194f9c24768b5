"""The habits of update_mir_test_checks.py."""

import re
from collections.abc import Iterator, Mapping

from litcheck_harness.shell.checkers import option_values
from litcheck_update.generators.layout import Site
from litcheck_update.generators.prefixes import Choice
from litcheck_update.generators.shim import ShimGenerator, SkipsFile
from litcheck_update.generators.task import Function, Run
from litcheck_update.kinds.llvm.base import UpstreamLlvmGenerator
from litcheck_update.kinds.mir import placement
from litcheck_update.kinds.mir.generator import FIXED_STACK, MirGenerator

_PLAIN_NAME = re.compile(r"[\w.-]+", re.ASCII)


class UpstreamMirGenerator(UpstreamLlvmGenerator, MirGenerator):
    habits = placement.UPSTREAM_HABITS

    def functions(self, run: Run) -> list[Function]:
        return [function for function in super().functions(run) if _PLAIN_NAME.fullmatch(function.head[0])]

    def compares_fixed_stack(self) -> bool:
        return True

    def write_functions(self) -> None:
        held: dict[str, dict[str, Function | None]] = {prefix: {} for prefix in self.sharing}
        for run in self.task.runs:
            for function in self.found_in[run] or ():
                for prefix in run.prefixes:
                    if held[prefix].setdefault(function.name, function) != function:
                        held[prefix][function.name] = None
        for site in self.layout.sites:
            self.write(self._choose(held, site.name), site)

    def block(self, choice: Choice, site: Site) -> list[str]:
        (name, *stack), body = choice.function.head, choice.function.body
        body = body[1:] if isinstance(site, placement.MirSite) and site.single_block else body
        if not body:
            self.script_says(f"Function has no instructions to check: {name}: {self.task.source.path}")
            return []
        if self.options[FIXED_STACK] and not stack:
            self.script_stops(f"llc prints no fixed stack for {name}")
        return self.checks(choice, body)

    def _choose(self, held: Mapping[str, Mapping[str, Function | None]], name: str) -> Iterator[Choice]:
        chosen: set[str] = set()
        for run in self.task.runs:
            for prefix in sorted(run.prefixes, key=lambda prefix: -len(self.sharing[prefix])):
                if prefix in chosen:
                    break
                if function := held[prefix].get(name):
                    chosen.add(prefix)
                    yield Choice(prefix, run, function)
                    break
            else:
                self.script_says(f"Found conflicting asm for function: {name}: {self.task.source.path}")


class ShimMirGenerator(ShimGenerator, UpstreamMirGenerator):
    def write_checks(self) -> None:
        if not all(self.named_triple(run) or any(option_values(run.tool, "march")) for run in self.task.runs):
            raise SkipsFile("No triple found: skipping file")
        super().write_checks()
