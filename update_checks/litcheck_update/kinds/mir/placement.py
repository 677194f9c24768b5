"""Lays out a test whose checks are of machine IR: in the bodies of its YAML documents, or below each `define`."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto

from litcheck_update.drafting.coverage import DEFINE, MIR_NAME, unquote
from litcheck_update.drafting.layout import Layout, Site
from litcheck_update.drafting.task import Task
from litcheck_update.testfile.check_lines import OwnChecks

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


@dataclass
class MirSite(Site):
    single_block: bool = False


def lay_out(task: Task, own: OwnChecks) -> Layout:
    layout, options, repairs = Layout(), task.source.options, task.repairs
    name_line = MIR_NAME if repairs else _PLAIN_NAME
    single_block = _with_single_block(task.source.lines, name_line)
    region, name = _Region.OUTSIDE, ""
    in_stray_block = False
    for line in task.source.lines:
        text = line.lstrip()
        check = own.read(line) if text[:1] in ";#/" else None
        in_stray_block = repairs and bool(check and (in_stray_block or check.text.startswith("name: ")))
        selected = options.function is None or (options.function == name and region not in _BETWEEN_FUNCTIONS)
        if (check or text == ";") and selected and (region is not _Region.OUTSIDE or in_stray_block):
            layout.dropped += [line] if check and check.hand_written else []
            continue
        if region is _Region.BLOCK_HEAD and not _BLOCK_HEAD.fullmatch(line):
            layout.sites.append(MirSite(name, len(layout.lines), options, single_block=True))
            region = _Region.MIR_BODY
            if not repairs:
                layout.lines.append(line)
                continue
        elif region is _Region.IR_HEAD and not _IR_HEAD.fullmatch(line):
            layout.sites.append(MirSite(name, len(layout.lines), options))
            region = _Region.IR_BODY
            if not repairs:
                layout.lines.append(line)
                continue
        layout.lines.append(line)
        between = region is _Region.OUTSIDE or (repairs and line[:1] in "-d")
        if between and _DOCUMENT.fullmatch(line):
            region = _Region.DOCUMENT
        elif between and (define := (DEFINE if repairs else _PLAIN_DEFINE).match(line)):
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
