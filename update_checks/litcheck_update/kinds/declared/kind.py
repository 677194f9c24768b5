"""A kind that is made from an entry of `formats` in `litcheck.yaml`."""

import re
from collections.abc import Collection, Iterator, Sequence
from itertools import accumulate

from litcheck_harness.reading.checks import CheckLine, CheckReader
from litcheck_harness.reading.comments import comment_leader, run_line_leader
from litcheck_harness.reading.language import Extent
from litcheck_harness.suite.settings import TextFormat
from litcheck_update.generators.generator import CheckGenerator
from litcheck_update.generators.preset import Preset
from litcheck_update.generators.task import Run, Task
from litcheck_update.generators.text import as_text, split_lines
from litcheck_update.kinds.declared.functions import PREAMBLE, function_lines, header_on
from litcheck_update.kinds.declared.generator import DeclaredGenerator
from litcheck_update.kinds.kind import Kind
from litcheck_update.kinds.text import ANY_TEXT
from litcheck_update.testfile.flags import FILTERS, RESET_NAMES
from litcheck_update.testfile.options import UpdateOptions


class DeclaredKind(Kind):
    presets = (Preset.SAFE, Preset.STRICT)
    flags = (RESET_NAMES, *FILTERS)
    heeds_later_flags = False
    shares_output = True

    def __init__(self, name: str, text_format: TextFormat) -> None:
        self.name = name
        self.generator = f"litcheck update --kind={name}"
        self._format = text_format

    def check_generator(self, task: Task, preset: Preset = Preset.SAFE) -> CheckGenerator:
        return DeclaredGenerator(task, preset, self._format)

    def recognises(self, output: str) -> bool:
        return any(header_on(line, self._format.function) for line in split_lines(output))

    def takes(self, run: Run, options: UpdateOptions) -> bool:
        return not run.negated and self.recognises(run.output)

    def comment_leader(self, path: str, lines: Sequence[str]) -> str:
        return self._format.comment or comment_leader(lines)

    def defined_in(self, lines: Sequence[str]) -> Collection[str]:
        found = function_lines(lines, self._format.test_function, self.comment_leader("", lines))
        return {header.name for header, _ in found}

    def find_functions(self, text: str, defined: Collection[str]) -> Iterator[Extent]:
        lines = split_lines(text)
        pattern, leader = self._format.function, ""
        if run_line_leader(lines) is not None:
            pattern, leader = self._format.test_function, self.comment_leader("", lines)
        offsets = [min(offset, len(text)) for offset in accumulate((len(line) + 1 for line in lines), initial=0)]
        for header, span in function_lines(lines, pattern, leader):
            end = span.stop
            # In a test, the checks of the next function stand above it.
            while end > span.start + 1 and _is_blank_or_comment(lines[end - 1], leader):
                end -= 1
            yield Extent(header.name, offsets[span.start], offsets[span.start + 1], offsets[end], offsets[end])

    def checks_by_function(
        self, lines: Sequence[str], reader: CheckReader, printed: Collection[str]
    ) -> Iterator[tuple[int, CheckLine, str | None]]:
        labelled: dict[str, str] = {}
        for at, line in enumerate(lines):
            if check := reader.read(line):
                if check.suffix == "LABEL":
                    labelled[check.prefix] = self.named_in(check.text, printed) or check.text
                elif not check.suffix and (name := self._name_by_regex(as_text(check.text))):
                    labelled[check.prefix] = name  # A project's own script may write no labels.
                yield at, check, labelled.get(check.prefix, PREAMBLE)

    def named_in(self, label: str, names: Collection[str]) -> str | None:
        """A label lacks its indentation, and may stop short of what the regex asks for."""
        text = as_text(label)
        if name := self._name_by_regex(text):
            return name
        words = re.findall(r"[\w.$-]+|\S", text) + re.findall(r"\w+", text)
        return next((word for word in words if word in names), None)

    def could_write(self, check: CheckLine, previous: CheckLine | None, options: UpdateOptions) -> bool:
        if check.suffix == "NOT":
            return check.text == ANY_TEXT
        return super().could_write(check, previous, options)

    def could_skip_to(self, text: str, previous: CheckLine | None, options: UpdateOptions) -> bool:
        return previous is None or options.filtered

    def could_label_a_function(self, label: str) -> bool:
        return self._name_by_regex(as_text(label)) is not None

    def _name_by_regex(self, label: str) -> str | None:
        header = header_on(label, self._format.function) or header_on(f" {label}", self._format.function)
        return header.name if header else None


def _is_blank_or_comment(line: str, leader: str) -> bool:
    return not line.strip() or (bool(leader) and line.lstrip().startswith(leader))
