"""Where a check forbids a line to grow. FileCheck finds `ret i32 1` in `ret i32 10`, and `call` in `tail call`."""

import re
from collections.abc import Collection, Iterator

from litcheck_harness.filecheck import DirectiveKind, Event, Source

_NOT_AN_ANCHOR = re.compile(rb"\\.|\[\^?\]?(?:\[:\w+:\]|[^]])*\]")
_OPCODE = re.compile(rb"(?m)^[ \t]+(?:\S+ = )?(?:\w*tail )?([A-Za-z][\w.]*)")
_FIRST_WORD = re.compile(rb"(?:= )?([A-Za-z][\w.]*)[^!#,]*")
_BEFORE_AN_OPCODE = re.compile(rb"(?<![\w.])(?:(?:must|no)?tail|lock|rep(?:n?[ez])?|notrack|frame-\w+)\b")


def has_anchor(event: Event, *, at_end: bool) -> bool:
    """Whether the pattern ends with a regex that has a `$`, as `{{$|,}}` does, or starts with one that has a `^`."""
    pieces = event.pattern.pieces
    outer, block = (-1, -2) if at_end else (0, 1)
    if len(pieces) == 1 or pieces[outer].strip():
        return False
    regex = pieces[block][2:-2]
    if pieces[block].startswith(b"[["):
        regex = regex.partition(b":")[2]
    return (b"$" if at_end else b"^") in _NOT_AN_ANCHOR.sub(b"", regex)


def pinned_lines(event: Event, output: Source, *, at_end: bool) -> Iterator[int]:
    """The lines of the output whose end, or whose start, a match holds in place."""
    if event.directive.kind is DirectiveKind.LABEL:
        return  # Its anchors only help to find the function.
    lines, text = output.lines(event.start, event.end), output.text
    if b"[:space:]" in event.directive.text:
        for line in lines:
            start, end = output.line_span(output.line_start(line))
            if text[start:end].strip() and (end < event.end if at_end else event.start < start):
                yield line
    if has_anchor(event, at_end=at_end):
        neighbour = text[event.end : event.end + 1] if at_end else text[event.start - 1 : event.start]
        if neighbour in (b"\n", b""):
            yield lines[-1] if at_end else lines[0]


def opcodes_in(text: bytes) -> set[bytes]:
    return set(_OPCODE.findall(text))


def forbids_growth(event: Event, opcodes: Collection[bytes], *, at_end: bool) -> bool:
    """Whether what a `-NOT` forbids could come to stand at that side of a line, as `!range` or `tail` could.

    At the end anything could, but for an instruction: plain text that starts with one of the opcodes.
    """
    if not at_end:
        return bool(_BEFORE_AN_OPCODE.search(event.directive.text))
    instruction = _FIRST_WORD.fullmatch(event.pattern.fixed)
    return not instruction or instruction[1] not in opcodes
