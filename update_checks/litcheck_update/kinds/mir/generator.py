"""Writes the block of checks for a machine function."""

import re
from collections.abc import Sequence

from litcheck_update.generators.layout import Layout, Site
from litcheck_update.generators.prefixes import Choice
from litcheck_update.generators.style import Change
from litcheck_update.generators.task import Function, Run
from litcheck_update.generators.text import split_lines
from litcheck_update.kinds.llvm.base import LlvmGenerator
from litcheck_update.kinds.mir import placement
from litcheck_update.kinds.mir.filters import GAP, filtered
from litcheck_update.kinds.mir.functions import documents
from litcheck_update.kinds.mir.registers import MORE_FLAGS, with_variables
from litcheck_update.testfile.flags import Switch

FIXED_STACK = Switch("--print-fixed-stack", "print_fixed_stack", "check the fixed stack")
_FILTERS = Change("filters have an effect", usual_from=1)
_FIXED_STACK = re.compile(r"^fixedStack: *(?:\[\])? *\n((?: .*\n)*)", re.MULTILINE)


class MirGenerator(LlvmGenerator):
    separates_blocks = True
    habits = placement.Habits()
    label_end = ""
    code = re.compile(
        r"^(?: {4}|\t| {2}(?!\w+:))(?:[^;=\n]*[%$][^=\n]* = )?(?:[a-z-]+ )*?[A-Zt][A-Z0-9]\w*\b(?!:).*", re.M
    )

    def printed(self, run: Run) -> list[str]:
        return [extent.name for extent in documents(run.output)]

    def functions(self, run: Run) -> list[Function]:
        found, text, escape = [], run.output, self.literals.escape
        for name, start, body_start, body_end, _ in documents(text):
            lines = split_lines(escape(text[body_start:body_end]).removesuffix("\n"))
            stack = _FIXED_STACK.search(text, start, body_start) if self.compares_fixed_stack() else None
            label = escape(text[start : text.find("\n", start)].removeprefix("name:").lstrip())
            body = with_variables(lines, self.literals.variable, more_flags=self.task.follows(MORE_FLAGS))
            body = filtered(list(body), self.options) if self._heeds_filters() else body
            head = (label, stack[1]) if stack else (label,)
            found.append(Function(name, tuple(body), head, span=(start, body_end)))
        return found

    def _heeds_filters(self) -> bool:
        """LLVM 21's script records them and checks every line all the same."""
        return bool(self.options.filters) and (not self.task.source.keeps_note or self.task.follows(_FILTERS))

    def compares_fixed_stack(self) -> bool:
        return bool(self.options[FIXED_STACK])

    def lay_out(self) -> Layout:
        return placement.lay_out(self.task, self.own, self.habits)

    def block(self, choice: Choice, site: Site) -> list[str]:
        body, in_block = choice.function.body, isinstance(site, placement.MirSite) and site.single_block
        is_single = (
            in_block
            and (len(body) > 1 or self.options.filtered)
            and sum(line.startswith("  bb.") for line in body) == 1
        )
        return self.checks(choice, body[1:] if is_single else body, margin=4 if in_block else None)

    def checks(self, choice: Choice, body: Sequence[str], margin: int | None = None) -> list[str]:
        """By default they are indented as the body is."""
        name, *stack = choice.function.head
        body = body[1:] if body and body[0] == GAP else body
        indent = len(body[0]) - len(body[0].lstrip(" ")) if body else 2
        lead = directive = f"{' ' * (indent if margin is None else margin)}{self.leader} {choice.prefix}"
        lines = [f"{lead}-LABEL: name: {name}{self.label_end}"]
        if self.options[FIXED_STACK] and stack:
            lines += [f"{lead}: fixedStack:", *(f"{lead}-NEXT: {line}" for line in split_lines(stack[0]))]
        for line in body:
            if line == GAP:
                directive = lead
            elif line.strip():
                lines.append(f"{directive}: {line[indent:].rstrip()}")
                directive = f"{lead}-NEXT"
            else:
                lines.append(f"{lead}-NEXT: {{{{{line}$}}}}")
        return lines


class StrictMirGenerator(MirGenerator):
    label_end = "{{$}}"
