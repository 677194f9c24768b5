"""Generates a label and a check of each line above every function of the test.

    # CHECK-LABEL: func double(
    # CHECK-SAME: %[[X:[0-9a-z_]+]])
    # CHECK-NEXT:   ret %[[X]], 2{{$}}
    # CHECK-NOT: {{[!-~]}}

No format says how a function ends, so the last check forbids any more text before the next label.
"""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property

from litcheck_harness.suite.settings import TextFormat
from litcheck_update.generators.back_references import CONTINUATION
from litcheck_update.generators.generator import CheckGenerator
from litcheck_update.generators.layout import Layout, Site
from litcheck_update.generators.prefixes import Choice
from litcheck_update.generators.preset import Preset
from litcheck_update.generators.renaming import with_old_names
from litcheck_update.generators.task import Function, Run, Task
from litcheck_update.generators.text import collapse_gaps, filter_lines, split_lines
from litcheck_update.kinds.declared.functions import PREAMBLE, function_lines, header_on
from litcheck_update.kinds.declared.variables import FunctionVariables
from litcheck_update.kinds.llvm.other_languages import above_expectations
from litcheck_update.kinds.text import ANY_TEXT, BLANK_LINE, literal_pattern
from litcheck_update.testfile.code import LINE_END
from litcheck_update.testfile.flags import RESET_NAMES

_SIGIL = re.compile(r"(?<=[ (,])[%$@#]\Z")
_BEFORE_A_NAME = re.compile(r"[\s,(=][$@]?")
_Check = tuple[str, str]
"""A suffix with its dash, and a pattern."""


