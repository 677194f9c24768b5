"""Generates the checks of MLIR: above each function, and beside the rest of each section."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import pairwise

from litcheck_harness.reading.checks import CheckLine
from litcheck_update.generators.generator import CheckGenerator, Coverage
from litcheck_update.generators.layout import Layout, Site
from litcheck_update.generators.prefixes import Choice
from litcheck_update.generators.renaming import with_old_names
from litcheck_update.generators.task import Function, Run
from litcheck_update.generators.text import collapse_gaps, filter_lines, split_lines
from litcheck_update.kinds.llvm.other_languages import above_expectations
from litcheck_update.kinds.mlir.units import SPLIT_MARK, function_in, read_checks, unit_name, units
from litcheck_update.kinds.mlir.variables import with_variables
from litcheck_update.testfile.flags import RESET_NAMES

_PREDECESSORS = re.compile(r"\s+// (?:\d+ preds|pred|no predecessors).*")
_FIRST_VARIABLE = re.compile(r"[%^]\[\[")


class MlirGenerator(CheckGenerator):
    fills_gaps = True

    def printed(self, run: Run) -> list[str]:
        return [name for name, _ in units(split_lines(run.output))]

    def split(self, run: Run) -> list[Function]:
        found = []
        for name, (first, *rest) in units(split_lines(run.output)):
            lines = (_PREDECESSORS.sub("", line) for line in [first, *filter_lines(rest, self.options)])
            found.append(Function(name, tuple(collapse_gaps(line).rstrip() for line in lines)))
        return found

    def coverage(self, lines: Sequence[str]) -> Coverage:
        covered: defaultdict[str, set[str]] = defaultdict(set)
        for _, check, unit in self._read(lines):
            if check:
                covered[check.prefix].add(unit)
        return covered

    def place(self) -> Layout:
        source, only = self.task.source, self.options.function
        layout = Layout()
        section = 0
        first_site = 0
        first_check: int | None = None
        for (line, check, unit), options in zip(self._read(source.lines), source.options_at, strict=True):
            if check and options.enabled and (not only or unit == unit_name(only, section)):
                if first_check is None:
                    first_check = len(layout.lines)
                continue
            if line.strip() == SPLIT_MARK and self._splits:
                self._add_section(layout, section, first_site, first_check)
                section += 1
                first_site = len(layout.sites)
                first_check = None
            elif options.enabled and (function := function_in(line)) and only in (None, function):
                layout.sites.append(Site(unit_name(function, section), above_expectations(layout.lines), options))
            layout.lines.append(line)
        self._add_section(layout, section, first_site, first_check)
        layout.first_function = next(iter(layout.sites), None)
        if not only:
            layout.fillable = self.printed_names
        return layout

    def generate(self, choice: Choice, site: Site) -> list[str]:
        body = [self.literals.escape(line).replace(SPLIT_MARK, "// {{-----}}") for line in choice.function.body]
        lines = list(with_variables(body, self.literals.variable))
        checks = self._head_checks(lines[0], choice)
        for previous, line in pairwise(lines):
            if line:
                checks.append(("-NEXT" if previous and not self.options.filtered else "", line))
        texts = [text for _, text in checks]
        texts = with_old_names(texts, self._old_checks(choice), lambda name: self.literals.variable(name) != name)
        lead = f"{self.leader} {choice.prefix}"
        return [f"{lead}{suffix + ':':<8}{text}" for (suffix, _), text in zip(checks, texts, strict=True)]

    def _head_checks(self, line: str, choice: Choice) -> list[tuple[str, str]]:
        """The suffix and the text of each. A label may define no variable, so it ends before the first."""
        printed = choice.function.body[0]
        variable = _FIRST_VARIABLE.search(line)
        cut = variable.start() if variable else len(line)
        if function_in(printed) and self._can_label(line[:cut], choice):
            checks = [("-LABEL", line[:cut].rstrip())]
            if variable:
                checks.append(("-SAME", f"    {line[cut:]}"))
            return checks
        is_label = not variable and self._can_label(printed, choice)
        return [("-LABEL" if is_label else "", line)]

    def _old_checks(self, choice: Choice) -> list[str]:
        for prefix in choice.run.prefixes:
            if texts := self._old.get((prefix, choice.function.name)):
                return texts
        return []

    @cached_property
    def _splits(self) -> bool:
        return any(word.lstrip("-").startswith("split-input-file") for run in self.task.runs for word in run.commands)

    @cached_property
    def _old(self) -> dict[tuple[str, str], list[str]]:
        texts: dict[tuple[str, str], list[str]] = {}
        for _, check, unit in self._read(() if self.options[RESET_NAMES] else self.task.source.lines):
            if check:
                texts.setdefault((check.prefix, unit), []).append(check.text)
        return texts

    def _read(self, lines: Sequence[str]) -> Iterator[tuple[str, CheckLine | None, str]]:
        return read_checks(lines, self.own, splits=self._splits)

    def _add_section(self, layout: Layout, section: int, first_site: int, first_check: int | None) -> None:
        if self.options.function:
            return
        if first_site < len(layout.sites):
            at = layout.sites[first_site].at
        elif first_check is not None:
            at = first_check
        else:
            layout.end_with_empty_line()
            at = len(layout.lines)
        layout.sites.insert(first_site, Site(unit_name(None, section), at, self.options))

    def _can_label(self, text: str, choice: Choice) -> bool:
        """The `filecheck` of PyPI rejects a label that matches twice."""
        picky = (run for run in self.sharing[choice.prefix] if run.has_foreign_checker)
        return all(run.output.count(text.strip()) == 1 for run in picky)
