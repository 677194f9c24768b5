"""One message with its place, its line of source and a caret."""

from collections.abc import Iterable

from litcheck_harness.filecheck.regex.nodes import NOWHERE
from litcheck_harness.filecheck.source import Complaint, Source, as_bytes

RESET, BOLD = b"\x1b[0m", b"\x1b[1m"
BLACK, RED, GREEN, YELLOW, BLUE, MAGENTA, CYAN, WHITE = range(8)
_SEVERITY_COLORS = {"error": RED, "note": BLACK, "remark": BLUE}
_TAB_STOP = 8


def ansi(color: int, bold: bool = True, background: bool = False) -> bytes:
    return b"\x1b[0;%s%d%dm" % (b"1;" * bold, 3 + background, color)


def paint(text: bytes, style: bytes, color: bool) -> bytes:
    return style + text + RESET if color else text


def snippet(severity: str, message: str, source: Source, start: int, end: int, color: bool) -> bytes:
    said = paint(f"{severity}: ".encode(), ansi(_SEVERITY_COLORS[severity]), color)
    said += paint(as_bytes(message) + b"\n", BOLD, color)
    if start == NOWHERE:
        return paint(b"<unknown>:0: ", BOLD, color) + said
    line_start, line_end = source.line_span(start)
    line, column = source.text[line_start:line_end], start - line_start
    place = f"{'<stdin>' if source.name == '-' else source.name}:{source.line(start)}:{column + 1}: "
    heading = paint(as_bytes(place), BOLD, color) + said
    shown = line.expandtabs(_TAB_STOP) + b"\n"
    if not line.isascii():
        return heading + shown  # LLVM does not guess how wide other characters are.
    marks = b" " * column + b"^" + b"~" * (min(end, line_end) - start - 1)
    if b"\t" in line:
        widened = bytearray()
        for index, mark in enumerate(marks):
            widened += b"%c" % mark * (_TAB_STOP - len(widened) % _TAB_STOP if line.startswith(b"\t", index) else 1)
        marks = bytes(widened)
    return heading + shown + paint(marks + b"\n", ansi(GREEN), color)


def render_complaints(complaints: Iterable[Complaint], color: bool = False) -> bytes:
    return b"".join(
        (snippet("error", message, source, start, start, color) if source else as_bytes(message))
        + b"\n" * (spaced or not source)
        for message, source, start, spaced in complaints
    )
