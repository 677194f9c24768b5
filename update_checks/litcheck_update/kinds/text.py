"""Checks of any command's output, line by line."""

import re
from collections.abc import Sequence

from litcheck_update.drafting.coverage import Coverage
from litcheck_update.drafting.layout import Layout, Site
from litcheck_update.drafting.prefixes import Choice
from litcheck_update.drafting.task import Care, Function, Run
from litcheck_update.drafting.text import ANY_ADDRESS, HEAP_ADDRESS, collapse_gaps, filter_lines, split_lines
from litcheck_update.drafting.writer import Writer

_SUBJECT = "the output"
_ANY_TEXT = "{{[!-~]}}"
_CRASH_REPORT = re.compile(r"^(?:PLEASE submit a bug report|Stack dump)", re.MULTILINE)
_PART_OF_SPLIT_FILE = re.compile(r"(?:.|//)--- \S")
_CHANGES_EACH_RUN = re.compile(rf"(?P<address>{HEAP_ADDRESS})|/[\w./-]*/litcheck-\w+/tmp\b(?!/stand-in-)[\w./-]*")
_UNPRINTABLE = re.compile("[\0-\x08\x0b-\x1f\x7f]")


class TextWriter(Writer):
    cares = (Care.REPAIRED,)
    fills_gaps = True

    def printed(self, run: Run) -> list[str]:
        return [_SUBJECT]

    def functions(self, run: Run) -> list[Function]:
        output = _CRASH_REPORT.split(run.output)[0]
        lines = filter_lines(split_lines(output), self.options)
        exact = run.has_flag("strict-whitespace") and run.has_flag("match-full-lines")
        body = "\n".join(self._pattern(line, run, exact) for line in lines).strip("\n")
        # PyPI's `filecheck` lets a leading -NOT look at the first match.
        is_whole = output == run.output and not self.options.filters and not run.has_foreign_checker
        return [Function(_SUBJECT, tuple(split_lines(body)), ("" if exact else " ", _ANY_TEXT if is_whole else ""))]

    def coverage(self, lines: Sequence[str]) -> Coverage:
        return {check.prefix: {_SUBJECT} for check in map(self.own.read, lines) if check}

    def lay_out(self) -> Layout:
        source, layout = self.task.source, Layout()
        at = None
        for line, options in zip(source.lines, source.options_at, strict=True):
            check = self.own.read(line) if options.enabled else None
            if at is None and (check or _PART_OF_SPLIT_FILE.match(line)):
                at = len(layout.lines)
            if not check:
                layout.lines.append(line)
            elif check.hand_written and check.text != _ANY_TEXT:
                layout.dropped.append(line)
        if at is None and layout.lines and layout.lines[-1].strip():
            layout.lines.append("")
        layout.sites.append(Site(_SUBJECT, len(layout.lines) if at is None else at, self.options))
        return layout

    def block(self, choice: Choice, site: Site) -> list[str]:
        lead = f"{self.task.source.sign} {choice.prefix}".lstrip()
        (gap, excluded), body = choice.function.head, choice.function.body
        lines = []
        for position, line in enumerate(body):
            if line and (position == 0 or self.options.filtered):
                lines.append(f"{lead}:{gap * 6}{line}")
            elif not self.options.filtered:
                lines.append(f"{lead}-NEXT:{gap}{line}" if line else f"{lead}-EMPTY:")
        guard = [f"{lead}-NOT:{gap * 2}{excluded}"] if excluded else []
        return [*guard, *lines, *guard] if lines else guard

    def _pattern(self, line: str, run: Run, exact: bool) -> str:
        text = self.literals.escape(line if exact or run.has_flag("strict-whitespace") else collapse_gaps(line))
        text = _CHANGES_EACH_RUN.sub(lambda found: ANY_ADDRESS if found["address"] else "{{.*}}", text)
        text = _UNPRINTABLE.sub("{{.}}", text)
        if exact or not line:
            return text
        if not line.strip(" \t"):
            return "{{^[[:blank:]]+$}}"
        if not run.has_flag("match-full-lines"):
            # FileCheck would find `41` in `-410`, and `ok` in `not ok`.
            text = "{{^}}" + text + "{{$}}"
        return text.rstrip(" \t").replace("{{{", r"{{\{}}{{")
