"""Checks as whole expected lines, and the lines of output that each could stand for, whatever its variables hold."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from litcheck_harness.filecheck import Directive, DirectiveKind, Source
from litcheck_harness.filecheck.blocks import Block, parse_block
from litcheck_harness.filecheck.check_file import Step
from litcheck_harness.filecheck.names import Names
from litcheck_harness.filecheck.pattern import Pattern
from litcheck_harness.filecheck.searcher import Searcher
from litcheck_harness.filecheck.source import as_text
from litcheck_harness.reports.explain.alignment import Expected
from litcheck_harness.reports.explain.bindings import Slot

# Generated checks define a value as `%.*`. As a stand-in for its uses, that would swallow the operands after it.
_ANYTHING = re.compile(rb"(?<!\\)\.[*+]")
_NAME = rb"[^][ ,()<>{}]+"
_NAME_OR_QUOTED = rb'("[^"]*"|[^][ ,()<>{}]+)'
_BLANK_LINE_OF_MIR = b"{{ $}}"
_ANCHORS = (b"{{^}}", b"{{$}}")
_FOR_UNUSED_PREFIX = b"{{.*}}"
_BLOCK_LABEL = re.compile(rb"\[\[[^]]*(\]\]:|:\]\])")
_MANY_LINES = 2000


class Template(NamedTuple):
    """A check, with the `-SAME` checks that continue it."""

    directive: Directive
    parts: tuple[str | Slot, ...]
    """How it is shown."""
    shape: tuple[bytes, ...]
    """How it is matched: literal text, and between each two the regex of a block, after `:` if it is a slot."""
    edges: bytes | None

    @property
    def line(self) -> int:
        return self.directive.line

    @property
    def is_adjacent(self) -> bool:
        """Whether it must come straight after the line before."""
        return self.directive.kind in (DirectiveKind.NEXT, DirectiveKind.EMPTY)

    @property
    def slots(self) -> list[Slot]:
        return [part for part in self.parts if isinstance(part, Slot)]

    def spell(self, values: Mapping[str, str]) -> str:
        return "".join(
            part if isinstance(part, str) else values.get(part.variable, f"[[{part.variable}]]") for part in self.parts
        )


def templates_of(steps: Sequence[Step], regexes: Mapping[bytes, bytes]) -> list[Template]:
    """`regexes` is for the variables that other functions define."""
    templates: list[Template] = []
    definitions: Counter[bytes] = Counter()
    own_regexes: dict[bytes, bytes] = {}
    for directive, pattern, _ in steps:
        if directive.kind is DirectiveKind.EOF or directive.text == _FOR_UNUSED_PREFIX:
            continue
        parts: list[str | Slot] = ["" if piece in _ANCHORS else as_text(piece) for piece in pattern.pieces]
        shape = list(pattern.pieces)
        if directive.kind is DirectiveKind.EMPTY or directive.text == _BLANK_LINE_OF_MIR:
            templates.append(Template(directive, (), (b"",), None))
            continue
        for position, block in zip(range(1, len(shape), 2), pattern.blocks, strict=False):
            if block.format:
                shape[position] = b"{" + block.format.regex()
            elif name := block.defines or block.uses:
                definitions[name] += bool(block.defines)
                again = f"'{definitions[name]}" if definitions[name] > 1 else ""
                parts[position] = Slot(as_text(name) + again, bool(block.defines))
                own_regexes[name] = block.regex or own_regexes.get(name) or regexes.get(name) or b".*"
                shape[position] = b":" + own_regexes[name]
            else:
                shape[position] = b"{" + block.regex
        if _BLOCK_LABEL.fullmatch(directive.text):
            shape = [b"", b"{^", *shape]  # Or any word before a colon would pass for the name of a basic block.
        if directive.kind is DirectiveKind.SAME and templates:
            first = templates.pop()
            blank = "" if first.directive.text.endswith(b"(") or directive.text.startswith(b"(") else " "
            joined = Template(first.directive, (*first.parts, blank, *parts), (*first.shape, b"{.*", *shape), None)
            templates.append(joined)
        else:
            templates += [Template(directive, tuple(parts), tuple(shape), pattern.edges)] * min(directive.times, 100)
    return templates


def find_fits(templates: Sequence[Template], text: bytes, ignore_case: bool) -> list[Expected]:
    finder = _FitFinder(text, ignore_case)
    by_shape = {template.shape: template for template in templates}
    fits = {shape: dict(finder.lines_for(template)) for shape, template in by_shape.items()}
    return [Expected(template.slots, fits[template.shape]) for template in templates]


class _FitFinder:
    def __init__(self, text: bytes, ignore_case: bool) -> None:
        self._source = Source("", text)
        self._ignore_case = ignore_case
        self._searcher = Searcher(text, ignore_case, {}, {})
        self._name = _NAME_OR_QUOTED if re.search(rb'[%@]"|":', text) else _NAME
        self._blocks: dict[bytes, Block] = {}
        self._by_text: dict[bytes, list[int]] = {}
        for index, line in enumerate(text.removesuffix(b"\n").split(b"\n")):
            self._by_text.setdefault(line.strip(), []).append(index)

    def lines_for(self, template: Template) -> Iterator[tuple[int, Sequence[str]]]:
        text = self._source.text
        same = self._by_text.get(template.shape[0], []) if len(template.shape) == 1 else []
        # Searching a long function once for each of its lines would take quadratic time.
        if template.shape == (b"",) or (same and len(self._by_text) > _MANY_LINES):
            yield from ((index, ()) for index in same)
            return
        blocks = [self._block(number, spelt) for number, spelt in enumerate(template.shape[1::2])]
        pattern, at = Pattern(template.shape, blocks, template.edges), 0
        while at < len(text) and (span := self._searcher.find(template.directive, pattern, at, len(text))):
            captured = (self._searcher.captured[block.defines] for block in blocks if block.defines)
            yield self._source.line(span[0]) - 1, [as_text(text[start:end]) for start, end in captured]
            at = text.find(b"\n", span[0]) + 1 or len(text)

    def _block(self, number: int, spelt: bytes) -> Block:
        if spelt.startswith(b":"):
            regex = _ANYTHING.sub(lambda _: self._name, spelt[1:])
            return self._parsed(b"{{(%s)}}" % regex)._replace(defines=b"slot%d" % number)
        return self._parsed(b"{{%s}}" % spelt[1:])

    def _parsed(self, text: bytes) -> Block:
        if text not in self._blocks:
            self._blocks[text] = parse_block(text, Names(), 0, self._ignore_case)
        return self._blocks[text]
