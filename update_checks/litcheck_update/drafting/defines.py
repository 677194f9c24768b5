"""Lays out a test whose checks go below each `define`."""

import re
from collections.abc import Collection
from enum import Enum, auto

from litcheck_update.drafting.coverage import DEFINE, METADATA, named_in, section_checked_by, unquote
from litcheck_update.drafting.layout import Layout, Site
from litcheck_update.drafting.task import Care, Task
from litcheck_update.testfile.check_lines import CheckLine, OwnChecks
from litcheck_update.testfile.options import Options

_PLAIN_DEFINE = re.compile(r'\s*define\s[^@]*@"?([\w.$-]+)"?\s*\(')
_ONE_LINE_FUNCTION = re.compile(r"[^;]*\{[^;]*\b(?:ret|unreachable|br)\b[^;]*\}\s*(?:;.*)?")
_SWITCH_CASE = re.compile(r"i\d+ \d+, label %\S")
_FUNCTION_LABEL = re.compile(r"define |@\S+\(|'|name: ")
_SEPARATORS = (";", ";.")


class _Region(Enum):
    OUTSIDE = auto()
    HEAD = auto()
    BODY = auto()
    KEPT = auto()


def lay_out_at_end(task: Task, own: OwnChecks) -> Layout:
    """For --include-generated-funcs, where no check stays in a function."""
    layout = Layout()
    for line, options in zip(task.source.lines, task.source.options_at, strict=True):
        text = line.lstrip()
        check = own.read(line) if text.startswith(";") or task.repairs else None
        if not options.enabled or not (check or text in _SEPARATORS):
            layout.lines.append(line)
        elif check and check.hand_written:
            layout.dropped.append(line)
    return layout


class DefineWalk:
    """`tidy` is for IR checks, where LLVM's script also indents the test and clears checks between functions."""

    def __init__(self, task: Task, own: OwnChecks, printed: Collection[str], *, tidy: bool) -> None:
        self._task, self._own, self._printed, self._tidy = task, own, printed, tidy
        self._layout = Layout()
        self._region = _Region.OUTSIDE
        self._name = ""
        self._in_generated_run = self._dropped_previous = False

    def lay_out(self) -> Layout:
        lines, repairs = self._layout.lines, self._task.repairs
        for line, options in zip(self._task.source.lines, self._task.source.options_at, strict=True):
            text = line.lstrip()
            check = self._own.read(line) if text[:1] in ";#/" else None
            if not options.enabled:
                if not (repairs and self._tidy and self._is_old_section(text, check)):
                    lines.append(line)
                continue
            if self._region is _Region.HEAD:
                if not line:
                    continue
                if text.startswith(";") and not check:
                    lines.append(line)
                    continue
                self._layout.sites.append(Site(self._name, len(lines), options))
                self._region = _Region.BODY
            if repairs and line.startswith(("define ", "declare ", "attributes ", "@", "!")):
                self._region = _Region.OUTSIDE
            if self._region is _Region.OUTSIDE:
                self._outside(line, text, check, options)
            else:
                self._inside(line, text, check, options)
        return self._layout

    def _inside(self, line: str, text: str, check: CheckLine | None, options: Options) -> None:
        layout = self._layout
        if self._region is _Region.KEPT:
            layout.lines.append(line if text.startswith(";") else self._indented(line, text))
            if check and not (layout.sites and layout.sites[-1].name == self._name):
                layout.sites.append(Site(self._name, len(layout.lines), options, frozen=True))
        elif check:
            if check.hand_written:
                layout.dropped.append(line)
        elif text not in _SEPARATORS:
            layout.lines.append(self._indented(line, text))
        if text == "}" or (self._task.repairs and re.match(r"\}\s*;", text)):
            self._region = _Region.OUTSIDE
            if layout.sites and layout.sites[-1].name == self._name:
                layout.sites[-1].end = len(layout.lines)

    def _outside(self, line: str, text: str, check: CheckLine | None, options: Options) -> None:
        layout = self._layout
        self._dropped_previous = self._is_dropped(line, text, check)
        if self._dropped_previous:
            return
        define = (DEFINE if self._task.repairs else _PLAIN_DEFINE).match(line) if text.startswith("define") else None
        if define and not layout.first_function:
            layout.first_function = Site("", len(layout.lines), options)
        layout.lines.append(self._indented(line, text))
        if not define:
            return
        self._name = unquote(define[1])
        selected = options.function in (None, self._name)
        if self._task.repairs and _ONE_LINE_FUNCTION.fullmatch(line):
            layout.sites += [Site(self._name, len(layout.lines), options)] if selected else []
        elif selected:
            self._region = _Region.HEAD
        elif self._task.care > Care.UPSTREAM:
            self._region = _Region.KEPT

    def _is_dropped(self, line: str, text: str, check: CheckLine | None) -> bool:
        task = self._task
        if text == ";." or (check and self._starts_block(check)):
            self._in_generated_run = True
        elif not (check or text == ";"):
            self._in_generated_run = False
        if task.repairs and (self._in_generated_run or (check and self._is_regenerated_global(check))):
            return True
        if not self._tidy or task.care is Care.REPAIRED:
            return False
        if check and ("@" in line or "[[" in line or self._dropped_previous):
            if not self._in_generated_run:
                self._layout.dropped.append(line)
                self._layout.dropped_between_functions.append(line)
            return True
        return text == ";."

    def _is_old_section(self, text: str, check: CheckLine | None) -> bool:
        """The last global checks are written at the file's end even if that is disabled, and must go from there."""
        self._in_generated_run = text == ";." or (self._in_generated_run and check is not None)
        return self._in_generated_run or bool(check and check.text[:2] == "[[" and self._is_regenerated_global(check))

    def _is_regenerated_global(self, check: CheckLine) -> bool:
        checked = self._task.source.final_options.checked_globals if self._tidy and not check.suffix else "none"
        section = section_checked_by(check.text)
        return bool(section) and (checked == "all" or (checked == "smart" and section == METADATA))

    def _starts_block(self, check: CheckLine) -> bool:
        if check.suffix != "LABEL":
            return check.text.startswith("Function Attrs:")
        name = named_in(check.text, self._printed)
        return self._task.source.options.function in (None, name) and bool(name or _FUNCTION_LABEL.match(check.text))

    def _indented(self, line: str, text: str) -> str:
        if not self._tidy or len(text) == len(line):
            return line
        deeper = text.startswith("#dbg_") or (self._task.source.options.version >= 7 and _SWITCH_CASE.match(text))
        return ("    " if deeper else "  ") + text