class DeclaredGenerator(CheckGenerator):
    """The body of a function starts with its header. Its head has the names in it that stay literal."""

    fills_gaps = True

    def __init__(self, task: Task, preset: Preset, text_format: TextFormat) -> None:
        super().__init__(task, preset)
        self._format = text_format

    def for_task(self, task: Task) -> CheckGenerator:
        return DeclaredGenerator(task, self.preset, self._format)

    def split(self, run: Run) -> list[Function]:
        lines = split_lines(run.output)
        if not run.flags.strict_whitespace:
            lines = [collapse_gaps(line) for line in lines]
        found = list(function_lines(split_lines(run.output), self._format.function))
        preamble = lines[: found[0][1].start] if found else lines

        # If a variable stood for a callee or a global, the check would pass with any other.
        fixed = self._names_in(preamble)
        for header, span in found:
            fixed |= self._names_in([lines[span.start]], starting_before=header.name_end)

        functions = []
        if body := _trimmed(filter_lines(preamble, self.options)):
            functions.append(Function(PREAMBLE, body, tuple(sorted(self._names_in(body)))))
        for header, span in found:
            body = _trimmed([lines[span.start], *filter_lines(lines[span.start + 1 : span.stop], self.options)])
            functions.append(Function(header.name, body, tuple(sorted(fixed & self._names_in(body)))))
        return functions

    def place(self) -> Layout:
        layout = Layout(fillable=self.printed_names)
        for line in self.task.source.lines:
            if self.own.read(line):
                continue
            header = header_on(line, self._format.test_function)
            if header and not (self.leader and line.lstrip().startswith(self.leader)):
                layout.sites.append(Site(header.name, above_expectations(layout.lines), self.options))
            layout.lines.append(line)
        if not layout.sites:
            layout.end_with_empty_line()
        layout.first_function = next(iter(layout.sites), None)
        layout.sites.insert(0, Site(PREAMBLE, layout.top, self.options))
        return layout

    def generate(self, choice: Choice, site: Site) -> list[str]:
        runs = self.sharing[choice.prefix]
        checks = list(self._checks(choice.function, runs))
        # PyPI's `filecheck` lets a -NOT look at the next match.
        if not self.options.filters and not any(run.has_foreign_checker for run in runs):
            checks.append(("-NOT", ANY_TEXT))
        texts = [text for _, text in checks]
        texts = with_old_names(texts, self._old_checks(choice), lambda name: self.literals.variable(name) != name)

        is_exact = any(run.flags.strict_whitespace and run.flags.match_full_lines for run in runs)
        lead = self._margin(site) + f"{self.leader} {choice.prefix}".lstrip()
        lines = []
        for (suffix, _), text in zip(checks, texts, strict=True):
            if is_exact:
                lines.append(f"{lead}{suffix}:{text}")
            else:
                lines.append(f"{lead}{suffix + ':':<8}{text}".rstrip())
        return lines

    def printed(self, run: Run) -> list[str]:
        return [function.name for function in self.functions(run)]

    def _checks(self, function: Function, runs: Sequence[Run]) -> Iterator[_Check]:
        first, *rest = function.body
        has_full_lines = any(run.flags.match_full_lines for run in runs)
        fixed = set(function.head)
        if has_full_lines:
            # A label may define no variable, and here it cannot share its line with another check.
            fixed |= self._names_in([first])
        variables = FunctionVariables(self._format.variables, fixed, self.literals)

        pieces = variables.pieces(first)
        if function.name == PREAMBLE:
            yield "", self._pattern(first, pieces, has_full_lines)
        else:
            yield from self._header_checks(pieces, has_full_lines)
        for line in rest:
            if line.strip():
                suffix = "" if self.options.filtered else "-NEXT"
                yield suffix, self._pattern(line, variables.pieces(line), has_full_lines)
            elif not self.options.filtered:
                yield ("-NEXT", BLANK_LINE) if line else ("-EMPTY", "")

    def _header_checks(self, pieces: Sequence[str], has_full_lines: bool) -> Iterator[_Check]:
        """A label may define no variable, so it ends before the first. It must not fit a longer name."""
        sigil = _SIGIL.search(pieces[0]) if len(pieces) > 1 else None
        head = pieces[0][: sigil.start()] if sigil else pieces[0]
        label = literal_pattern(head, self.literals)
        if has_full_lines:
            yield "-LABEL", label
            return
        if self.preset is Preset.STRICT:
            label = "{{^[[:blank:]]*}}" + label.lstrip()
        if len(pieces) == 1:
            label = label.rstrip()
            yield "-LABEL", label + LINE_END if _ends_in_word(pieces[0][-1]) else label
            return
        rest = self._joined([pieces[0][len(head) :], *pieces[1:]])
        if _ends_in_word(head):
            rest = CONTINUATION + label[len(label.rstrip()) :] + rest
        yield "-LABEL", label.rstrip()
        yield "-SAME", rest

    def _pattern(self, line: str, pieces: Sequence[str], has_full_lines: bool) -> str:
        """FileCheck would find `push 1` in `push 10`, `%1` in `%12`, and `call f` in `call fast`."""
        pattern = self._joined(pieces)
        ends_in_definition = pattern.endswith("+]]")
        ends_in_callee = _BEFORE_A_NAME.split(line)[-1] in self.printed_names
        if (line[-1].isdigit() or ends_in_callee) and not ends_in_definition and not has_full_lines:
            return pattern + LINE_END
        return pattern

    def _joined(self, pieces: Sequence[str]) -> str:
        spelt = list(pieces)
        spelt[::2] = [literal_pattern(text, self.literals) for text in pieces[::2]]
        return "".join(spelt)

    def _names_in(self, lines: Sequence[str], starting_before: int | None = None) -> set[str]:
        names: set[str] = set()
        if not self._format.variables:
            return names
        for line in lines:
            for found in self._format.variables.finditer(line):
                if starting_before is None or found.start() < starting_before:
                    names.add(found[0])
        return names

    def _margin(self, site: Site) -> str:
        """That of the line below."""
        below = self.layout.lines[site.at] if site.at < len(self.layout.lines) else ""
        return below[: len(below) - len(below.lstrip())]

    def _old_checks(self, choice: Choice) -> list[str]:
        for prefix in choice.run.prefixes:
            if texts := self._old.get((prefix, choice.function.name)):
                return texts
        return []

    @cached_property
    def _old(self) -> dict[tuple[str, str | None], list[str]]:
        texts: dict[tuple[str, str | None], list[str]] = {}
        lines = () if self.options[RESET_NAMES] else self.task.source.lines
        for _, check, function in self.task.kind.checks_by_function(lines, self.own, self.printed_names):
            texts.setdefault((check.prefix, function), []).append(check.text)
        return texts


def _trimmed(lines: Sequence[str]) -> tuple[str, ...]:
    filled = [at for at, line in enumerate(lines) if line.strip()]
    return tuple(lines[filled[0] : filled[-1] + 1]) if filled else ()


def _ends_in_word(text: str) -> bool:
    last = text.rstrip()[-1:]
    return last.isalnum() or last == "_"
