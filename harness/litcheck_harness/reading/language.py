"""What audit and the reports ask of a kind of output. The kinds lie above them, and the command hands them down."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import NamedTuple

from litcheck_harness.reading.checks import CheckLine, CheckReader
from litcheck_harness.reading.note import Note

WHOLE_OUTPUT = "the output"
VARIABLE = r"\[\[\$?\w+(?::(?:\[[^\]]*\]|[^\]])*)?\]\]"
"""FileCheck's, where it is defined or used."""
LOCAL_NAME = rf"%?(?:{VARIABLE}|\{{\{{%.*?\}}\}})|(?<![\w.])%[-\w.$]+"
_OPERATION = re.compile(r"[A-Za-z.][\w.]*")


class Extent(NamedTuple):
    """Where a function is in a text. Each offset is the start of a line, or the end of the text."""

    name: str
    start: int
    body_start: int
    """After its heading."""
    body_end: int
    """After its last instruction."""
    end: int


class Language:
    """The defaults are those of plain text, which has no functions."""

    generator = ""
    """As a NOTE line names it."""
    sigil = ""
    """What is shown before a function's name."""
    value = re.compile(r"(?P<sort>label %|(?<![\w.])[%$])[-\w.]+")
    """An operand. Another of the same `sort` could take its place."""
    local_name = re.compile(VARIABLE)
    """What could be spelt otherwise with no change of meaning, in checks and in output."""
    has_loose_bodies = False
    """Whether generated checks let a new block into a function."""
    names_function_in_body = False
    """Whether a check of a line that mentions the function does the job of a label."""

    def wrote(self, note: Note) -> bool:
        return self.generator.removeprefix("utils/") in note.generator

    def find_functions(self, text: str, defined: Collection[str]) -> Iterable[Extent]:
        """In order, in a tool's output or in a test. `defined` names the test's functions."""
        return ()

    def instruction(self, line: str) -> str:
        """A line of a body without its comment. Empty if it is no code."""
        return line

    def without_names(self, lines: Sequence[str]) -> list[str]:
        """The lines of a function, or of its checks, as they are whatever its values are called."""
        return [self.local_name.sub("%_", line) for line in lines]

    def operation(self, code: str) -> str:
        """What an instruction without names does, in a word or two. Empty if it has no word."""
        result, equals, rest = code.partition(" = ")
        found = _OPERATION.search(rest if equals and "%_" in result else code)
        return found[0] if found else ""

    def is_constant(self, code: str, at: int) -> bool:
        """Whether the number there means something by itself."""
        return True

    def checks_by_function(
        self, lines: Sequence[str], reader: CheckReader, printed: Collection[str]
    ) -> Iterator[tuple[int, CheckLine, str | None]]:
        """Each check of a test: its line from 0, and the function or other part of the output that it is about.

        `printed` names the functions of the output, if that is in hand. By default a label starts a function's checks.
        """
        labelled: dict[str, str] = {}
        for at, line in enumerate(lines):
            if check := reader.read(line):
                if check.suffix == "LABEL":
                    labelled[check.prefix] = self.named_in(check.text, printed) or check.text
                yield at, check, labelled.get(check.prefix, WHOLE_OUTPUT)

    def is_about(self, checked: str | None, function: str) -> bool:
        """Whether the checks of `checked` are those of a function, as the user names it."""
        return checked == function

    def named_in(self, label: str, names: Collection[str]) -> str | None:
        return next((word for word in reversed(re.findall(r"[\w.$]+", label)) if word in names), None)


def line_after(text: str, offset: int) -> int:
    return text.find("\n", offset) + 1 or len(text)


def first_line(pattern: re.Pattern[str], text: str, start: int, stop: int) -> int:
    """Where a pattern that is anchored at the start of a line first matches, or else `stop`."""
    found = pattern.search(text, start, stop)
    return found.start() if found else stop
