"""Lays out a test that is not IR, though its tool prints IR or what is made of it: MLIR that is translated, say."""

import re
from collections.abc import Sequence

from litcheck_harness.reading.checks import CheckReader
from litcheck_update.generators.layout import Layout, Site
from litcheck_update.kinds.llvm.names import unquote
from litcheck_update.testfile.source import TestSource

# In MLIR, and in the languages whose definitions start in the first column with the name before a parenthesis.
_DEFINITION = re.compile(r'\s*[\w.]*func (?:\w+ )*@("[^"]*"|[\w$.-]+).*\{|(?:[A-Za-z_][^(=]*\W)?(\w+)\([^;]*$')
_EXPECTS_BELOW = re.compile(r"expected-[\w-]+ *@(?:\+|below)")


def defined_name(line: str) -> str | None:
    found = _DEFINITION.match(line)
    return found and unquote(found[1] or found[2])


def lay_out(source: TestSource, own: CheckReader, printed: Sequence[str]) -> Layout:
    """Checks go above the function of their name. Where there is none, they go at the end."""
    layout = Layout()
    unplaced = dict.fromkeys(printed)
    follows_check = False
    for line, options in zip(source.lines, source.options_at, strict=True):
        check = own.read(line) if options.enabled else None
        is_separator = line.strip() == f"{source.leader}." or (follows_check and line.strip() == source.leader)
        follows_check = check is not None
        if check or (is_separator and options.enabled):
            continue
        name = defined_name(line)
        if name and name in unplaced:
            del unplaced[name]
            if options.enabled:
                layout.sites.append(Site(name, above_expectations(layout.lines), options))
        layout.lines.append(line)
    if unplaced:
        layout.end_with_empty_line()
    layout.sites += [Site(name, len(layout.lines), source.final_options) for name in unplaced]
    layout.first_function = next(iter(layout.sites), None)
    return layout


def above_expectations(lines: Sequence[str]) -> int:
    """The end of these lines, or above the comments there that expect a diagnostic on a later line."""
    at = len(lines)
    while at and _EXPECTS_BELOW.search(lines[at - 1]):
        at -= 1
    return at
