"""`--dump-input`: the input's lines, each with its annotations under it."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from litcheck_harness.filecheck.arguments import Arguments
from litcheck_harness.filecheck.render.annotations import GOOD_MATCH, Annotation
from litcheck_harness.filecheck.render.snippet import BLACK, BOLD, CYAN, RESET, ansi, paint
from litcheck_harness.filecheck.source import Source, as_bytes

UNMATCHED = ansi(CYAN, background=True)
_ELLIPSIS_HEIGHT = 3
_CONTINUED = "~"
_TO_LINE_END = 1 << 62

_Mark = tuple[Annotation, int, int, str]
"""An annotation's part on one line: the columns where it starts and ends, and its first character."""


def render_dump(source: Source, annotations: Sequence[Annotation], arguments: Arguments, color: bool) -> bytes:
    rows = b"".join(_Dump(source, annotations, arguments, color).rows())
    return b"Input was:\n<<<<<<\n%s%s>>>>>>\n" % (paint(b"", BOLD, color), rows)


class _Dump:
    def __init__(self, source: Source, annotations: Sequence[Annotation], arguments: Arguments, color: bool) -> None:
        self._arguments, self._color = arguments, color
        *ended, rest = source.text.split(b"\n")
        self._lines = [line + b" " for line in ended] + [rest]
        line_count = len(ended) + bool(rest)
        self._width = max([len(str(line_count)), *(len(annotation.label) for annotation in annotations)]) + 3
        self._marks: dict[int, list[_Mark]] = {}
        for annotation in annotations:
            self._place(annotation, source)
        self._last_line = max([line_count, *self._marks])

    def _place(self, annotation: Annotation, source: Source) -> None:
        first, last = source.line(annotation.start), source.line(annotation.end)
        start, end = source.column(annotation.start), source.column(annotation.end)
        stop = max(start + 1, end) if first == last else _TO_LINE_END
        # A note about a single place has no mark. Around a lone CR, two offsets can be one place.
        lead = " " if annotation.note and (first, start) == (last, end) else annotation.style.lead
        self._marks.setdefault(first, []).append((annotation, start, stop, lead))
        whole_line = annotation, 1, _TO_LINE_END, _CONTINUED
        for line in range(first + 1, last):
            self._marks.setdefault(line, []).append(whole_line)
        if last > first and end > 1:
            self._marks.setdefault(last, []).append((annotation, 1, end, _CONTINUED))

    def _visible(self) -> bytearray:
        """For each line, 1 if the filter selects it or a line near it."""
        wanted, context = self._arguments.dump_filter, min(self._arguments.dump_context, self._last_line)
        visible = bytearray([wanted == "all"]) * (self._last_line + context + 2)
        covered = 0
        for line in sorted(self._marks):
            if wanted == "annotation-full" or any(
                lead != _CONTINUED and (wanted == "annotation" or annotation.style.is_error)
                for annotation, _, _, lead in self._marks[line]
            ):
                start, covered = max(covered, line - context), line + context + 1
                visible[start:covered] = b"\1" * (covered - start)
        return visible

    def rows(self) -> Iterator[bytes]:
        for is_visible, group in groupby(range(1, self._last_line + 1), self._visible().__getitem__):
            lines = list(group)
            height = sum(1 + len(self._marks.get(line, ())) for line in lines[: _ELLIPSIS_HEIGHT + 1])
            if is_visible or height <= _ELLIPSIS_HEIGHT:
                yield from map(self._annotated_line, lines)
            else:
                yield (paint(b".".rjust(self._width), ansi(BLACK), self._color) + b"\n") * _ELLIPSIS_HEIGHT

    def _annotated_line(self, number: int) -> bytes:
        text, marks = self._lines[number - 1], self._marks.get(number, [])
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
