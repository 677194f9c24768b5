"""Generates the block of checks for a machine function."""

import re
from collections.abc import Iterable, Iterator, Sequence

from litcheck_harness.reading.language import Extent
from litcheck_update.generators.generator import CheckGenerator
from litcheck_update.generators.layout import Layout, Site
from litcheck_update.generators.plan import Slot
from litcheck_update.generators.prefixes import Choice
from litcheck_update.generators.preset import Preset
from litcheck_update.generators.style import StyleChange
from litcheck_update.generators.task import Function, Run
from litcheck_update.generators.text import split_lines
from litcheck_update.kinds.mir.filters import GAP, filtered
from litcheck_update.kinds.mir.functions import documents
from litcheck_update.kinds.mir.placement import MirWalk, is_in_block
from litcheck_update.kinds.mir.registers import MORE_FLAGS, with_variables
from litcheck_update.testfile.flags import Switch

FIXED_STACK = Switch("--print-fixed-stack", "print_fixed_stack", "check the fixed stack")

_FILTERS = StyleChange("filters have an effect", usual_from=1)
_FIXED_STACK = re.compile(r"^fixedStack: *(?:\[\])? *\n((?: .*\n)*)", re.MULTILINE)
_PLAIN_NAME = re.compile(r"[\w.-]+", re.ASCII)
_INSTRUCTION = re.compile(
    r"^(?: {4}|\t| {2}(?!\w+:))(?:[^;=\n]*[%$][^=\n]* = )?(?:[a-z-]+ )*?[A-Zt][A-Z0-9]\w*\b(?!:).*", re.MULTILINE
)


class MirGenerator(CheckGenerator):
    """The head of a function holds its name as printed, and then its fixed stack if that is compared."""

    separates_blocks = True

    def split(self, run: Run) -> list[Function]:
        functions = [self._function(extent, run.output) for extent in documents(run.output)]
        if self.quirks.splits_by_patterns:
            return [function for function in functions if _PLAIN_NAME.fullmatch(function.head[0])]
        return functions

    def place(self) -> Layout:
        return MirWalk(self).lay_out()

    def generate(self, choice: Choice, site: Site) -> list[str]:
        body = choice.function.body
        if self.quirks.places_by_patterns:
            # LLVM's script leaves out the block's label if the test has one block, whatever the output has.
            body = body[1:] if is_in_block(site) else body
            return self.checks(choice, body) if body else []
        if not is_in_block(site):
            return self.checks(choice, body)
        blocks = sum(line.startswith("  bb.") for line in body)
        if blocks == 1 and (len(body) > 1 or self.options.filtered):
            body = body[1:]
        return self.checks(choice, body, margin=4)

    def checks(self, choice: Choice, body: Sequence[str], margin: int | None = None) -> list[str]:
        """By default they are indented as the body is."""
        name, *stack = choice.function.head
        if body and body[0] == GAP:
            body = body[1:]
        indent = len(body[0]) - len(body[0].lstrip(" ")) if body else 2
        lead = " " * (indent if margin is None else margin) + f"{self.leader} {choice.prefix}"
        label_end = "{{$}}" if self.preset is Preset.STRICT else ""
        lines = [f"{lead}-LABEL: name: {name}{label_end}"]
        if self.options[FIXED_STACK] and stack:
            lines.append(f"{lead}: fixedStack:")
            lines += [f"{lead}-NEXT: {line}" for line in split_lines(stack[0])]
        directive = lead
        for line in body:
            if line == GAP:
                directive = lead
            elif line.strip():
                lines.append(f"{directive}: {line[indent:].rstrip()}")
                directive = f"{lead}-NEXT"
            else:
                lines.append(f"{lead}-NEXT: " + "{{" + line + "$}}")
        return lines

    def printed(self, run: Run) -> list[str]:
        return [extent.name for extent in documents(run.output)]

    def instructions_in(self, run: Run) -> re.Pattern[str]:
        return _INSTRUCTION

    def between_functions(self, checks: list[str]) -> list[str]:
        """With no separators: the next update could not tell a bare `#` from the author's own."""
        if self.task.source.leader != self.leader:
            checks = [check for check in checks if check.strip() != self.leader]
        return super().between_functions(checks)

    def plan(self) -> Iterable[Slot]:
        return self._plan_as_upstream() if self.quirks.takes_first_prefix else super().plan()

    def _plan_as_upstream(self) -> Iterator[Slot]:
        """This script tries a run's prefixes from the most widely shared, and overlooks a run that lacks a function."""
        held: dict[tuple[str, str], Function | None] = {}
        for run in self.task.runs:
            for function in self.functions(run):
                for prefix in run.prefixes:
                    if held.setdefault((prefix, function.name), function) != function:
                        held[prefix, function.name] = None
        for site in self.layout.sites:
            choices: dict[str, Choice] = {}
            for run in self.task.runs:
                for prefix in sorted(run.prefixes, key=lambda prefix: -len(self.sharing[prefix])):
                    if agreed := held.get((prefix, site.name)):
                        choices.setdefault(prefix, Choice(prefix, run, agreed))
                        break
            yield Slot(list(choices.values()), site)

    def _function(self, extent: Extent, output: str) -> Function:
        escape = self.literals.escape
        name_line = output[extent.start : output.find("\n", extent.start)]
        head = [escape(name_line.removeprefix("name:").lstrip())]
        if self.options[FIXED_STACK] or self.quirks.scrubs_roughly:
            stack = _FIXED_STACK.search(output, extent.start, extent.body_start)
            if stack:
                head.append(stack[1])
        lines = split_lines(escape(output[extent.body_start : extent.body_end]).removesuffix("\n"))
        body = list(with_variables(lines, self.literals.variable, more_flags=self.task.follows(MORE_FLAGS)))
        if self._heeds_filters():
            body = list(filtered(body, self.options))
        return Function(extent.name, tuple(body), tuple(head), span=(extent.start, extent.body_end))

    def _heeds_filters(self) -> bool:
        """LLVM 21's script records them and checks every line all the same."""
        return bool(self.options.filters) and (not self.task.source.keeps_note or self.task.follows(_FILTERS))
