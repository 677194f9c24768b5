"""The functions of a tool's output, to be compared between two builds."""

from collections.abc import Sequence
from typing import NamedTuple

from litcheck_harness.causes.listing import read_listings
from litcheck_harness.reading.functions import Outline
from litcheck_harness.reading.language import Language


class FunctionBody(NamedTuple):
    lines: list[str]
    """With its heading."""
    code: list[str]
    language: Language

    @property
    def instructions(self) -> int:
        listing, _ = read_listings(self.code, [], self.language)
        return sum(line.role == "instruction" and not line.code.startswith((".", "}")) for line in listing)


def function_bodies(output: bytes, source: bytes, languages: Sequence[Language]) -> dict[str, FunctionBody]:
    """`source` is the tool's input, which tells the names to look for."""
    text = output.decode(errors="replace")
    defined = Outline(source.decode(errors="replace"), languages).names
    lines = text.split("\n")
    bodies: dict[str, FunctionBody] = {}
    for function in Outline(text, languages, defined).all:
        body = bodies.setdefault(function.name, FunctionBody([], [], function.language))
        body.lines.extend(" ".join(lines[at].split()) for at in range(function.lines.start, function.body.stop))
        body.code.extend(" ".join(lines[at].split()) for at in function.body)
    return bodies
