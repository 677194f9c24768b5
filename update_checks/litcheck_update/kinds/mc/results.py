"""Tells which line of a test gave each line of llvm-mc's output.

LLVM's script starts the tool once for every line. Here it runs on all of them at once, with a marker between each two
whose output is known. So a directive has its effect on the lines below it, as it has when the test is run. The marker
after line 7 is `litcheck_marker = 7`. Where a conditional skips a line it skips the marker too.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import islice
from typing import NamedTuple

from litcheck_update.generators.task import CannotGenerate, ToolReply

_DIAGNOSTIC = re.compile(r":(\d+)(:\d+: (error|warning|note): .*)\n(?:.*\n[ \t~]*\^[ \t~]*\n)?")
_SECTION_OF_CODE = re.compile(r"\s+\.\S*text.*|\s+\.section\s.*text.*")
_SYMBOL = "litcheck_marker"
_MARKER = re.compile(rf"(?:\.set\s+)?{_SYMBOL}\s*[=,]\s*(\d+)")
_ASSIGNMENT = re.compile(r"\.set\s|\S+ = ")
"""The tool prints one for each --defsym, before all else."""
_CONDITIONAL = re.compile(r"\s*\.(?:if\w*|endif)\b")
_NO_BYTES = "[]"
"""The disassembler reads no instruction across this."""
_OPENER = re.compile(
    r"\s*\.(?:macro|rept|irpc?|if\w*|amdhsa_kernel|amd_kernel_code_t|amdgpu_\w*metadata)\b|\s*\{[^}]*$"
)
_CLOSER = re.compile(r"\s*\.end(?:m|macro|r|if|_\w+)\b|[^{]*\}")
_MOST_TRIES = 8


class LineOutput(NamedTuple):
    printed: tuple[str, ...] = ()
    diagnostics: tuple[str, ...] = ()
    """Each from the colon after its line number."""


class _Output(NamedTuple):
    printed: list[str]
    diagnostics: dict[int, list[str]]
    """Those that FileCheck is given, by line from 0."""
    rejected: set[int]


class OutputSplitter:
    def __init__(self, run_on: Callable[[Sequence[str]], ToolReply], disassembles: bool) -> None:
        self._run_on, self._disassembles = run_on, disassembles

    def results(self, lines: Sequence[str]) -> list[LineOutput]:
        """Raises CannotGenerate."""
        if not self._disassembles and (found := self._by_assignments(lines)) is not None:
            return found
        for marker in self._markers(lines):
            if (found := self._by_instructions(lines, marker)) is not None:
                return found
        if self._output([]).printed:
            raise CannotGenerate("a RUN line prints text that comes from no line of the test; --kind=text checks any")
        alone = {line: self._output([line]) for line in dict.fromkeys(lines)}
        return [LineOutput(tuple(alone[line].printed), tuple(alone[line].diagnostics.get(0, ()))) for line in lines]

    def _by_assignments(self, lines: Sequence[str]) -> list[LineOutput] | None:
        """None if the output does not show them."""
        ends = set(_ends_of_statements(lines, enters_conditionals=True))
        text = [f"{_SYMBOL} = 0"]
        positions = []
        for at, line in enumerate(lines):
            positions.append(len(text))
            text.append(line)
            if at in ends:
                text.append(f"{_SYMBOL} = {at + 1}")
        output = self._output(text)
        printed: dict[int, list[str]] = {}
        pending: list[str] = []
        for line in output.printed:
            if marker := _MARKER.fullmatch(line):
                printed[int(marker[1]) - 1] = pending
                pending = []
            else:
                pending.append(line)
        before_first_line = printed.get(-1, pending)
        if (pending and not printed) or not all(map(_ASSIGNMENT.match, before_first_line)):
            return None
        return _by_line(printed, output, positions)

    def _markers(self, lines: Sequence[str]) -> Iterator[list[str]]:
        """Instructions of the test, in an order that no line prints."""
        rejected = self._output(lines).rejected
        valid = dict.fromkeys(line for at, line in enumerate(lines) if at not in rejected)
        first: tuple[str, list[str]] | None = None
        for line in islice(valid, _MOST_TRIES):
            if len(printed := self._output([line]).printed) == 1:
                first = first or (line, printed)
                if printed != first[1]:
                    yield [first[0], first[0], line]
                    return
        yield []

    def _by_instructions(self, lines: Sequence[str], marker: Sequence[str]) -> list[LineOutput] | None:
        """With no marker this works only if all output is diagnostics."""
        ends = set(range(len(lines)) if self._disassembles else _ends_of_statements(lines))
        text = list(marker)
        positions = []
        for at, line in enumerate(lines):
            positions.append(len(text))
            text.append(line)
            if at in ends:
                text += marker
        output = self._output(text)
        pieces = _split(output.printed, self._output(marker).printed if marker else [])
        if output.printed and (len(pieces) != len(ends) + 2 or pieces[0]):
            return None
        return _by_line(dict(zip(sorted(ends), pieces[1:], strict=False)), output, positions)

    def _output(self, lines: Sequence[str]) -> _Output:
        reply = self._run_on(
            [f"{line.partition('#')[0]} {_NO_BYTES}" for line in lines] if self._disassembles else lines
        )
        diagnostic = re.compile(f"(?:{re.escape(reply.test_path)}|<stdin>){_DIAGNOSTIC.pattern}")
        diagnostics = defaultdict[int, list[str]](list)
        for number, text, severity in diagnostic.findall(reply.output):
            diagnostics[int(number) - 1] += [text] if severity != "note" else []
        rejected = {int(number) - 1 for number, *_ in diagnostic.findall(reply.log)}
        # Standard output is buffered, so a diagnostic may stand in the middle of one of its lines.
        printed = diagnostic.sub("", reply.output).split("\n")
        printed = [line.strip() for line in printed if line.strip() and not _SECTION_OF_CODE.fullmatch(line)]
        return _Output(printed, diagnostics, rejected.union(diagnostics))


def _by_line(printed: Mapping[int, Sequence[str]], output: _Output, positions: Sequence[int]) -> list[LineOutput]:
    """`positions` tells where each line stood among the markers."""
    found = []
    for at, position in enumerate(positions):
        found.append(LineOutput(tuple(printed.get(at, ())), tuple(output.diagnostics.get(position, ()))))
    return found


def _ends_of_statements(lines: Sequence[str], *, enters_conditionals: bool = False) -> Iterator[int]:
    """A macro, a repetition, a bundle or a comment of several lines is one statement."""
    depth, in_comment = 0, False
    for at, line in enumerate(lines):
        if not in_comment and not (enters_conditionals and _CONDITIONAL.match(line)):
            depth = max(depth + bool(_OPENER.match(line)) - bool(_CLOSER.match(line)), 0)
        if "/*" in line or "*/" in line:
            in_comment = line.rfind("/*") > line.rfind("*/")
        if not depth and not in_comment:
            yield at


def _split(lines: Sequence[str], separator: list[str]) -> list[list[str]]:
    pieces: list[list[str]] = [[]]
    for line in lines:
        pieces[-1].append(line)
        if separator and pieces[-1][-len(separator) :] == separator:
            del pieces[-1][-len(separator) :]
            pieces.append([])
    return pieces
