"""`--dump-input`: the input's lines, each with its annotations under it."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from litcheck_harness.filecheck.arguments import Arguments
from litcheck_harness.filecheck.render.annotations import GOOD_MATCH, InputAnnotation
from litcheck_harness.filecheck.render.snippet import BLACK, BOLD, CYAN, RESET, ansi, paint
from litcheck_harness.filecheck.source import Source, as_bytes

UNMATCHED = ansi(CYAN, background=True)
_ELLIPSIS_HEIGHT = 3
_CONTINUED = "~"
_TO_LINE_END = 1 << 62

_Mark = tuple[InputAnnotation, int, int, str]
"""An annotation's part on one line: the columns where it starts and ends, and its first character."""


class _Stretch(NamedTuple):
    """Lines that all have the same mark."""

    lines: range
    mark: _Mark


def render_dump(source: Source, annotations: Sequence[InputAnnotation], arguments: Arguments, color: bool) -> bytes:
    rows = b"".join(_Dump(source, annotations, arguments, color).rows())
    return b"Input was:\n<<<<<<\n%s%s>>>>>>\n" % (paint(b"", BOLD, color), rows)


def _stretches(annotation: InputAnnotation, source: Source) -> Iterator[_Stretch]:
    """An annotation's first line, the whole lines that follow, and its last line."""
    first, last = source.line(annotation.start), source.line(annotation.end)
    start, end = source.column(annotation.start), source.column(annotation.end)
    stop = max(start + 1, end) if first == last else _TO_LINE_END
    # A note about a single place has no mark. Around a lone CR, two offsets can be one place.
    lead = " " if annotation.note and (first, start) == (last, end) else annotation.style.lead
    yield _Stretch(range(first, first + 1), (annotation, start, stop, lead))
    if last > first + 1:
        yield _Stretch(range(first + 1, last), (annotation, 1, _TO_LINE_END, _CONTINUED))
    if last > first and end > 1:
        yield _Stretch(range(last, last + 1), (annotation, 1, end, _CONTINUED))


class _Sweep:
    """Gives the marks of lines that are asked for in rising order."""

    def __init__(self, stretches: Sequence[_Stretch]) -> None:
        self._stretches = stretches
        self._waiting = sorted(range(len(stretches)), key=lambda index: stretches[index].lines.start, reverse=True)
        self._open: list[int] = []

    def on(self, line: int) -> list[_Mark]:
        while self._waiting and self._stretches[self._waiting[-1]].lines.start <= line:
            self._open.append(self._waiting.pop())
        self._open = sorted(index for index in self._open if line in self._stretches[index].lines)
        return [self._stretches[index].mark for index in self._open]


class _Dump:
    """Nothing is kept for each line that is not shown: a failed search is marked on all the rest of the input."""

    def __init__(
        self, source: Source, annotations: Sequence[InputAnnotation], arguments: Arguments, color: bool
    ) -> None:
        self._source, self._arguments, self._color = source, arguments, color
        line_count = source.line(len(source.text) - 1) if source.text else 0
        self._width = max([len(str(line_count)), *(len(annotation.label) for annotation in annotations)]) + 3
        self._stretches = [stretch for annotation in annotations for stretch in _stretches(annotation, source)]
        self._last_line = max([line_count, *(stretch.lines[-1] for stretch in self._stretches)])

    def _visible(self) -> bytearray:
        """For each line, 1 if the filter selects it or a line near it."""
        wanted, context = self._arguments.dump_filter, min(self._arguments.dump_context, self._last_line)
        visible = bytearray([wanted == "all"]) * (self._last_line + context + 2)
        covered = 0
        for lines, (annotation, _, _, lead) in sorted(self._stretches, key=lambda stretch: stretch.lines.start):
            is_wanted = lead != _CONTINUED and (wanted == "annotation" or annotation.style.is_error)
            if wanted == "annotation-full" or is_wanted:
                start = max(covered, lines.start - context)
                covered = max(covered, lines.stop + context)
                visible[start:covered] = b"\1" * (covered - start)
        return visible

    def rows(self) -> Iterator[bytes]:
        visible, marks = self._visible(), _Sweep(self._stretches)
        start, end = 1, self._last_line + 1
        while start < end:
            stop = visible.find(not visible[start], start, end)
            lines = range(start, end if stop < 0 else stop)
            start = lines.stop
            if visible[lines.start]:
                yield from (self._annotated_line(line, marks.on(line)) for line in lines)
                continue
            hidden = [(line, marks.on(line)) for line in lines[: _ELLIPSIS_HEIGHT + 1]]
            if sum(1 + len(found) for _, found in hidden) <= _ELLIPSIS_HEIGHT:
                yield from (self._annotated_line(line, found) for line, found in hidden)
            else:
                yield (paint(b".".rjust(self._width), ansi(BLACK), self._color) + b"\n") * _ELLIPSIS_HEIGHT

    def _annotated_line(self, number: int, marks: Sequence[_Mark]) -> bytes:
        text = self._source.line_text(number).replace(b"\n", b" ")
        label = paint(b"%*d: " % (self._width, number), ansi(BLACK), self._color)
        shown = paint(self._highlighted(text, marks), BOLD, True) if self._color else text
        return b"".join([label, shown, b"\n", *(self._mark_row(mark, len(text)) for mark in marks)])

    def _highlighted(self, text: bytes, marks: Sequence[_Mark]) -> bytes:
        """With `-v`, what no check matched stands out."""
        if not self._arguments.verbosity:
            return text
        matched = bytearray(len(text) + 1)
        for annotation, start, end, _ in marks:
            if annotation.style is GOOD_MATCH:
                matched[start:end] = b"\1" * len(matched[start:end])
        shown = bytearray(UNMATCHED)
        for column, code in enumerate(text, 1):
            if matched[column] != matched[column - 1]:
                shown += RESET if matched[column] else UNMATCHED
            shown.append(code)
        return bytes(shown)

    def _mark_row(self, mark: _Mark, line_width: int) -> bytes:
        (label, style, _, _, note), start, end, lead = mark
        row = (" " * (start - 1) + lead).ljust(min(end - 1, line_width), "~")
        if lead != _CONTINUED and (note or style.note):
            row = f"{row:{line_width}} {note or style.note}"
        return paint(as_bytes(f"{label:{self._width}}  {row}\n"), ansi(style.color), self._color)
