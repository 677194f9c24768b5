"""The functions of a text that `// -----` may cut into sections. A tool reads each section as a file of its own."""

import re
from bisect import bisect_right
from collections.abc import Collection, Iterable

from litcheck_harness.reading.functions import FunctionLines, Outline
from litcheck_harness.reading.language import Language

_SEPARATOR = re.compile(r"\s*// -----\s*")


class SectionedOutline(Outline):
    """No function reaches, or is anything's neighbour, across a separator."""

    def __init__(self, text: str, languages: Iterable[Language], defined: Collection[str] = ()) -> None:
        super().__init__(text, languages, defined)
        self._separators: list[int] = []
        if "// -----" in text:
            for number, line in enumerate(text.split("\n")):
                if _SEPARATOR.fullmatch(line):
                    self._separators.append(number)

    def around(self, line: int) -> tuple[FunctionLines | None, FunctionLines | None]:
        before, after = super().around(line)
        if before and self._section(before.lines.start) != self._section(line):
            before = None
        if after and self._section(after.lines.start) != self._section(line):
            after = None
        return before, after

    def _section(self, line: int) -> int:
        return bisect_right(self._separators, line)
