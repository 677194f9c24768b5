"""The commands of a RUN line, each with what it compiles for."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

from litcheck_harness.reading.comments import USUAL_LEADERS
from litcheck_harness.shell.checkers import is_checker
from litcheck_harness.shell.syntax import Pipeline, parse
from litcheck_harness.system.current import host
from litcheck_harness.targets.declared import Compilation
from litcheck_harness.targets.target import read_target

_READS_IR = re.compile(r"(?:opt|llc|lli)(?:-\d+)?")
_TRIPLE = re.compile(r'target\s+triple\s*=\s*"([^"\n]+)"')
_CPU = re.compile(r'"target-cpu"="([\w-]+)"')


class Module:
    """What the IR of a test says of its target. The file is read only if a command leaves that open."""

    def __init__(self, path: str) -> None:
        self._path = path

    @cached_property
    def triples(self) -> list[str]:
        """Several, if the test has parts."""
        return triples_in(self._lines)

    @cached_property
    def cpus(self) -> list[str]:
        """Those that attributes give to functions, whatever the flags say."""
        return _stated(_CPU, self._lines)

    @cached_property
    def _lines(self) -> list[str]:
        try:
            with open(self._path, encoding="utf-8", errors="replace") as file:
                return [line for line in file if "target" in line]
        except OSError:
            return []  # Running the test will say so.


def triples_in(lines: Iterable[str]) -> list[str]:
    """Those that lines of IR state, in order."""
    return _stated(_TRIPLE, lines)


def _stated(pattern: re.Pattern[str], lines: Iterable[str]) -> list[str]:
    values = []
    for line in lines:
        if not line.lstrip().startswith(USUAL_LEADERS):
            values += pattern.findall(line)
    return list(dict.fromkeys(values))


def compilations(pipelines: Sequence[Pipeline], module: Module, handed_on: Sequence[str] = ()) -> Iterator[Compilation]:
    """A triple goes down a pipe with the IR. `handed_on` are the triples of the lines that wrote the line's input."""
    for pipeline in pipelines:
        triples = handed_on
        for words in (command.words for command in pipeline.commands):
            if any(map(is_checker, words[:2])):
                continue
            if len(words) > 2 and host.program_name(words[-3]) in ("sh", "bash") and words[-2] == "-c":
                yield from compilations(parse(words[-1]) or (), module, triples)
                continue
            target = read_target(words)
            if target.triple or not reads_ir(words):
                yield Compilation(target, words)
            else:
                yield from (Compilation(read_target(words, own), words) for own in triples or module.triples or [""])
            triples = [target.triple] if target.triple else triples


def reads_ir(words: Sequence[str]) -> bool:
    return any(_READS_IR.fullmatch(host.program_name(word)) for word in words[:3])
