"""Lays out a test whose checks go below each `define`."""

import re
from collections.abc import Collection
from enum import Enum, auto

from litcheck_harness.reading.checks import CheckLine, CheckReader
from litcheck_update.generators.layout import Layout, Site
from litcheck_update.kinds.llvm.names import DEFINE, named_in, unquote
from litcheck_update.testfile.options import Options
from litcheck_update.testfile.source import Source

_NOTHING = re.compile("(?!)")
_FUNCTION_LABEL = re.compile(r"define |@\S+\(|'|name: ")
_SEPARATORS = (";", ";.")


class Region(Enum):
    OUTSIDE = auto()
    HEAD = auto()
    BODY = auto()
    KEPT = auto()


class DefineWalk:
    define = DEFINE
    one_line_function = re.compile(r"[^;]*\{[^;]*\b(?:ret|unreachable|br)\b[^;]*\}\s*(?:;.*)?")
    closing = re.compile(r"\}(?:\s*;.*)?")
    top_level: tuple[str, ...] = ("define ", "declare ", "attributes ", "@", "!")
    """What shows that a function has ended, if its closing line was missed."""
    unselected = Region.KEPT
    """Where the lines of a function are that --function leaves alone."""

    def __init__(self, source: Source, own: CheckReader, printed: Collection[str]) -> None:
        self.source, self._own, self._printed = source, own, printed
        self.layout = Layout()
        self.in_generated_run = False
        self._region, self._name = Region.OUTSIDE, ""

    def lay_out(self) -> Layout:
        lines = self.layout.lines
        for line, options in zip(self.source.lines, self.source.options_at, strict=True):
            text, check = line.lstrip(), self._own.read(line)
            if not options.enabled:
                lines += [] if self.goes_though_disabled(text, check) else [line]
                continue
            if self._region is Region.HEAD:
                if not line:
                    continue
                if text.startswith(";") and not check:
                    lines.append(line)
                    continue
                self.layout.sites.append(Site(self._name, len(lines), options))
                self._region = Region.BODY
            if line.startswith(self.top_level):
                self._region = Region.OUTSIDE
            if self._region is Region.OUTSIDE:
                self._outside(line, text, check, options)
            else:
                self._inside(line, text, check, options)
        return self.layout

    def lay_out_at_end(self) -> Layout:
        """For --include-generated-funcs, where no check stays in a function."""
        for line, options in zip(self.source.lines, self.source.options_at, strict=True):
            check = self._own.read(line)
            if options.enabled and check and self.goes_to_the_end(check):
                self.layout.drop(line, check)
            elif not options.enabled or line.lstrip() not in _SEPARATORS:
                self.layout.lines.append(line)
        return self.layout

    def goes_to_the_end(self, check: CheckLine) -> bool:
        return True

    def goes_though_disabled(self, text: str, check: CheckLine | None) -> bool:
        return False

    def goes_between_functions(self, line: str, text: str, check: CheckLine | None) -> bool:
        return self.in_generated_run

    def indented(self, line: str, text: str) -> str:
        return line

    def _inside(self, line: str, text: str, check: CheckLine | None, options: Options) -> None:
        layout = self.layout
        if self._region is Region.KEPT:
            layout.lines.append(line if text.startswith(";") else self.indented(line, text))
            if check and not (layout.sites and layout.sites[-1].name == self._name):
                layout.sites.append(Site(self._name, len(layout.lines), options, frozen=True))
        elif check:
            layout.drop(line, check)
        elif text not in _SEPARATORS:
            layout.lines.append(self.indented(line, text))
        if text.startswith("}") and self.closing.fullmatch(text):
            self._region = Region.OUTSIDE
            if layout.sites and layout.sites[-1].name == self._name:
                layout.sites[-1].end = len(layout.lines)

    def _outside(self, line: str, text: str, check: CheckLine | None, options: Options) -> None:
        layout = self.layout
        if text == ";." or (check and self._starts_block(check)):
            self.in_generated_run = True
        elif not (check or text == ";"):
            self.in_generated_run = False
        if self.goes_between_functions(line, text, check):
            return
        define = self.define.match(line) if text.startswith("define") else None
        if define and not layout.first_function:
            layout.first_function = Site("", len(layout.lines), options)
        layout.lines.append(self.indented(line, text))
        if not define:
            return
        self._name = unquote(define[1])
        selected = options.function in (None, self._name)
        if self.one_line_function.fullmatch(line):
            layout.sites += [Site(self._name, len(layout.lines), options)] if selected else []
        else:
            self._region = Region.HEAD if selected else self.unselected

    def _starts_block(self, check: CheckLine) -> bool:
        if check.suffix != "LABEL":
            return check.text.startswith("Function Attrs:")
        name = named_in(check.text, self._printed)
        return self.source.options.function in (None, name) and bool(name or _FUNCTION_LABEL.match(check.text))


class UpstreamWalk(DefineWalk):
    """LLVM's scripts know only plain names and a bare closing brace, and leave checks between functions."""

    define = re.compile(r'\s*define\s[^@]*@"?([\w.$-]+)"?\s*\(')
    one_line_function = _NOTHING
    closing = re.compile(r"\}")
    top_level: tuple[str, ...] = ()

    def goes_to_the_end(self, check: CheckLine) -> bool:
        return check.leader == ";"

    def goes_though_disabled(self, text: str, check: CheckLine | None) -> bool:
        return False

    def goes_between_functions(self, line: str, text: str, check: CheckLine | None) -> bool:
        return False
