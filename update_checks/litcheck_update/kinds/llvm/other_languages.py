"""Lays out a test that is not IR, though its tool prints IR or what is made of it: MLIR that is translated, say."""

import re
from collections.abc import Sequence

from litcheck_harness.reading.checks import CheckReader
from litcheck_update.generators.layout import Layout, Site
from litcheck_update.kinds.llvm.names import unquote
from litcheck_update.testfile.source import Source

# In MLIR, and in the languages whose definitions start in the first column with the name before a parenthesis.
_DEFINITION = re.compile(r'\s*[\w.]*func (?:\w+ )*@("[^"]*"|[\w$.-]+).*\{|(?:[A-Za-z_][^(=]*\W)?(\w+)\([^;]*$')
_EXPECTS_BELOW = re.compile(r"expected-[\w-]+ *@(?:\+|below)")


def defined_name(line: str) -> str | None:
    found = _DEFINITION.match(line)
    return found and unquote(found[1] or found[2])


def lay_out(source: Source, own: CheckReader, printed: Sequence[str]) -> Layout:
    """Checks go above the function of their name. Where there is none, they go at the end."""
    layout, homeless, follows_check = Layout(), dict.fromkeys(printed), False
    for line, options in zip(source.lines, source.options_at, strict=True):
        check = own.read(line) if options.enabled else None
        is_separator = line.strip() == f"{source.leader}." or (follows_check and line.strip() == source.leader)
        follows_check = bool(check)
        if check:
            layout.drop(line, check)
        elif not (is_separator and options.enabled):
            if (name := defined_name(line)) and homeless.pop(name, "") is None and options.enabled:
                at = len(layout.lines)
                while at and _EXPECTS_BELOW.search(layout.lines[at - 1]):
                    at -= 1
                layout.sites.append(Site(name, at, options))
            layout.lines.append(line)
    if homeless and layout.lines and layout.lines[-1].strip():
        layout.lines.append("")
    layout.sites += [Site(name, len(layout.lines), source.final_options) for name in homeless]
    layout.first_function = next(iter(layout.sites), None)
    return layout
