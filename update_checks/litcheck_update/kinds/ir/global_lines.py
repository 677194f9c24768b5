"""Finds the global variables, attribute groups and metadata of printed IR, and turns each into a check."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from litcheck_update.drafting.task import Task
from litcheck_update.drafting.text import Literals
from litcheck_update.kinds.ir.comments import prepared
from litcheck_update.kinds.ir.values import NAMED_GLOBAL, Value, terminator
from litcheck_update.kinds.ir.variables import GlobalVariables, spell_global
from litcheck_update.testfile.options import Options

NUMBERED = re.compile(r"^@\d+ = .+", re.MULTILINE)
NAMED = re.compile(rf"^@{NAMED_GLOBAL} = .+", re.MULTILINE)
ANY_GLOBAL = re.compile(r'^@(?:"[^"\n]*"|\S+) = .+', re.MULTILINE)
ATTRIBUTE_GROUP = re.compile(r"^attributes #\d+ = \{[^}\n]*\}$", re.MULTILINE)
ANY_ATTRIBUTE_GROUP = re.compile(r"^attributes #\d+ = \{.*\}$", re.MULTILINE)
NODE = re.compile(r"^!\d+ = (?:distinct )?!.*", re.MULTILINE)

_MODULE_NAME = re.compile(r"; ModuleID = .*\n(?:source_filename = .*\n)?")
_INTEGER = re.compile(r"\b(i\d+ )(\d+)")
_PRODUCER = re.compile(r'(?<=")(?:.+ )?(?P<tool>\w+ version )[\d.]+[^" ]*(?: \([^)]+\))?')
_FILE = re.compile(r'(?P<start>!DIFile\(filename: ")(?:.+/)?(?P<name>[^/]+", directory: )".+"')


class GlobalLine(NamedTuple):
    offset: int
    text: str


def find(shape: re.Pattern[str], output: str) -> list[GlobalLine]:
    # LLVM's script always reads the test from standard input, so the module's name never shifts its offsets.
    name = _MODULE_NAME.search(output)
    return [GlobalLine(line.start() - (name.end() if name else 0), line[0]) for line in shape.finditer(output)]


def select(lines: Sequence[GlobalLine], options: Options, known: Iterable[str]) -> list[GlobalLine]:
    if options.checked_globals == "none":
        return []
    chosen = list(lines) if options.checked_globals == "all" else _reachable(lines, known)
    wanted = [re.compile(f"[@!]{pattern} = ") for pattern in options.global_value_regex]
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
    def __init__(self, task: Task, literals: Literals, bracket_ends_value: bool) -> None:
        self._task, self._literals = task, literals
        self._value = re.compile(rf"((?<=attributes )#|[@!])(\d+)(?={terminator(bracket_ends_value)})")

    def pattern(self, line: str, options: Options, variables: GlobalVariables) -> str:
        def variable(found: re.Match[str]) -> str:
            value = Value(found[1], found[2], "")
            return spell_global(value, *variables.name(value))

        text = self._literals.escape(line)
        if any(re.match(f"@{pattern} = ", line) for pattern in options.global_hex_value_regex):
            text = _INTEGER.sub(lambda integer: f"{integer[1]}[[#{int(integer[2]):#x}]]", text)
        text = prepared(text, self._task)
        if not options.preserve_names:
            text = self._value.sub(variable, text)
        if " version " in text:
            general = _PRODUCER.sub(r"{{.*}}\g<tool>{{.*}}", text)
            # The pattern can swallow a variable's definition from an earlier field.
            text = text if self._task.repairs and general.count("[[") < text.count("[[") else general
        return _FILE.sub(r"\g<start>{{.*}}\g<name>{{.*}}", text) if "!DIFile(" in text else text
