"""Writes the checks of a report at the end of the test, a paragraph for each block."""

from collections.abc import Collection, Iterator, Sequence
from functools import cached_property
from itertools import groupby

from litcheck_update.generators.generator import CheckGenerator
from litcheck_update.generators.layout import Layout, Site
from litcheck_update.generators.prefixes import Choice
from litcheck_update.generators.shim import ShimGenerator
from litcheck_update.generators.task import Function, Run
from litcheck_update.generators.upstream import UpstreamGenerator
from litcheck_update.kinds.mca.paragraphs import Group, Paragraph, aligned, groups_at, paragraphs
from litcheck_update.kinds.mca.report import blocks, views
from litcheck_update.testfile.flags import Switch
from litcheck_update.testfile.trailer import TRAILER

_QUIET = Switch("-w", "no_warnings", "print no warnings", recorded=False)
_STRICT = Switch("-Werror", "warnings_fail", "fail where there is a warning", recorded=False)
WARNING_FLAGS = (_QUIET, _STRICT)


class McaGenerator(CheckGenerator):
    """Each view is checked whole under one prefix."""

    fills_gaps = True

    @cached_property
    def fillable(self) -> Collection[str]:
        return self.printed_names

    def printed(self, run: Run) -> list[str]:
        return [view.name for view in views(run.output)]

    def functions(self, run: Run) -> list[Function]:
        filled = ((name, block) for name, block in blocks(run.output) if block)
        return [Function(name, tuple(b for _, b in view)) for name, view in groupby(filled, key=lambda pair: pair[0])]

    def lay_out(self) -> Layout:
        layout, follows_check = Layout(), False
        for line in self.task.source.lines:
            check = self.own.read(line)
            if check and check.prefix not in self.frozen:
                layout.drop(line, check)
                follows_check = True
            elif line.strip() and TRAILER not in line:
                layout.lines.append(line)
                follows_check = False
            elif not line.strip() and not (follows_check and layout.lines[-1:] == [""]):
                layout.lines.append(line)
        while layout.lines and not layout.lines[-1].strip():
            layout.lines.pop()
        layout.lines.append("")
        return layout

    @cached_property
    def frozen(self) -> Collection[str]:
        """The prefixes whose checks stay as they are."""
        return ()

    def write_checks(self) -> None:
        self.write_functions()
        last = self.insertions[len(self.layout.lines)] or self.layout.lines
        while last and not last[-1]:
            last.pop()

    def block(self, choice: Choice, site: Site) -> list[str]:
        texts = ([(choice.prefix, line) for line in block.split("\n")] for block in choice.function.body)
        return [line for paragraph in texts for line in self.checks(paragraph)]

    def checks(self, paragraph: Paragraph, common: str | None = None) -> Iterator[str]:
        width, suffix = max(map(len, self.task.prefixes)), ":     "
        stretches = [(prefix, [line for _, line in pairs]) for prefix, pairs in groupby(paragraph, lambda p: p[0])]
        for position, (prefix, lines) in enumerate(stretches):
            before, previous = stretches[position - 1]
            if position and (len(previous) > 1 or common in (before, prefix)):
                yield ""
            for line in lines:
                padding = " " * (width - len(prefix))
                yield f"{self.leader} {prefix}{suffix}{padding} {self.literals.escape(line)}".rstrip()
                suffix = "-NEXT:"
        yield ""


class UpstreamMcaGenerator(UpstreamGenerator, McaGenerator):
    @cached_property
    def frozen(self) -> Collection[str]:
        """A prefix whose first check is a -NOT is taken for hand-written."""
        checks = reversed([check for check in map(self.own.read, self.task.source.lines) if check])
        return {prefix for prefix, suffix in {c.prefix: c.suffix for c in checks}.items() if suffix == "NOT"}

    def write_functions(self) -> None:
        named = {run: list(blocks(run.output)) for run in self.task.runs}
        lists = aligned({run: [block for _, block in pairs] for run, pairs in named.items()})
        names = {run: (name for name, block in pairs if block) for run, pairs in named.items()}
        lines, common = self.insertions[len(self.layout.lines)], self._common_prefix()
        missed: set[str] = set()
        used: set[str] = set()
        for position in range(max(map(len, lists.values()), default=0)):
            groups = list(groups_at(position, lists))
            written = paragraphs(groups, common)
            used.update(prefix for paragraph in written for prefix, _ in paragraph)
            for paragraph in written:
                lines += self.literals.defuse(
                    list(self.checks([p for p in paragraph if p[0] not in self.frozen], common))
                )
            for group in (group for group in groups if group.block):
                self._complain(group)
                for run in group.runs:
                    name, prefixes = next(names[run]), set(group.prefixes).intersection(run.prefixes)
                    missed.update(() if prefixes else [name])
                    for prefix in prefixes:
                        self.written[prefix].add(name)
        for covered in self.written.values():
            covered -= missed
        self._complain_of_prefixes(used)

    def coverage(self, lines: Sequence[str]) -> dict[str, Collection[str]]:
        """A view counts only if every block of it is checked, which the checks alone do not show."""
        found = super().coverage(lines)
        is_candidate = lines is not self.task.source.lines and lines is not self.layout.lines
        return {p: names for p, names in found.items() if p in self.frozen or not is_candidate}

    def _common_prefix(self) -> str | None:
        common = sorted(prefix for prefix, runs in self.sharing.items() if len(runs) == len(self.task.runs))
        if len(common) > 1:
            self.script_says(f"Multiple prefixes common to all RUN lines: {set(common)}")
        return next(iter(common), None)

    def _complain(self, group: Group) -> None:
        for choice in (choice for choice in group.choices if len(choice) > 1):
            all_, others = ",".join(choice), ",".join(choice[1:])
            self.script_says(f"Multiple prefixes generating same output: {all_} (discarding {others})")
        if not group.choices:
            self.script_stops(f"block not captured by existing prefixes:\n\n{group.block}")

    def _complain_of_prefixes(self, used: set[str]) -> None:
        for prefix in sorted(used.intersection(self.frozen)):
            self.script_says(f'not writing for prefix {prefix} due to presence of "{prefix}-NOT:" in input file.')
        if unused := sorted(self.task.prefixes.difference(used, self.frozen)):
            self.script_stops(f"unused prefixes: {unused}")


class ShimMcaGenerator(ShimGenerator, UpstreamMcaGenerator):
    def script_says(self, warning: str) -> None:
        if self.options[_STRICT]:
            self.script_stops(warning)
        if not self.options[_QUIET] and warning not in self.warnings:
            super().script_says(warning)

    @cached_property
    def frozen(self) -> Collection[str]:
        return {check.prefix for check in map(self.own.read, self.task.source.lines) if check and check.suffix == "NOT"}

    def lay_out(self) -> Layout:
        layout, frozen = Layout(), set[str]()
        for line in self.task.source.lines:
            check, text = self.own.read(line), line.strip()
            if check and check.suffix == "NOT" and line.startswith("#"):
                frozen.add(check.prefix)
            if check and not (check.prefix in frozen and line.startswith("#")):
                layout.drop(line, check)
            elif text not in (";", ";.") and (text or layout.lines[-1:] != [""]):
                layout.lines.append(f"  {text}" if text and line[0].isspace() else text)
        layout.lines += [""] if layout.lines[-1:] != [""] else []
        return layout
