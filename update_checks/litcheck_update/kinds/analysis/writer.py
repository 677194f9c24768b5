"""Writes the block of checks for what an analysis says of a function."""

import re
from dataclasses import replace

from litcheck_update.kinds.analysis.functions import headings
from litcheck_update.kinds.llvm.base import LlvmWriter
from litcheck_update.writers.layout import Site
from litcheck_update.writers.prefixes import Choice
from litcheck_update.writers.task import Function, Run
from litcheck_update.writers.text import HEAP_ADDRESS, as_regex, filter_lines, scrub_keeping_indent, split_lines

GROUP_ADDRESS = re.compile(r"0x[0-9a-f]+(?=\)?:)")


class AnalysisWriter(LlvmWriter):
    address = re.compile(f"{GROUP_ADDRESS.pattern}|{HEAP_ADDRESS}")
    special = re.compile(r"\{\{+|\}\}+|\[\[+")

    def printed(self, run: Run) -> list[str]:
        return [heading.name for heading in headings(run.output)]

    def functions(self, run: Run) -> list[Function] | None:
        found = list(headings(run.output))
        ends = [*(heading.start for heading in found[1:]), len(run.output)]
        return [self.function(h.name, h.label, run.output[h.end : end]) for h, end in zip(found, ends, strict=False)]

    def function(self, name: str, label: str, text: str) -> Function:
        body = scrub_keeping_indent(filter_lines(split_lines(text), self.options))
        return Function(name, tuple(body), (self._escape(label),), tuple(self.compared(body)))

    def compared(self, body: list[str]) -> list[str]:
        numbers: dict[str, str] = {}
        return [
            self.address.sub(lambda found: numbers.setdefault(found[0], f"\0{len(numbers)}"), line) for line in body
        ]

    def reconcile(self, held: Function, new: Function) -> Function | None:
        return replace(new, loose=held.loose) if (held.head, held.loose) == (new.head, new.loose) else None

    def group_numbers(self) -> dict[str, int]:
        """Afresh for each block: which addresses recur in other functions is the allocator's whim."""
        return {}

    def block(self, choice: Choice, site: Site) -> list[str]:
        lead, groups, defined = f"{self.sign} {choice.prefix}", self.group_numbers(), set[str]()

        def variable(address: re.Match[str]) -> str:
            name = f"GRP{groups.setdefault(address[0], len(groups) + 1)}"
            first = name not in defined
            defined.add(name)
            return f"[[{name}:0x[0-9a-f]+]]" if first else f"[[{name}]]"

        lines = [f"{lead}-LABEL: {choice.function.head[0]}"]
        for line in choice.function.body:
            if line:
                pattern = self.address.sub(variable, self._escape(line))
                lines.append(f"{lead}:  {pattern}" if self.options.filtered else f"{lead}-NEXT:  {pattern}")
            elif self.checks_empty_lines():
                lines.append(f"{lead}-EMPTY:")
        return [*lines, self.sign] if choice.function.body else lines

    def _escape(self, line: str) -> str:
        return self.special.sub(lambda run: as_regex(run[0]), line)
