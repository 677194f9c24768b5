"""Lays out a test whose checks go below each `define`."""

import re
from collections.abc import Collection
from enum import Enum, auto

from litcheck_harness.reading.checks import CheckLine
from litcheck_update.generators.generator import CheckGenerator
from litcheck_update.generators.layout import Layout, Site
from litcheck_update.kinds.llvm import other_languages
from litcheck_update.kinds.llvm.names import DEFINE, defined_name, named_in, unquote
from litcheck_update.testfile.options import UpdateOptions

_DEFINE_WITH_PLAIN_NAME = re.compile(r'\s*define\s[^@]*@"?([\w.$-]+)"?\s*\(')
_ONE_LINE_FUNCTION = re.compile(r"[^;]*\{[^;]*\b(?:ret|unreachable|br)\b[^;]*\}\s*(?:;.*)?")
_CLOSING = re.compile(r"\}(?:\s*;.*)?")
_TOP_LEVEL = ("define ", "declare ", "attributes ", "@", "!")
"""What shows that a function has ended, if its closing line was missed."""
_FUNCTION_LABEL = re.compile(r"define |@\S+\(|'|name: ")
_SEPARATORS = (";", ";.")


class _Region(Enum):
    OUTSIDE = auto()
    HEAD = auto()
    """The comments between a `define` and its first line of code."""
    BODY = auto()
    KEPT = auto()
    """A function that --function leaves alone."""


class DefineWalk:
    """Goes through the test once. LLVM's scripts know only plain names and a bare closing brace."""

    def __init__(self, generator: CheckGenerator) -> None:
        self.source = generator.task.source
        self.by_patterns = generator.quirks.places_by_patterns
        self.in_generated_run = False
        """Whether the line is among generated checks that stand between functions."""
        self._generator = generator
        self._layout = Layout()
        self._region = _Region.OUTSIDE
        self._name = ""

    def lay_out(self) -> Layout:
        generator = self._generator
        if self.source.is_other_language:
            printed = [name for names in generator.printed_by.values() for name in names]
            self._layout = other_languages.lay_out(self.source, generator.own, printed)
        elif self.source.options.include_generated_funcs:
            self._remove_all_checks()
        else:
            for line, options in zip(self.source.lines, self.source.options_at, strict=True):
                self._take(line, options)
        self._layout.fillable = fillable_functions(generator, self._layout)
        return self._layout

    def goes_though_disabled(self, text: str, check: CheckLine | None) -> bool:
        return False

    def goes_between_functions(self, line: str, check: CheckLine | None) -> bool:
        return self.in_generated_run and not self.by_patterns

    def indented(self, line: str) -> str:
        return line

    def _remove_all_checks(self) -> None:
        """The new ones go at the end."""
        for line, options in zip(self.source.lines, self.source.options_at, strict=True):
            check = self._generator.own.read(line)
            is_replaced = check is not None and (check.leader == ";" or not self.by_patterns)
            if not (options.enabled and (is_replaced or line.lstrip() in _SEPARATORS)):
                self._layout.lines.append(line)

    def _take(self, line: str, options: UpdateOptions) -> None:
        layout = self._layout
        text = line.lstrip()
        check = self._generator.own.read(line)
        if not options.enabled:
            if not self.goes_though_disabled(text, check):
                layout.lines.append(line)
            return
        if self._region is _Region.HEAD:
            if not line:
                return
            if text.startswith(";") and not check:
                layout.lines.append(line)
                return
            layout.sites.append(Site(self._name, len(layout.lines), options))
            self._region = _Region.BODY
        if line.startswith(_TOP_LEVEL) and not self.by_patterns:
            self._region = _Region.OUTSIDE
        if self._region is _Region.OUTSIDE:
            self._outside(line, text, check, options)
        else:
            self._inside(line, text, check, options)

    def _inside(self, line: str, text: str, check: CheckLine | None, options: UpdateOptions) -> None:
        layout = self._layout
        if self._region is _Region.KEPT:
            layout.lines.append(line if text.startswith(";") else self.indented(line))
            if check and not self._has_site():
                layout.sites.append(Site(self._name, len(layout.lines), options, frozen=True))
        elif not check and text not in _SEPARATORS:
            layout.lines.append(self.indented(line))
        if text == "}" or (text.startswith("}") and not self.by_patterns and _CLOSING.fullmatch(text)):
            self._region = _Region.OUTSIDE
            if self._has_site():
                layout.sites[-1].end = len(layout.lines)

    def _outside(self, line: str, text: str, check: CheckLine | None, options: UpdateOptions) -> None:
        layout = self._layout
        if text == ";." or (check and self._starts_block(check)):
            self.in_generated_run = True
        elif not check and text != ";":
            self.in_generated_run = False
        if self.goes_between_functions(line, check):
            return
        define = (_DEFINE_WITH_PLAIN_NAME if self.by_patterns else DEFINE).match(line)
        if define and not layout.first_function:
            layout.first_function = Site("", len(layout.lines), options)
        layout.lines.append(self.indented(line))
        if not define:
            return
        self._name = unquote(define[1])
        is_selected = options.function in (None, self._name)
        if self.by_patterns or not _ONE_LINE_FUNCTION.fullmatch(line):
            self._region = _Region.HEAD if is_selected else _Region.KEPT
        elif is_selected:
            layout.sites.append(Site(self._name, len(layout.lines), options))

    def _has_site(self) -> bool:
        return bool(self._layout.sites) and self._layout.sites[-1].name == self._name

    def _starts_block(self, check: CheckLine) -> bool:
        if check.suffix != "LABEL":
            return check.text.startswith("Function Attrs:")
        name = named_in(check.text, self._generator.printed_names)
        return self.source.options.function in (None, name) and bool(name or _FUNCTION_LABEL.match(check.text))


def fillable_functions(generator: CheckGenerator, layout: Layout) -> Collection[str]:
    """Those that are meant to have checks, even where a quirk has given them no site."""
    source = generator.task.source
    if generator.options.include_generated_funcs or source.is_other_language:
        return generator.printed_names
    names = layout.open_sites
    for line, options in zip(source.lines, source.options_at, strict=True):
        name = defined_name(line)
        if name and options.enabled and options.function in (None, name):
            names.add(name)
    return names
