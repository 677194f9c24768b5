"""Generates a function's entries into its body, where the checks of machine IR would go."""

from dataclasses import replace

from litcheck_update.generators.generator import CheckGenerator
from litcheck_update.generators.layout import Layout, Site
from litcheck_update.generators.prefixes import Choice
from litcheck_update.generators.preset import Preset
from litcheck_update.generators.task import Function, Run, Task
from litcheck_update.generators.text import collapse_gaps, filter_lines, split_lines
from litcheck_update.kinds.known_bits.functions import extents
from litcheck_update.kinds.mir.placement import MirWalk, is_in_block


class KnownBitsGenerator(CheckGenerator):
    separates_blocks = True

    def __init__(self, task: Task, preset: Preset) -> None:
        # LLVM's script records this flag and does not heed it.
        options = replace(task.source.options, include_generated_funcs=False)
        super().__init__(replace(task, source=replace(task.source, options=options)), preset)

    def split(self, run: Run) -> list[Function]:
        functions = []
        for extent in extents(run.output):
            label = self.literals.escape(run.output[extent.start : extent.body_start].strip())
            lines = split_lines(self.literals.escape(run.output[extent.body_start : extent.body_end]))
            entries = [collapse_gaps(line).strip() for line in filter_lines(lines, self.options)]
            functions.append(Function(extent.name, tuple(entries), (label,)))
        return functions

    def place(self) -> Layout:
        return MirWalk(self).lay_out()

    def generate(self, choice: Choice, site: Site) -> list[str]:
        lead = f"{self._margin(site)}{self.leader} {choice.prefix}"
        directive = lead if self.options.filtered else f"{lead}-NEXT"
        lines = [f"{lead}-LABEL: {choice.function.head[0]}"]
        lines += [f"{directive}: {entry}" for entry in choice.function.body]
        return lines

    def _margin(self, site: Site) -> str:
        """That of the body's first block. A line that is indented less would end the body."""
        lines = self.layout.lines
        if is_in_block(site) and self.quirks.places_by_patterns:
            return "  "
        nearby = range(site.at - 1, -1, -1) if is_in_block(site) else range(site.at, len(lines))
        for at in nearby:
            margin, block, _ = lines[at].partition("bb.")
            if block and not margin.strip():
                return margin
        return "  "
