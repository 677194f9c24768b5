"""Finds the names and extents of functions, in a tool's output and in a test's own text."""

import re
from bisect import bisect_right
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

Language = Literal["ir", "assembly", "mir", "mlir", "analysis"]
_NAME = r"""(?:"(?P<quoted>[^"]*)"|(?P<name>[-\w$.]+))"""
_IR = re.compile(rf"[ \t]*define [^@]*@{_NAME} *\(")
_MLIR = re.compile(rf"""[ \t]*(?:(?:\w+\.)*func (?:\w+ )*@|"\w+\.func"\(\) .*\bsym_name = ){_NAME}.*\{{\s*(?://.*)?$""")
_MIR = re.compile(r"""name: +['"]?(?P<name>[^'"\s]+)""")
_MACHINE_DUMP = re.compile(r"# Machine code for function (?P<name>.+?): ")
_ASSEMBLY = re.compile(rf"(?:[^:]*-- Begin function |\s*\.type\s+(?=.*[@%#]function)){_NAME}")
_ASSEMBLY_END = re.compile(r"[^:]*-- End function|\s*\.size\s|\s*\.end\s|\s*end_function")
_BODY_END = re.compile(r"\.?\$?L?_*func_end\d+:|\s*\.(?:section|amdhsa_kernel)\b")
_ANALYSIS = re.compile(
    r"(?:^Function:|\b(?:for|in|on) [Ff]unction:?|\bfor:(?= @)|Checking a loop in) ['\"]?@?(?P<name>[-\w$.]*[\w$])"
)
_DIAGNOSTIC = re.compile(r"\d+\.\s|.*?\b(?:error|ERROR|warning|remark):")


@dataclass(frozen=True)
class Function:
    name: str
    language: Language
    lines: range
    """All that belongs to it. Lines count from 0."""
    body: range
    """What follows its heading, up to the end of its code."""


class Functions:
    def __init__(self, found: Sequence[Function]) -> None:
        self.all = found
        self.by_name: dict[str, list[Function]] = {}
        for function in found:
            self.by_name.setdefault(function.name, []).append(function)
        self.names = self.by_name.keys()
        self._starts = [function.lines.start for function in found]

    def at(self, line: int) -> Function | None:
        before, _ = self.around(line)
        return before if before and line in before.lines else None

    def around(self, line: int) -> tuple[Function | None, Function | None]:
        """The last to start on or before the line, and the next."""
        position = bisect_right(self._starts, line)
        return self.all[position - 1] if position else None, self.all[position] if position < len(self.all) else None


def find_functions(lines: Sequence[str], analysed: Collection[str] = ()) -> Functions:
    """`analysed` are the names that the heading of an analysis may have; such headings have no fixed form."""
    found = list(_scan(lines, analysed))
    if any(function.language == "mir" for function in found):
        # MIR starts with the IR that it came from. Checks may look there, but it is not the code under test.
        found = [replace(f, body=f.body[:0]) if f.language == "ir" else f for f in found]
    return Functions(found)


def is_diagnostic(line: str) -> bool:
    """Under `2>&1`, such a line may land in the middle of any function."""
    return _DIAGNOSTIC.match(line) is not None


def _scan(lines: Sequence[str], analysed: Collection[str]) -> Iterator[Function]:
    at = 0
    while at < len(lines):
        function = _code_at(lines, at) or _analysis_at(lines, at, analysed)
        if function:
            yield function
        at = function.lines.stop if function else at + 1


def _name(found: re.Match[str]) -> str:
    return found["name"] or found["quoted"]


def _code_at(lines: Sequence[str], at: int) -> Function | None:
    line = lines[at]
    if "define " in line and (found := _IR.match(line)):
        return _braced(_name(found), "ir", lines, at)
    if "func" in line:
        if found := _MLIR.match(line):
            return _braced(_name(found), "mlir", lines, at)
        if found := _MACHINE_DUMP.match(line):
            end = _first(lines, at, re.compile("# End machine code"))
            return Function(found["name"], "analysis", range(at, min(end + 1, len(lines))), range(at + 1, end))
        if found := _ASSEMBLY.match(line):
            return _assembly(_name(found), lines, at)
    if line.startswith("name:") and (found := _MIR.match(line)):
        end = _first(lines, at, re.compile(r"\.\.\.|---|name:"))
        body = _first(lines, at, re.compile("body:"), end)
        return Function(found["name"], "mir", range(at, end), range(body + 1, end)) if body < end else None
    return None


def _first(lines: Sequence[str], after: int, pattern: re.Pattern[str], stop: int | None = None) -> int:
    stop = len(lines) if stop is None else stop
    return next((at for at in range(after + 1, stop) if pattern.match(lines[at])), stop)


def _braced(name: str, language: Language, lines: Sequence[str], at: int) -> Function:
    line = lines[at]
    if language == "ir" and line.partition(";")[0].rstrip().endswith("}"):
        return Function(name, language, range(at, at + 1), range(at + 1, at + 1))
    indent = len(line) - len(line.lstrip())
    # In IR, a brace at the start of a line can only close a function, however it is indented.
    closing = r"\s*(?:\}|define )|[^;{]*\}\s*$" if language == "ir" else rf"\s{{0,{indent}}}\}}"
    end = _first(lines, at, re.compile(closing))
    closed = end < len(lines) and not _IR.match(lines[end])
    return Function(name, language, range(at, end + closed), range(at + 1, end))


def _assembly(name: str, lines: Sequence[str], at: int) -> Function:
    end = at + 1
    while end < len(lines) and not _ASSEMBLY_END.match(lines[end]) and "-- Begin function" not in lines[end]:
        end += 1
    labels = (f"{name}:", f"_{name}:", f'"{name}":', f".L{name}:", f"{name}$local:", f"@{name}@", "{")
    heading = next((line for line in range(at, end) if lines[line].startswith(labels)), at)
    return Function(name, "assembly", range(at, end), range(heading + 1, _first(lines, heading, _BODY_END, end)))


def _analysis_at(lines: Sequence[str], at: int, analysed: Collection[str]) -> Function | None:
    name = _analysis_heading(lines[at], analysed)
    if name is None:
        return None
    end, opening = at + 1, lines[at][: lines[at].rfind(name)]
    while end < len(lines) and not _ends_analysis(lines[end], name, opening, analysed):
        end += 1
    return Function(name, "analysis", range(at, end), range(at + 1, end))


def _analysis_heading(line: str, analysed: Collection[str]) -> str | None:
    found = _ANALYSIS.search(line) if analysed and not line.startswith((" ", "\t")) else None
    return found["name"] if found and found["name"] in analysed and not is_diagnostic(line) else None


def _ends_analysis(line: str, name: str, opening: str, analysed: Collection[str]) -> bool:
    if line.startswith(opening):
        return _analysis_heading(line, analysed) != name  # The next may be that of a mere declaration.
    if line.startswith(("; ModuleID", "===")) or "-- Begin function" in line:
        return True
    if line.startswith("define ") and (found := _IR.match(line)):
        return _name(found) != name  # Some analyses print the function with their notes in it.
    return _analysis_heading(line, analysed) not in (None, name)
