"""Finds the global variables, attribute groups and metadata of printed IR, and turns each into a check."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from litcheck_update.generators.literals import Literals
from litcheck_update.generators.preset import Quirks
from litcheck_update.generators.style import StyleChange
from litcheck_update.generators.task import Task
from litcheck_update.kinds.ir.comments import scrubbed_roughly, without_comment
from litcheck_update.kinds.ir.flags import PRESERVE_NAMES, checked_globals
from litcheck_update.kinds.ir.values import Value, terminator
from litcheck_update.kinds.ir.variables import GlobalVariables, spell_global
from litcheck_update.kinds.llvm.flags import GLOBAL_REGEX, HEX_REGEX
from litcheck_update.testfile.options import UpdateOptions

_CHECKSUM_STAYS = StyleChange("the checksum of a file is checked", "!DIFile")
_MODULE_NAME = re.compile(r"; ModuleID = .*\n(?:source_filename = .*\n)?")
_INTEGER = re.compile(r"\b(i\d+ )(\d+)")
_PRODUCER = re.compile(r'(?<=")(?:.+ )?(?P<tool>\w+ version )[\d.]+[^" ]*(?: \([^)]+\))?')
_FILE = r'(?P<start>!DIFile\(filename: ")(?:.+/)?(?P<name>[^/]+", directory: )'


class GlobalLine(NamedTuple):
    offset: int
    text: str


def find(shape: re.Pattern[str], output: str) -> list[GlobalLine]:
    # LLVM's script always reads the test from standard input, so the module's name never shifts its offsets.
    name = _MODULE_NAME.search(output)
    return [GlobalLine(line.start() - (name.end() if name else 0), line[0]) for line in shape.finditer(output)]


def select(lines: Sequence[GlobalLine], options: UpdateOptions, known: Iterable[str]) -> list[GlobalLine]:
    if checked_globals(options) == "none":
        return []
    chosen = list(lines) if checked_globals(options) == "all" else _reachable(lines, known)
    wanted = [re.compile(f"[@!]{pattern} = ") for pattern in options[GLOBAL_REGEX]]
    return [line for line in chosen if not wanted or any(pattern.match(line.text) for pattern in wanted)]


def _reachable(lines: Sequence[GlobalLine], known: Iterable[str]) -> list[GlobalLine]:
    nodes = {line.text.partition(" ")[0]: line for line in lines if line.text.startswith("!")}
    pending = list(known) if nodes else []
    reached = []
    while pending:
        if line := nodes.pop(pending.pop(), None):
            reached.append(line)
            pending += re.findall(r"!\d+", line.text.partition("=")[2])
    return sorted(reached)


class GlobalChecks:
    def __init__(self, task: Task, literals: Literals, quirks: Quirks, bracket_ends_value: bool) -> None:
        self._task = task
        self._literals = literals
        self._roughly = quirks.scrubs_roughly
        self._value = re.compile(rf"((?<=attributes )#|[@!])(\d+)(?={terminator(bracket_ends_value)})")

    def pattern(self, line: str, options: UpdateOptions, variables: GlobalVariables) -> str:
        def variable(found: re.Match[str]) -> str:
            value = Value(found[1], found[2], "")
            return spell_global(value, *variables.name(value))

        text = self._literals.escape(line)
        if any(re.match(f"@{pattern} = ", line) for pattern in options[HEX_REGEX]):
            text = _INTEGER.sub(lambda integer: f"{integer[1]}[[#{int(integer[2]):#x}]]", text)
        text = scrubbed_roughly(text, self._task) if self._roughly else without_comment(text)
        if not options[PRESERVE_NAMES]:
            text = self._value.sub(variable, text)
        if " version " in text:
            text = self._of_any_producer(text)
        if "!DIFile(" in text:
            text = re.sub(_FILE + self._directory(), r"\g<start>{{.*}}\g<name>{{.*}}", text)
        return text

    def _directory(self) -> str:
        """A regex for what goes unchecked after a file's name. A checksum would change with a test that is the file."""
        if self._roughly and self._task.follows(_CHECKSUM_STAYS):
            return '"[^"]*"'
        return '".+"'

    def _of_any_producer(self, exact: str) -> str:
        general = _PRODUCER.sub(r"{{.*}}\g<tool>{{.*}}", exact)
        swallows_a_variable = general.count("[[") < exact.count("[[")
        return exact if swallows_a_variable and not self._roughly else general
