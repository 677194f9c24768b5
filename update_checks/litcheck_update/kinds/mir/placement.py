"""Lays out a test whose checks are of machine IR: in the bodies of its YAML documents, or below each `define`."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto
from typing import NamedTuple

from litcheck_harness.reading.checks import CheckReader
from litcheck_update.generators.layout import Layout, Site
from litcheck_update.generators.task import Task
from litcheck_update.kinds.llvm.names import DEFINE, MIR_NAME, unquote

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
    PROPERTIES = auto()
    BLOCK_HEAD = auto()
    MIR_BODY = auto()
    IR_HEAD = auto()
    IR_BODY = auto()


_BETWEEN_FUNCTIONS = (_Region.OUTSIDE, _Region.DOCUMENT)
_HEADS = {_Region.BLOCK_HEAD: (_BLOCK_HEAD, _Region.MIR_BODY), _Region.IR_HEAD: (_IR_HEAD, _Region.IR_BODY)}


@dataclass
class MirSite(Site):
    single_block: bool = False


class Habits(NamedTuple):
    name_line: re.Pattern[str] = MIR_NAME
    define: re.Pattern[str] = DEFINE
    is_watchful: bool = True
    """Whether it notices checks between functions, and a function's end or start where another was expected."""


UPSTREAM_HABITS = Habits(_PLAIN_NAME, _PLAIN_DEFINE, is_watchful=False)


def lay_out(task: Task, own: CheckReader, habits: Habits) -> Layout:
    layout, options = Layout(), task.source.options
    name_line, define_line, is_watchful = habits
    single_block = _with_single_block(task.source.lines, name_line)
    region, name = _Region.OUTSIDE, ""
    in_stray_block = False
    for line in task.source.lines:
        text = line.lstrip()
        check = own.read(line)
        in_stray_block = is_watchful and bool(check and (in_stray_block or check.text.startswith("name: ")))
        selected = options.function is None or (options.function == name and region not in _BETWEEN_FUNCTIONS)
        if (check or text == ";") and selected and (region is not _Region.OUTSIDE or in_stray_block):
            if check:
                layout.drop(line, check)
            continue
        head, body = _HEADS.get(region, (None, region))
        if head and not head.fullmatch(line):
            layout.sites.append(MirSite(name, len(layout.lines), options, single_block=body is _Region.MIR_BODY))
            region = body
            if not is_watchful:
                layout.lines.append(line)
                continue
        layout.lines.append(line)
        between = region is _Region.OUTSIDE or (is_watchful and line[:1] in "-d")
        if between and _DOCUMENT.fullmatch(line):
            region = _Region.DOCUMENT
        elif between and (define := define_line.match(line)):
            layout.first_function = layout.first_function or Site("", len(layout.lines) - 1, options)
            region, name = _Region.IR_HEAD, unquote(define[1])
        elif region is _Region.DOCUMENT and (named := name_line.match(line)):
            layout.first_function = layout.first_function or Site("", len(layout.lines) - 1, options)
            region, name = _Region.PROPERTIES, unquote(named[1])
        elif region is _Region.PROPERTIES and _BODY.match(line):
            region = _Region.BLOCK_HEAD if name in single_block else _Region.MIR_BODY
            layout.sites += [] if name in single_block else [MirSite(name, len(layout.lines), options)]
        elif (region is _Region.IR_BODY and text == "}") or (
            text == "..." and region in (_Region.DOCUMENT, _Region.MIR_BODY)
        ):
            if region is not _Region.DOCUMENT:
                layout.sites[-1].end = len(layout.lines)
            region = _Region.OUTSIDE
    layout.sites = [site for site in layout.sites if options.function in (None, site.name)]
    return layout


def _with_single_block(lines: Sequence[str], name_line: re.Pattern[str]) -> set[str]:
    blocks: dict[str, int] = {}
    name = ""
    for line in lines:
        if "name:" in line and (named := name_line.match(line)):
            name = unquote(named[1])
            blocks[name] = 0
        elif name and line.endswith(":") and BLOCK_LINE.fullmatch(line):
            blocks[name] += 1
    return {name for name, count in blocks.items() if count == 1}
