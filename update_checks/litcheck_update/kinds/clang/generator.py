"""Puts the checks of a function's IR above the line of its name."""

import re
from collections.abc import Collection, Iterable, Sequence
from functools import cached_property

from litcheck_harness.reading.checks import CheckLine
from litcheck_update.generators.layout import Layout, Site
from litcheck_update.generators.prefixes import Choice
from litcheck_update.kinds.clang.flags import FUNCTIONS
from litcheck_update.kinds.clang.functions import locate
from litcheck_update.kinds.clang.syntax_tree import Declaration
from litcheck_update.kinds.ir.flags import checked_globals
from litcheck_update.kinds.ir.generator import IrGenerator, StrictIrGenerator
from litcheck_update.kinds.ir.upstream import ShimIrGenerator, UpstreamIrGenerator
from litcheck_update.testfile.options import Options

LEADER = "//"
_COUNTS_DOWN = re.compile(r"\s*//.*-(?:error|warning|remark|note)(?:-re)?@\+\d")
"""A comment for -verify, which checks must not part from its line."""


class ClangGenerator(IrGenerator):
    @property
    def leader(self) -> str:
        return LEADER

    @cached_property
    def defined(self) -> Collection[str]:
        return {declaration.symbol for on_line in self.declared.values() for declaration in on_line}

    @cached_property
    def fillable(self) -> Collection[str]:
        if self.options.include_generated_funcs:
            return self.printed_names
        return {site.name for site in self.layout.sites}

    @cached_property
    def declared(self) -> dict[int, list[Declaration]]:
        return {} if self.options.include_generated_funcs else locate(self.task, self.printed_by)

    def old_checks(self, choice: Choice) -> list[str]:
        """LLVM's script keeps no names here, and the two would undo each other's work."""
        return []

    def lay_out(self) -> Layout:
        source, layout, follows_check = self.task.source, Layout(), False
        for at, (line, options) in enumerate(zip(source.lines, source.options_at, strict=True)):
            text, check = line.strip(), self.own.read(line)
            if options.enabled and check and self.replaces(check):
                layout.drop(line, check)
                follows_check = True
            elif not (
                options.enabled and (text == f"{LEADER}." or (text == LEADER and self.is_separator(follows_check)))
            ):
                for declaration in self.due_on(at, options) if options.enabled else ():
                    self.add_site(layout, Site(declaration.symbol, len(layout.lines), options))
                layout.lines.append(line)
                follows_check = False
        return layout

    def replaces(self, check: CheckLine) -> bool:
        return True

    def is_separator(self, follows_check: bool) -> bool:
        """Of a line that is a bare comment."""
        return follows_check

    def due_on(self, at: int, options: Options) -> Iterable[Declaration]:
        """A prototype gets no checks. A function that --functions leaves out keeps its place if it had any."""
        for declaration in self.declared.get(at, ()):
            had_checks = any(declaration.symbol in names for names in self.coverage_before.values())
            if declaration.has_body and (had_checks or is_selected(declaration, options)):
                yield declaration

    def add_site(self, layout: Layout, site: Site) -> None:
        while not self.follows_upstream and site.at and _COUNTS_DOWN.match(layout.lines[site.at - 1]):
            site.at -= 1
        if not layout.first_function and (checked_globals(site.options) != "none" or not self.follows_upstream):
            layout.first_function = site
        layout.sites.append(site)


class StrictClangGenerator(ClangGenerator, StrictIrGenerator):
    pass


class UpstreamClangGenerator(ClangGenerator, UpstreamIrGenerator):
    def replaces(self, check: CheckLine) -> bool:
        return check.leader == LEADER or not self.options.include_generated_funcs

    def is_separator(self, follows_check: bool) -> bool:
        return self.options.include_generated_funcs

    def due_on(self, at: int, options: Options) -> Iterable[Declaration]:
        return (declaration for declaration in self.declared.get(at, ()) if is_selected(declaration, options))

    def add_site(self, layout: Layout, site: Site) -> None:
        _drop_last_separators(layout.lines)
        site.at = len(layout.lines)
        super().add_site(layout, site)

    def write(self, choices: Iterable[Choice], site: Site) -> None:
        if site.name and self._first_sites[site.at] is not site:
            _drop_last_separators(self.insertions[site.at])
            self.insertions[site.at].append(LEADER)
        super().write(choices, site)

    @cached_property
    def _first_sites(self) -> dict[int, Site]:
        return {site.at: site for site in reversed(self.layout.sites)}


class ShimClangGenerator(UpstreamClangGenerator, ShimIrGenerator):
    def lay_out(self) -> Layout:
        if any("-emit-llvm" not in run.commands for run in self.task.runs):
            advice = "as asm tests are discouraged in Clang testsuite."
            self.script_stops(f"The clang command line should include -emit-llvm {advice}")
        layout = super().lay_out()
        layout.lines = [line.rstrip() for line in layout.lines]
        return layout


def is_selected(declaration: Declaration, options: Options) -> bool:
    patterns: Sequence[str] = options[FUNCTIONS]
    return not patterns or any(re.search(pattern, declaration.name) for pattern in patterns)


def _drop_last_separators(lines: list[str]) -> None:
    while lines and lines[-1].strip() == LEADER:
        lines.pop()
