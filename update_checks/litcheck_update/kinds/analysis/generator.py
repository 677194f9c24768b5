"""Generates the block of checks for what an analysis says of a function."""

import re
from dataclasses import replace

from litcheck_update.generators.generator import CheckGenerator
from litcheck_update.generators.layout import Layout, Site
from litcheck_update.generators.prefixes import Choice
from litcheck_update.generators.preset import Preset
from litcheck_update.generators.style import StyleChange
from litcheck_update.generators.task import Function, Run, Task
from litcheck_update.generators.text import HEXADECIMAL, as_regex, filter_lines, scrub_keeping_indent, split_lines
from litcheck_update.kinds.analysis.functions import VPLAN, FunctionReport, headings, reports, reports_by_patterns
from litcheck_update.kinds.llvm.placement import DefineWalk

_INSTRUCTION = re.compile(r"^.*(?:%[\w.]+ = \w| for instruction:).*", re.MULTILINE)
_OF_GROUP = re.compile(r"(?<=group)0x[0-9a-f]+(?![^,()}\]:\s])")
_BEFORE_COLON = re.compile(r"0x[0-9a-f]+\)?:")
_VPLAN_VALUE = re.compile(r"vp<%(\d+)>(?![^,()}\]:\s])")
_BRACKETS = re.compile(r"\{\{+|\}\}+|\[\[+")

_CLOSERS_STAY = StyleChange("`}}` is not escaped", r"\}\}")
_ONLY_GROUPS = StyleChange("only the address of a group is a variable", "0x")
_VPLANS = StyleChange("VPlan's values are variables, and its headings are no -NEXT lines", "vp<%|VPlan")


class AnalysisGenerator(CheckGenerator):
    def __init__(self, task: Task, preset: Preset) -> None:
        super().__init__(task, preset)
        self._groups: dict[str, int] = {}
        """A number for each address."""
        self._defined_variables: set[str] = set()

    def split(self, run: Run) -> list[Function] | None:
        found = reports_by_patterns(run.output) if self.quirks.splits_by_patterns else reports(run.output)
        return None if found is None else [self._function(report, run.output) for report in found]

    def place(self) -> Layout:
        return DefineWalk(self).lay_out()

    def generate(self, choice: Choice, site: Site) -> list[str]:
        self._defined_variables.clear()
        if not self.quirks.keeps_plain_names:
            # Which addresses recur in other functions is the allocator's whim.
            self._groups.clear()
        lead = f"{self.leader} {choice.prefix}"
        lines = [f"{lead}-LABEL: {choice.function.head[0]}"]
        for line in choice.function.body:
            if line:
                lines.append(self._check(lead, line))
            elif self.checks_empty_lines:
                lines.append(f"{lead}-EMPTY:")
        if choice.function.body:
            lines.append(self.leader)
        return lines

    def printed(self, run: Run) -> list[str]:
        return [heading.name for heading in headings(run.output)]

    def reconcile(self, held: Function, new: Function) -> Function | None:
        return replace(new, loose=held.loose) if (held.head, held.loose) == (new.head, new.loose) else None

    def instructions_in(self, run: Run) -> re.Pattern[str]:
        return _INSTRUCTION

    def _function(self, report: FunctionReport, output: str) -> Function:
        text = output[report.start : report.end]
        if report.label.startswith(VPLAN):
            lines = filter_lines(split_lines(text.removesuffix("\n")), self.options)
            body = [line.rstrip() for line in lines]
        else:
            lines = filter_lines(split_lines(text), self.options)
            body = scrub_keeping_indent(lines, roughly=self.quirks.scrubs_roughly)
        head = (self._escape(report.label),)
        return Function(report.name, tuple(body), head, tuple(self._compared(body)), (report.start, report.end))

    def _compared(self, body: list[str]) -> list[str]:
        """With numbers for the addresses."""
        if self.quirks.scrubs_roughly:
            return [line.partition(";")[0].rstrip() for line in body]
        numbers: dict[str, str] = {}

        def number(found: re.Match[str]) -> str:
            return numbers.setdefault(found[0], f"\0{len(numbers)}") if self._is_address(found) else found[0]

        return [HEXADECIMAL.sub(number, line) for line in body]

    def _check(self, lead: str, line: str) -> str:
        pattern = HEXADECIMAL.sub(self._address_variable, self._escape(line))
        follows_directly = not self.options.filtered
        if ("vp<" in line or "VPlan" in line) and self.task.follows(_VPLANS):
            pattern = _VPLAN_VALUE.sub(self._vplan_variable, pattern)
            follows_directly = follows_directly and "VPlan" not in line
        return f"{lead}-NEXT:  {pattern}" if follows_directly else f"{lead}:  {pattern}"

    def _is_address(self, number: re.Match[str]) -> bool:
        shape = _OF_GROUP if self.task.follows(_ONLY_GROUPS) else _BEFORE_COLON
        return shape.match(number.string, number.start()) is not None or self.task.varies(number[0])

    def _address_variable(self, number: re.Match[str]) -> str:
        if not self._is_address(number):
            return number[0]
        group = self._groups.setdefault(number[0], len(self._groups) + 1)
        return self._variable(f"GRP{group}", "0x[0-9a-f]+")

    def _vplan_variable(self, value: re.Match[str]) -> str:
        return "vp<" + self._variable(f"VP{value[1]}", "%[0-9]+") + ">"

    def _variable(self, name: str, pattern: str) -> str:
        if name in self._defined_variables:
            return f"[[{name}]]"
        self._defined_variables.add(name)
        return f"[[{name}:{pattern}]]"

    def _escape(self, line: str) -> str:
        def escaped(brackets: re.Match[str]) -> str:
            if "}" in brackets[0] and self.task.follows(_CLOSERS_STAY):
                return brackets[0]
            return as_regex(brackets[0])

        return _BRACKETS.sub(escaped, line)
