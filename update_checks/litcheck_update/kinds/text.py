"""Checks of any command's output, line by line."""

import re
from collections.abc import Collection, Iterator, Sequence

from litcheck_harness.reading.checks import CheckLine, CheckReader
from litcheck_harness.reading.language import WHOLE_OUTPUT
from litcheck_update.generators.generator import CheckGenerator
from litcheck_update.generators.layout import Layout, Site
from litcheck_update.generators.literals import Literals
from litcheck_update.generators.prefixes import Choice
from litcheck_update.generators.task import Function, Run
from litcheck_update.generators.text import collapse_gaps, filter_lines, split_lines
from litcheck_update.kinds.kind import Kind
from litcheck_update.testfile.options import UpdateOptions
from litcheck_update.testfile.parts import parts_of

ANY_TEXT = "{{[!-~]}}"
BLANK_LINE = "{{^[[:blank:]]+$}}"
_CRASH_REPORT = re.compile(r"^(?:PLEASE submit a bug report|Stack dump)", re.MULTILINE)
_TEMPORARY_FILE = re.compile(r"/[\w./-]*/litcheck-\w+/tmp\b(?!/stand-in-)[\w./-]*")
_UNPRINTABLE = re.compile("[\0-\x08\x0b-\x1f\x7f]")


def literal_pattern(text: str, literals: Literals) -> str:
    """The pattern that matches this output of any tool, on any machine."""
    text = _TEMPORARY_FILE.sub("{{.*}}", literals.escape(text))
    return _UNPRINTABLE.sub("{{.}}", text)


class TextGenerator(CheckGenerator):
    fills_gaps = True

    def printed(self, run: Run) -> list[str]:
        return [WHOLE_OUTPUT]

    def split(self, run: Run) -> list[Function]:
        output = _CRASH_REPORT.split(run.output)[0]
        lines = filter_lines(split_lines(output), self.options)
        exact = run.flags.strict_whitespace and run.flags.match_full_lines
        body = "\n".join(self._pattern(line, run, exact) for line in lines).strip("\n")
        # PyPI's `filecheck` lets a leading -NOT look at the first match.
        is_whole = output == run.output and not self.options.filters and not run.has_foreign_checker
        return [Function(WHOLE_OUTPUT, tuple(split_lines(body)), ("" if exact else " ", ANY_TEXT if is_whole else ""))]

    def place(self) -> Layout:
        """Where the old checks start, or else at the end, but above the parts that `split-file` cuts off."""
        source = self.task.source
        separators = {part.start - 1 for part in parts_of(source.lines).values()}
        layout = Layout()
        at = None
        for position, (line, options) in enumerate(zip(source.lines, source.options_at, strict=True)):
            check = self.own.read(line) if options.enabled else None
            if at is None and (check or position in separators):
                at = len(layout.lines)
            if not check:
                layout.lines.append(line)
        if at is None:
            layout.end_with_empty_line()
            at = len(layout.lines)
        layout.sites.append(Site(WHOLE_OUTPUT, at, self.options))
        return layout

    def generate(self, choice: Choice, site: Site) -> list[str]:
        lead = f"{self.leader} {choice.prefix}".lstrip()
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
        text = literal_pattern(line if run.flags.strict_whitespace else collapse_gaps(line), self.literals)
        if exact or not line:
            return text
        if not line.strip(" \t"):
            return BLANK_LINE
        if not run.flags.match_full_lines:
            # FileCheck would find `41` in `-410`, and `ok` in `not ok`.
            text = "{{^}}" + text + "{{$}}"
        return text.rstrip(" \t").replace("{{{", r"{{\{}}{{")


class TextKind(Kind):
    name = "text"
    generator = "litcheck update --kind=text"
    generator_type = TextGenerator
    must_be_asked_for = True
    shares_output = True

    def recognises(self, output: str) -> bool:
        return True

    def could_write(self, check: CheckLine, previous: CheckLine | None, options: UpdateOptions) -> bool:
        if check.suffix:
            return check.suffix in ("NEXT", "EMPTY") or (check.suffix, check.text) == ("NOT", ANY_TEXT)
        return previous is None or previous.suffix == "NOT" or options.filtered

    def checks_by_function(
        self, lines: Sequence[str], reader: CheckReader, printed: Collection[str]
    ) -> Iterator[tuple[int, CheckLine, str | None]]:
        return ((at, check, WHOLE_OUTPUT) for at, check, _ in super().checks_by_function(lines, reader, printed))


KIND = TextKind()
