"""Writes a function's entries into its body, where the checks of machine IR would go."""

from collections.abc import Iterator
from dataclasses import replace

from litcheck_update.generators.layout import Layout, Site
from litcheck_update.generators.prefixes import Choice
from litcheck_update.generators.shim import ShimGenerator
from litcheck_update.generators.task import Function, Run, Task
from litcheck_update.generators.text import collapse_gaps, filter_lines, split_lines
from litcheck_update.kinds.known_bits.functions import extents
from litcheck_update.kinds.llvm.base import LlvmGenerator, UpstreamLlvmGenerator
from litcheck_update.kinds.mir import placement


class KnownBitsGenerator(LlvmGenerator):
    separates_blocks = True
    habits = placement.Habits()

    def __init__(self, task: Task) -> None:
        super().__init__(task)
        self.options = replace(self.options, include_generated_funcs=False)

    def functions(self, run: Run) -> list[Function]:
        found = []
        for name, start, body_start, body_end, _ in extents(run.output):
            entries = filter_lines(split_lines(self.literals.escape(run.output[body_start:body_end])), self.options)
            label = self.literals.escape(run.output[start:body_start].strip())
            found.append(Function(name, tuple(collapse_gaps(line).strip() for line in entries), (label,)))
        return found

    def lay_out(self) -> Layout:
        return placement.lay_out(self.task, self.own, self.habits)

    def block(self, choice: Choice, site: Site) -> list[str]:
        return list(self.checks(choice, self.margin(site), "" if self.options.filtered else "-NEXT"))

    def checks(self, choice: Choice, margin: str, suffix: str, indent: str = "") -> Iterator[str]:
        lead = f"{margin}{self.leader} {choice.prefix}"
        yield f"{lead}-LABEL: {choice.function.head[0]}"
        yield from (f"{lead}{suffix}: {indent}{entry}" for entry in choice.function.body)

    def margin(self, site: Site) -> str:
        """That of the body's first block. A line that is indented less would end the body."""
        lines = self.layout.lines
        nearby = range(site.at - 1, -1, -1) if _is_in_block(site) else range(site.at, len(lines))
        block = next((lines[at] for at in nearby if lines[at].lstrip().startswith("bb.")), "  ")
        return block[: len(block) - len(block.lstrip())]


class UpstreamKnownBitsGenerator(UpstreamLlvmGenerator, KnownBitsGenerator):
    """Only the shim writes the script's block for a function of several blocks, which llc cannot read."""

    habits = placement.UPSTREAM_HABITS

    def margin(self, site: Site) -> str:
        return "  " if _is_in_block(site) else super().margin(site)


class ShimKnownBitsGenerator(ShimGenerator, UpstreamKnownBitsGenerator):
    def block(self, choice: Choice, site: Site) -> list[str]:
        if _is_in_block(site):
            return list(self.checks(choice, "  ", "-NEXT"))
        label, *entries = self.checks(choice, "", "-NEXT", indent="  ")
        return [label, f"{self.leader} {choice.prefix}-NEXT: {{{{$}}}}", *entries]


def _is_in_block(site: Site) -> bool:
    return isinstance(site, placement.MirSite) and site.single_block
