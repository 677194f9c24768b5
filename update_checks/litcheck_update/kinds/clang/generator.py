"""Puts the checks of a function's IR above the line of its name."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property

from litcheck_harness.reading.checks import CheckLine
from litcheck_update.generators.layout import Layout, Site
from litcheck_update.generators.prefixes import Choice
from litcheck_update.kinds.clang.flags import FUNCTIONS
from litcheck_update.kinds.clang.functions import locate
from litcheck_update.kinds.clang.syntax_tree import Declaration
from litcheck_update.kinds.ir.flags import checked_globals
from litcheck_update.kinds.ir.generator import IrGenerator
from litcheck_update.testfile.options import UpdateOptions

LEADER = "//"
_COUNTS_DOWN = re.compile(r"\s*//.*-(?:error|warning|remark|note)(?:-re)?@\+\d")
"""A comment for -verify, which checks must not part from its line."""


class ClangGenerator(IrGenerator):
    """It splits the output and generates checks as for IR."""

    def place(self) -> Layout:
        source = self.task.source
        layout = Layout()
        fillable = set()
        follows_check = False
        for at, (line, options) in enumerate(zip(source.lines, source.options_at, strict=True)):
            if options.enabled:
                if self._is_replaced(self.own.read(line)):
                    follows_check = True
                    continue
                if self._is_separator(line.strip(), follows_check):
                    continue
                for declaration in self._due_on(at, options):
                    fillable.add(declaration.symbol)
                    if not declaration.is_missed_by_script or self._checks_what_the_script_misses(declaration):
                        self._add_site(layout, declaration.symbol, options)
            layout.lines.append(line)
            follows_check = False
        layout.fillable = self.printed_names if self.options.include_generated_funcs else fillable
        return layout

    def insert(self, choices: Sequence[Choice], site: Site) -> None:
        if self.quirks.places_by_patterns and site.name and self._first_sites[site.at] is not site:
            # One separator stands between the functions of one line.
            _drop_last_separators(self.insertions[site.at])
            self.insertions[site.at].append(LEADER)
        super().insert(choices, site)

    def old_checks(self, choice: Choice) -> list[str]:
        """LLVM's script keeps no names here, and the two would undo each other's work."""
        return []

    def _is_replaced(self, check: CheckLine | None) -> bool:
        if check and self.quirks.places_by_patterns and self.options.include_generated_funcs:
            return check.leader == LEADER
        return check is not None

    def _is_separator(self, text: str, follows_check: bool) -> bool:
        if text == LEADER:
            return self.options.include_generated_funcs if self.quirks.places_by_patterns else follows_check
        return text == f"{LEADER}."

    def _due_on(self, at: int, options: UpdateOptions) -> Iterator[Declaration]:
        """A prototype gets no checks. A function that --functions leaves out keeps its place if it had any."""
        for declaration in self._declared.get(at, ()):
            if self.quirks.places_by_patterns:
                is_due = _is_selected(declaration, options)
            else:
                is_due = declaration.has_body and (_is_selected(declaration, options) or self._had_checks(declaration))
            if is_due:
                yield declaration

    def _checks_what_the_script_misses(self, declaration: Declaration) -> bool:
        """A test of LLVM's script keeps its bytes, and its user is told of the gap."""
        return self.task.source.is_new or self.task.fill_gaps or self._had_checks(declaration)

    def _had_checks(self, declaration: Declaration) -> bool:
        return any(declaration.symbol in names for names in self.coverage_before.values())

    def _add_site(self, layout: Layout, symbol: str, options: UpdateOptions) -> None:
        if self.quirks.places_by_patterns:
            _drop_last_separators(layout.lines)
            site = Site(symbol, len(layout.lines), options)
            takes_globals = checked_globals(options) != "none"
        else:
            site = Site(symbol, len(layout.lines), options)
            while site.at and _COUNTS_DOWN.match(layout.lines[site.at - 1]):
                site.at -= 1
            takes_globals = True
        if takes_globals and not layout.first_function:
            layout.first_function = site
        layout.sites.append(site)

    @cached_property
    def _declared(self) -> dict[int, list[Declaration]]:
        return {} if self.options.include_generated_funcs else locate(self.task, self.printed_by)

    @cached_property
    def _first_sites(self) -> dict[int, Site]:
        return {site.at: site for site in reversed(self.layout.sites)}


def _is_selected(declaration: Declaration, options: UpdateOptions) -> bool:
    patterns: Sequence[str] = options[FUNCTIONS]
    return not patterns or any(re.search(pattern, declaration.name) for pattern in patterns)


def _drop_last_separators(lines: list[str]) -> None:
    while lines and lines[-1].strip() == LEADER:
        lines.pop()
