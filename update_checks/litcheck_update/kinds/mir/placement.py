"""Lays out a test whose checks are of machine IR: in the bodies of its YAML documents, or below each `define`."""

import re
from dataclasses import dataclass
from enum import Enum, auto

from litcheck_update.generators.generator import CheckGenerator
from litcheck_update.generators.layout import Layout, Site
from litcheck_update.kinds.llvm.names import DEFINE, MIR_NAME, unquote
from litcheck_update.kinds.llvm.placement import fillable_functions

BLOCK_LINE = re.compile(r" *bb\.\d+.*:")
_PLAIN_NAME = re.compile(r" *name: *([\w.-]+)", re.ASCII)
_PLAIN_DEFINE = re.compile(r"\s*define\s[^@]*@([\w.]+)\s*\(", re.ASCII)
_DOCUMENT = re.compile(r"---[ |]*")
_BODY = re.compile(r" *body: *\|")
_BLOCK_HEAD = re.compile(r" *(?:;.*|bb\.\d.*:|[a-z]+:(?: .*)?)?")
_IR_HEAD = re.compile(r" *(?:;.*)?")


class _Region(Enum):
    OUTSIDE = auto()
    DOCUMENT = auto()
    """Between `---` and `name:`."""
    PROPERTIES = auto()
    BLOCK_HEAD = auto()
    """The label and the `liveins` of a function's only block, which its checks follow."""
    MIR_BODY = auto()
    IR_HEAD = auto()
    IR_BODY = auto()


@dataclass
class _BlockSite(Site):
    """One inside the only block of its function."""


def is_in_block(site: Site) -> bool:
    return isinstance(site, _BlockSite)


class MirWalk:
    """Goes through the test once. LLVM's script knows only plain names, and misses a function that has no `...`."""

    def __init__(self, generator: CheckGenerator) -> None:
        self._generator = generator
        self._options = generator.task.source.options
        self._by_patterns = generator.quirks.places_by_patterns
        self._name_line = _PLAIN_NAME if self._by_patterns else MIR_NAME
        self._define_line = _PLAIN_DEFINE if self._by_patterns else DEFINE
        self._single_block = self._functions_with_one_block()
        self._layout = Layout()
        self._region = _Region.OUTSIDE
        self._name = ""
        self._in_outer_checks = False
        """Whether the line is in a block of checks that stands between functions."""

    def lay_out(self) -> Layout:
        layout = self._layout
        for line in self._generator.task.source.lines:
            if self._is_replaced(line):
                continue
            has_left_head = self._leave_head(line)
            layout.lines.append(line)
            if not (has_left_head and self._by_patterns):
                self._follow(line)
        self._end_function(len(layout.lines))
        layout.sites = [site for site in layout.sites if self._options.function in (None, site.name)]
        layout.fillable = fillable_functions(self._generator, layout)
        return layout

    def _is_replaced(self, line: str) -> bool:
        check = self._generator.own.read(line)
        if check is None or self._by_patterns:
            self._in_outer_checks = False
        elif check.text.startswith("name: "):
            self._in_outer_checks = True
        if check is None and line.lstrip() != ";":
            return False
        if self._options.function is not None:
            return self._options.function == self._name and self._region not in (_Region.OUTSIDE, _Region.DOCUMENT)
        return self._region is not _Region.OUTSIDE or self._in_outer_checks

    def _leave_head(self, line: str) -> bool:
        """If this is a function's first line of code, its checks go before it."""
        at = len(self._layout.lines)
        if self._region is _Region.BLOCK_HEAD and not _BLOCK_HEAD.fullmatch(line):
            self._layout.sites.append(_BlockSite(self._name, at, self._options))
            self._region = _Region.MIR_BODY
            return True
        if self._region is _Region.IR_HEAD and not _IR_HEAD.fullmatch(line):
            self._layout.sites.append(Site(self._name, at, self._options))
            self._region = _Region.IR_BODY
            return True
        return False

    def _follow(self, line: str) -> None:
        """The line has just been added to the layout."""
        layout, region, text = self._layout, self._region, line.lstrip()
        may_start = region is _Region.OUTSIDE or (not self._by_patterns and line.startswith(("-", "d")))
        if may_start and _DOCUMENT.fullmatch(line):
            self._end_function(len(layout.lines) - 1)
            self._region = _Region.DOCUMENT
        elif may_start and (define := self._define_line.match(line)):
            self._start_function(define[1], _Region.IR_HEAD)
        elif region is _Region.DOCUMENT and (named := self._name_line.match(line)):
            self._start_function(named[1], _Region.PROPERTIES)
        elif region is _Region.DOCUMENT and text == "...":
            self._region = _Region.OUTSIDE
        elif region is _Region.PROPERTIES and _BODY.match(line):
            if self._name in self._single_block:
                self._region = _Region.BLOCK_HEAD
            else:
                self._region = _Region.MIR_BODY
                layout.sites.append(Site(self._name, len(layout.lines), self._options))
        elif (region, text) in ((_Region.IR_BODY, "}"), (_Region.MIR_BODY, "...")):
            self._end_function(len(layout.lines))

    def _start_function(self, name: str, region: _Region) -> None:
        layout = self._layout
        if not layout.first_function:
            layout.first_function = Site("", len(layout.lines) - 1, self._options)
        self._name = unquote(name)
        self._region = region

    def _end_function(self, end: int) -> None:
        if self._region in (_Region.MIR_BODY, _Region.IR_BODY):
            self._layout.sites[-1].end = end
        self._region = _Region.OUTSIDE

    def _functions_with_one_block(self) -> set[str]:
        blocks: dict[str, int] = {}
        name = ""
        for line in self._generator.task.source.lines:
            if "name:" in line and (named := self._name_line.match(line)):
                name = unquote(named[1])
                blocks[name] = 0
            elif name and line.endswith(":") and BLOCK_LINE.fullmatch(line):
                blocks[name] += 1
        return {name for name, count in blocks.items() if count == 1}
