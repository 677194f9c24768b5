"""Reads the dumps of a compiler, as a stream, into the history of each function: its text after each pass.

    *** IR Dump At Start ***                                  Step(INPUT, text 1)
    define i32 @f(...) { ... }
    *** IR Dump After SROAPass on f omitted because no change ***    Step("SROAPass", None)
    *** IR Dump After InstCombinePass on f ***                Step("InstCombinePass", text 2)
    define i32 @f(...) { ... }

A text stays in the file. A step has only its place and a digest.
"""

import hashlib
import os
import re
from collections.abc import Collection, Iterator
from typing import NamedTuple

INPUT = "(input)"
"""Stands for all that comes before the first pass."""
UNSEEN_PASSES = "(passes over IR)"
"""Stands for the passes of code generation that -print-changed does not report."""

_LLVM_HEADING = re.compile(
    rb"(?:[;#] )?\*\*\* (?:IR (?:Dump|Deleted) (After|Before) (.*?)|(IR Dump At Start|Final .*)) \*\*\*"
)
_MLIR_HEADING = re.compile(rb"// -----// IR Dump (After|Before) (.*?) //----- //")
_HEADING_STARTS = (b"*** ", b"; *** ", b"# *** ", b"// -----// ")
_UNCHANGED = (" omitted because no change", " filtered out")
_SCOPE = re.compile(r"(.*?) on (?:loop .* in function )?(.*)")
_ARGUMENT = re.compile(r".*? \(([a-z0-9][-\w.]*)\)")

_FUNCTION_STARTS = (b"define ", b"# Machine code for function ")
_IR_FUNCTION = re.compile(rb'define [^@]*@(?:"([^"]*)"|([-\w.$]+))')
_ESCAPE = re.compile(rb"\\(?:([0-9A-F]{2})|\\)")
_MACHINE_FUNCTION = re.compile(rb"# Machine code for function (.*):")
_MLIR_FUNCTION = re.compile(rb'( *)[\w.]*(?:func|module)\b[^@{]*@(?:"([^"]*)"|([-\w.$]+))\(.*\{$')


class DumpedText(NamedTuple):
    path: str
    start: int
    size: int
    digest: bytes

    def read(self) -> bytes:
        with open(self.path, "rb") as file:
            file.seek(self.start)
            return file.read(self.size)


class PassStep(NamedTuple):
    name: str
    text: DumpedText | None
    """The function after the pass; empty if the pass deleted it. None if the pass left it as it was."""
    dump: str
    """The file that reports the step."""


History = list[PassStep]


class _Heading(NamedTuple):
    name: str
    scope: str | None
    """What the pass ran on, where the heading says: `f`, `(f, g)` or `[module]`."""
    is_before: bool = False
    is_unchanged: bool = False
    is_deletion: bool = False


class _Printed(NamedTuple):
    function: str
    text: DumpedText


def add_dumps(histories: dict[str, History], path: str) -> None:
    """Extends the history of each function in `histories` by what one command printed."""
    started: set[str] = set()
    heading, printed = None, set[str]()
    for item in _read(path, histories):
        if isinstance(item, _Heading):
            _add_unprinted(histories, heading, printed, path)
            heading, printed = item, set()
        elif heading and item.function not in printed:
            printed.add(item.function)
            if not heading.is_before:
                _add(histories[item.function], heading.name, item.text, path)
            elif item.function not in started:
                _add(histories[item.function], INPUT, item.text, path)
            started.add(item.function)
    _add_unprinted(histories, heading, printed, path)


def _add(history: History, name: str, text: DumpedText | None, path: str) -> None:
    last = next((step.text for step in reversed(history) if step.text), None)
    if text and last and text.digest == last.digest:
        text = None
    history.append(PassStep(name, text, path))


def _add_unprinted(histories: dict[str, History], heading: _Heading | None, printed: set[str], path: str) -> None:
    """The steps of a pass that ran on functions and did not print them: it kept them as they were, or deleted them."""
    if heading is None or heading.is_before or heading.scope is None:
        return
    is_module = heading.scope == "[module]"
    functions = histories if is_module else heading.scope.strip("()").split(", ")
    is_gone = heading.is_deletion or (is_module and not heading.is_unchanged)
    for function in functions:
        if function in histories and function not in printed:
            _add(histories[function], heading.name, DumpedText(path, 0, 0, b"") if is_gone else None, path)


def _read(path: str, wanted: Collection[str]) -> Iterator[_Heading | _Printed]:
    with open(path, "rb") as file:
        is_mlir = False
        attributes = b""
        for line in file:
            if line.startswith(_HEADING_STARTS):
                is_mlir = line.startswith(b"//")
                if heading := _heading(line):
                    yield heading
            elif line.startswith(b"; Function Attrs:"):
                attributes = line
            elif is_mlir or line.startswith(_FUNCTION_STARTS):
                function, last_line = _function_at(line, is_mlir)
                if function in wanted:
                    start = file.tell() - len(line) - len(attributes)
                    digest = hashlib.sha1(attributes + line)
                    for body_line in file:
                        digest.update(body_line)
                        if body_line.startswith(last_line):
                            break
                    yield _Printed(function, DumpedText(path, start, file.tell() - start, digest.digest()))
                attributes = b""
            else:
                attributes = b""


def _function_at(line: bytes, is_mlir: bool) -> tuple[str, bytes]:
    """The name of the function that the line begins, if any, and how its last line starts."""
    if is_mlir:
        if found := _MLIR_FUNCTION.match(line):
            return os.fsdecode(found[2] or found[3]), found[1] + b"}"
    elif found := _IR_FUNCTION.match(line):
        name = _ESCAPE.sub(lambda escape: bytes([int(escape[1] or b"5C", 16)]), found[1] or found[2] or b"")
        return os.fsdecode(name), b"}"
    elif found := _MACHINE_FUNCTION.match(line):
        return os.fsdecode(found[1]), b"# End machine code"
    return "", b""


def _heading(line: bytes) -> _Heading | None:
    if found := _MLIR_HEADING.match(line):
        return _Heading(_short_name(os.fsdecode(found[2])), None, is_before=found[1] == b"Before")
    found = _LLVM_HEADING.match(line)
    if not found:
        return None
    if found[3]:
        is_start = found[3].endswith(b"Start")
        return _Heading(INPUT if is_start else UNSEEN_PASSES, None, is_before=is_start)
    title = os.fsdecode(found[2])
    is_unchanged = title.endswith(_UNCHANGED)
    for ending in _UNCHANGED:
        title = title.removesuffix(ending)
    # The title of a machine pass may itself have an " on ", so its argument is looked for first.
    argument = re.fullmatch(r"(.*? \([a-z0-9][-\w.]*\))(?: on (.*))?", title)
    scoped = _SCOPE.fullmatch(title)
    if argument and not argument[1].rpartition(" (")[0].endswith(" on"):
        name, scope = argument[1], argument[2]
    elif scoped:
        name, scope = scoped[1], scoped[2]
    else:
        name, scope = title, None
    return _Heading(_short_name(name), scope, found[1] == b"Before", is_unchanged, b"IR Deleted" in line)


def _short_name(title: str) -> str:
    """What a command line calls the pass, where the title has that: `Greedy Register Allocator (greedy)`."""
    found = _ARGUMENT.match(title)
    return found[1] if found else title.removesuffix(" ()")
