"""Writes the block of checks for what an analysis says of a function."""

import re
from dataclasses import replace

from litcheck_update.generators.layout import Site
from litcheck_update.generators.prefixes import Choice
from litcheck_update.generators.style import Change
from litcheck_update.generators.task import Function, Run
from litcheck_update.generators.text import HEXADECIMAL, as_regex, filter_lines, scrub_keeping_indent, split_lines
from litcheck_update.kinds.analysis.functions import VPLAN, headings
from litcheck_update.kinds.llvm.base import LlvmGenerator

_OF_GROUP = re.compile(r"(?<=group)0x[0-9a-f]+(?![^,()}\]:\s])")
_BEFORE_COLON = re.compile(r"0x[0-9a-f]+\)?:")
_VPLAN_VALUE = re.compile(r"vp<%(\d+)>(?![^,()}\]:\s])")

_CLOSERS_STAY = Change("`}}` is not escaped", r"\}\}")
_ONLY_GROUPS = Change("only the address of a group is a variable", "0x")
_VPLANS = Change("VPlan's values are variables, and its headings are no -NEXT lines", "vp<%|VPlan")


class AnalysisGenerator(LlvmGenerator):
    code = re.compile(r"^.*(?:%[\w.]+ = \w| for instruction:).*", re.MULTILINE)

    def printed(self, run: Run) -> list[str]:
        return [heading.name for heading in headings(run.output)]

    def functions(self, run: Run) -> list[Function] | None:
        found = list(headings(run.output))
        ends = [*(heading.start for heading in found[1:]), len(run.output)]
        return [self.function(h.name, h.label, run.output, (h.end, end)) for h, end in zip(found, ends, strict=False)]

    def function(self, name: str, label: str, output: str, span: tuple[int, int]) -> Function:
        text, is_plan = output[span[0] : span[1]], label.startswith(VPLAN)
        lines = filter_lines(split_lines(text.removesuffix("\n") if is_plan else text), self.options)
        body = (
            [line.rstrip() for line in lines]
            if is_plan
            else scrub_keeping_indent(lines, as_script=self.follows_upstream)
        )
        return Function(name, tuple(body), (self._escape(label),), tuple(self.compared(body)), span)

    def compared(self, body: list[str]) -> list[str]:
        numbers: dict[str, str] = {}

        def number(found: re.Match[str]) -> str:
            return numbers.setdefault(found[0], f"\0{len(numbers)}") if self.is_address(found) else found[0]

        return [HEXADECIMAL.sub(number, line) for line in body]

    def reconcile(self, held: Function, new: Function) -> Function | None:
        return replace(new, loose=held.loose) if (held.head, held.loose) == (new.head, new.loose) else None

    def is_address(self, number: re.Match[str]) -> bool:
        return self.is_address_to_script(number) or self.task.varies(number[0])

    def is_address_to_script(self, number: re.Match[str]) -> bool:
        shape = _OF_GROUP if self.task.follows(_ONLY_GROUPS) else _BEFORE_COLON
        return shape.match(number.string, number.start()) is not None

    def escapes_brackets(self) -> bool:
        return True

    def group_numbers(self) -> dict[str, int]:
        """Afresh for each block: which addresses recur in other functions is the allocator's whim."""
        return {}

    def block(self, choice: Choice, site: Site) -> list[str]:
        lead, groups, defined = f"{self.leader} {choice.prefix}", self.group_numbers(), set[str]()

        def variable(name: str, pattern: str) -> str:
            first = name not in defined
            defined.add(name)
            return f"[[{name}:{pattern}]]" if first else f"[[{name}]]"

        def address(found: re.Match[str]) -> str:
            if not self.is_address(found):
                return found[0]
            return variable(f"GRP{groups.setdefault(found[0], len(groups) + 1)}", "0x[0-9a-f]+")

        lines = [f"{lead}-LABEL: {choice.function.head[0]}"]
        for line in choice.function.body:
            pattern = HEXADECIMAL.sub(address, self._escape(line))
            knows_plans = ("vp<" in line or "VPlan" in line) and self.task.follows(_VPLANS)
            if knows_plans:
                pattern = _VPLAN_VALUE.sub(lambda value: f"vp<{variable(f'VP{value[1]}', '%[0-9]+')}>", pattern)
            if line:
                is_loose = self.options.filtered or (knows_plans and "VPlan" in line)
                lines.append(f"{lead}:  {pattern}" if is_loose else f"{lead}-NEXT:  {pattern}")
            elif self.checks_empty_lines():
                lines.append(f"{lead}-EMPTY:")
        return [*lines, self.leader] if choice.function.body else lines

    def _escape(self, line: str) -> str:
        def escaped(run: re.Match[str]) -> str:
            stays = self.task.follows(_CLOSERS_STAY) if "}" in run[0] else "[" in run[0] and not self.escapes_brackets()
            return run[0] if stays else as_regex(run[0])

        return re.sub(r"\{\{+|\}\}+|\[\[+", escaped, line)
