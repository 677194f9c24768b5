"""Generates the checks of a report at the end of the test, a paragraph for each block."""

from collections.abc import Collection, Iterator, Sequence
from functools import cached_property
from itertools import groupby

from litcheck_update.generators.generator import CheckGenerator, Coverage
from litcheck_update.generators.layout import Layout, Site
from litcheck_update.generators.prefixes import Choice
from litcheck_update.generators.task import Function, Run
from litcheck_update.kinds.mca.paragraphs import Paragraph, aligned, groups_at, paragraphs
from litcheck_update.kinds.mca.report import blocks, views
from litcheck_update.testfile.trailer import TRAILER


class McaGenerator(CheckGenerator):
    """A view is a function, and its blocks are the body. LLVM's script shares single lines among prefixes instead."""

    fills_gaps = True

    def split(self, run: Run) -> list[Function]:
        filled = [(name, block) for name, block in blocks(run.output) if block]
        functions = []
        for name, view in groupby(filled, key=lambda pair: pair[0]):
            functions.append(Function(name, tuple(block for _, block in view)))
        return functions

    def place(self) -> Layout:
        layout = Layout(fillable=self.printed_names)
        lines = layout.lines
        follows_check = False
        for line in self.task.source.lines:
            check = self.own.read(line)
            if check and check.prefix not in self._frozen:
                follows_check = True
            elif not line.strip():
                if not (follows_check and lines[-1:] == [""]):
                    lines.append(line)
            elif TRAILER not in line:
                lines.append(line)
                follows_check = False
        while lines and not lines[-1].strip():
            lines.pop()
        lines.append("")
        return layout

    def generate(self, choice: Choice, site: Site) -> list[str]:
        checks: list[str] = []
        for block in choice.function.body:
            checks += self._checks([(choice.prefix, line) for line in block.split("\n")])
        return checks

    def printed(self, run: Run) -> list[str]:
        return [view.name for view in views(run.output)]

    def insert_all(self) -> None:
        if self.quirks.takes_first_prefix:
            self._insert_as_upstream()
        else:
            super().insert_all()
        last = self.insertions[len(self.layout.lines)] or self.layout.lines
        while last and not last[-1]:
            last.pop()

    def coverage(self, lines: Sequence[str]) -> Coverage:
        """With shared lines, a view counts only if every block of it is checked, which the checks do not show."""
        found = super().coverage(lines)
        has_new_checks = lines is not self.task.source.lines and lines is not self.layout.lines
        if has_new_checks and self.quirks.takes_first_prefix:
            return {prefix: names for prefix, names in found.items() if prefix in self._frozen}
        return found

    def _insert_as_upstream(self) -> None:
        named = {run: list(blocks(run.output)) for run in self.task.runs}
        lists = aligned({run: [block for _, block in pairs] for run, pairs in named.items()})
        view_names = {run: (name for name, block in pairs if block) for run, pairs in named.items()}
        shared_by_all = [prefix for prefix, runs in self.sharing.items() if len(runs) == len(self.task.runs)]
        common = min(shared_by_all, default=None)
        missed: set[str] = set()
        for position in range(max(map(len, lists.values()), default=0)):
            groups = list(groups_at(position, lists))
            for paragraph in paragraphs(groups, common):
                ours = [(prefix, line) for prefix, line in paragraph if prefix not in self._frozen]
                self.insertions[len(self.layout.lines)] += self.finished(list(self._checks(ours, common)))
            for group in groups:
                for run in group.runs if group.block else ():
                    name = next(view_names[run])
                    prefixes = set(group.prefixes).intersection(run.prefixes)
                    if not prefixes:
                        missed.add(name)
                    for prefix in prefixes:
                        self.written[prefix].add(name)
        for covered in self.written.values():
            covered -= missed

    def _checks(self, paragraph: Paragraph, common: str | None = None) -> Iterator[str]:
        width = max(map(len, self.task.prefixes))
        suffix = ":     "
        previous_prefix, previous_count = None, 0
        for prefix, pairs in groupby(paragraph, key=lambda pair: pair[0]):
            lines = [line for _, line in pairs]
            if previous_prefix and (previous_count > 1 or common in (previous_prefix, prefix)):
                yield ""
            padding = " " * (width - len(prefix))
            for line in lines:
                yield f"{self.leader} {prefix}{suffix}{padding} {self.literals.escape(line)}".rstrip()
                suffix = "-NEXT:"
            previous_prefix, previous_count = prefix, len(lines)
        yield ""

    @cached_property
    def _frozen(self) -> Collection[str]:
        """The prefixes whose checks stay. LLVM's script takes one whose first check is a -NOT for hand-written."""
        if not self.quirks.places_by_patterns:
            return ()
        first_suffixes: dict[str, str] = {}
        for check in filter(None, map(self.own.read, self.task.source.lines)):
            first_suffixes.setdefault(check.prefix, check.suffix)
        return {prefix for prefix, suffix in first_suffixes.items() if suffix == "NOT"}
