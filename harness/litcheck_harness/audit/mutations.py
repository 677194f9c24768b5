"""Damages one line of output in the way that a faulty compiler might."""

import random
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Literal

from litcheck_harness.reading.functions import Outline
from litcheck_harness.reading.language import Language

MutationKind = Literal["opcode", "operand", "constant", "dropped line"]
_NO_CODE = re.compile(r"\s*(?:[{}\])]*\s*$|\S+:\s*$)")
_PREAMBLE = re.compile(r"; ModuleID|source_filename|target (?:triple|datalayout)|\s*\.file\s")
_STACK_FRAME = re.compile(r"\s*#?\d+ +(?:\S+ +)?0x[0-9a-f]{16} ")
_OPCODE = re.compile(r"\s*(?:\S[^=]*? = )?\"?([A-Za-z][\w.]*)")
_NUMBER = re.compile(r"(?<![\w.%!@^])(?<![\w.]-)(?:0x[0-9A-Fa-f]{1,32}|\d{1,40})(?!\w)")
_MOST_OPERANDS = 8  # A phi may have thousands.
_PLAIN_TEXT = Language()
_Replacement = tuple[int, int, str]
"""Where some text of a line starts and ends, and what takes its place."""


@dataclass(frozen=True)
class Mutation:
    kind: MutationKind
    line: int
    """Of the output, from 0."""
    before: str
    after: str | None
    """None if the line is dropped."""


def code_lines(lines: Sequence[str], functions: Outline) -> dict[int, str]:
    """The lines that matter, without their comments: those of functions, or all if the output has none."""
    parts = [(function.body, function.language) for function in functions.all]
    code = {}
    for body, language in parts or [(range(len(lines)), _PLAIN_TEXT)]:
        for at in body:
            text = language.instruction(lines[at])
            if not (_NO_CODE.match(text) or _PREAMBLE.match(text) or _STACK_FRAME.match(text)):
                code[at] = text
    return code


def draw_mutations(
    lines: Sequence[str], code: dict[int, str], functions: Outline, count: int, rng: random.Random
) -> Iterator[Mutation]:
    """Each on a line of its own, so a short output gives fewer."""
    for at in sorted(rng.sample(list(code), min(count, len(code)))):
        function = functions.at(at)
        language = function.language if function else _PLAIN_TEXT
        nearby = [code[line] for line in range(at - 8, at + 1) if line in code and functions.at(line) is function]
        edits: list[tuple[MutationKind, list[_Replacement]]] = [
            ("opcode", _opcodes(code[at])),
            ("operand", _operands(code[at], nearby, language)),
            ("constant", _constants(code[at], language)),
            ("dropped line", [(0, 0, "")]),
        ]
        kind, options = rng.choice([(kind, options) for kind, options in edits if options])
        start, end, text = rng.choice(options)
        after = None if kind == "dropped line" else lines[at][:start] + text + lines[at][end:]
        yield Mutation(kind, at, lines[at], after)


def _opcodes(code: str) -> list[_Replacement]:
    found = _OPCODE.match(code)
    return [(*found.span(1), "xor" if found[1] != "xor" else "sub")] if found else []


def _operands(code: str, nearby: Sequence[str], language: Language) -> list[_Replacement]:
    """Another value of the function takes a use's place. A new name for a definition would be no damage."""
    pattern = language.value
    defined = max(code.find(" = "), 0)
    others: set[tuple[str, str]] = set()
    for text in nearby:
        others.update((value["sort"], value[0]) for value in pattern.finditer(text))
    for result in pattern.finditer(code, 0, defined):
        others.discard((result["sort"], result[0]))
    edits = []
    for use in islice(pattern.finditer(code, defined), _MOST_OPERANDS):
        for sort, other in sorted(others):
            if sort == use["sort"] and other != use[0]:
                edits.append((*use.span(), other))
    return edits


def _constants(code: str, language: Language) -> list[_Replacement]:
    edits = []
    for number in _NUMBER.finditer(code):
        if language.is_constant(code, number.start()):
            last_digit = "2" if number[0].endswith("1") else "1"
            edits.append((number.end() - 1, number.end(), last_digit))
    return edits
