"""Finds machine functions: the YAML documents of machine IR, and the dumps of -print-after."""

import re
from collections.abc import Iterator

from litcheck_harness.reading.language import Extent, first_line, line_after
from litcheck_update.kinds.llvm.names import MIR_NAME, unquote

_NAME = re.compile(f"^{MIR_NAME.pattern}", re.MULTILINE)
_BODY = re.compile(r"^body: *\|", re.MULTILINE)
_END = re.compile(r"^(?:\.\.\.|---|name:)", re.MULTILINE)
_DUMP = re.compile(r"^# Machine code for function (.+?): .*\n", re.MULTILINE)
_END_OF_DUMP = re.compile("^# End machine code", re.MULTILINE)


def documents(text: str) -> Iterator[Extent]:
    for name in _NAME.finditer(text):
        end = first_line(_END, text, name.end(), len(text))
        if body := _BODY.search(text, name.end(), end):
            yield Extent(unquote(name[1]), name.start(), line_after(text, body.end()), end, end)


def dumps(text: str) -> Iterator[Extent]:
    for heading in _DUMP.finditer(text):
        end = first_line(_END_OF_DUMP, text, heading.end(), len(text))
        yield Extent(heading[1], heading.start(), heading.end(), end, line_after(text, end))
