"""The commands of a RUN line, each with what it compiles for."""

import os
import re
from collections.abc import Iterator, Sequence
from functools import cached_property

from litcheck_harness.shell.checkers import is_checker
from litcheck_harness.shell.syntax import Pipeline, parse
from litcheck_harness.targets.declared import Compilation
from litcheck_harness.targets.target import read_target

_READS_IR = re.compile(r"(?:opt|llc|lli)(?:-\d+)?")
_TRIPLE = re.compile(rb'target\s+triple\s*=\s*"([^"\n]+)"')
_CPU = re.compile(rb'"target-cpu"="([\w-]+)"')


class Module:
    """What the IR of a test says of its target. The file is read only if a command leaves that open."""

    def __init__(self, path: str) -> None:
        self._path = path

    @cached_property
    def triples(self) -> list[str]:
        """Several, if the test has parts."""
        return self._stated(_TRIPLE)

    @cached_property
    def cpus(self) -> list[str]:
        """Those that attributes give to functions, whatever the flags say."""
        return self._stated(_CPU)

    @cached_property
    def _text(self) -> bytes:
        try:
            with open(self._path, "rb") as file:
                return file.read()
        except OSError:
            return b""  # Running the test will say so.

    def _stated(self, pattern: re.Pattern[bytes]) -> list[str]:
        values = (found[1] for found in pattern.finditer(self._text) if not self._is_comment(found.start()))
        return [value.decode(errors="replace") for value in dict.fromkeys(values)]

    def _is_comment(self, position: int) -> bool:
        return self._text[self._text.rfind(b"\n", 0, position) + 1 : position].lstrip().startswith((b";", b"#", b"//"))


def compilations(pipelines: Sequence[Pipeline], module: Module, handed_on: Sequence[str] = ()) -> Iterator[Compilation]:
    """A triple goes down a pipe with the IR. `handed_on` are the triples of the lines that wrote the line's input."""
    for pipeline in pipelines:
        triples = handed_on
        for words in (command.words for command in pipeline.commands):
            if any(map(is_checker, words[:2])):
                continue
            if len(words) > 2 and os.path.basename(words[-3]) in ("sh", "bash") and words[-2] == "-c":
                yield from compilations(parse(words[-1]) or (), module, triples)
                continue
            target = read_target(words)
            if target.triple or not reads_ir(words):
                yield Compilation(target, words)
            else:
                yield from (Compilation(read_target(words, own), words) for own in triples or module.triples or [""])
            triples = [target.triple] if target.triple else triples


def reads_ir(words: Sequence[str]) -> bool:
    return any(_READS_IR.fullmatch(os.path.basename(word)) for word in words[:3])
