"""Checks of what an analysis prints, as update_analyze_test_checks.py writes them."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from litcheck_update.drafting.coverage import unquote
from litcheck_update.drafting.layout import Site
from litcheck_update.drafting.prefixes import Choice
from litcheck_update.drafting.task import Care, Function, Run, Task
from litcheck_update.drafting.text import HEAP_ADDRESS, as_regex, filter_lines, scrub_keeping_indent, split_lines
from litcheck_update.drafting.writer import Writer

_UPSTREAM_FORMATS = (
    (
        re.compile("Printing analysis "),
        re.compile(r"\s*'(?P<analysis>[\w\s-]+)' for function '(?P<name>[\w.$-]+)':\s*\n"),
    ),
    (re.compile("(?:LV|LDist|HashRecognize): Checking a loop in "), re.compile(r"\s*'(?P<name>[\w.$-]+)'.*\s*\n")),
)
_HEADER = re.compile(
    r"^(?:Printing analysis .* for function|\w+: Checking a loop in|\S.* for function:?) "
    r"(?P<label>'(?P<quoted>.*?)'(?=:|$| )|@?(?P<bare>\S+?):?$).*\n(?:[ \t]*\n)*",
    re.MULTILINE,
)
_KNOWN_ANALYSES = {
    *(f"{name} Analysis" for name in ("Branch Probability", "Cost Model", "Dependence", "Loop Access")),
    *("Scalar Evolution Analysis", "Delinearization", "Scalar Evolution Division"),
}
_ADDRESS = re.compile(r"0x[0-9a-f]+(?=\)?:)")
_ANY_ADDRESS = re.compile(f"{_ADDRESS.pattern}|{HEAP_ADDRESS}")
_BRACES = re.compile(r"\{\{+|\}\}+")
_BRACES_OR_BRACKETS = re.compile(r"\{\{+|\}\}+|\[\[+")


def is_analysis(output: str) -> bool:
    return _HEADER.search(output) is not None


class AnalysisWriter(Writer):
    def __init__(self, task: Task) -> None:
        super().__init__(task)
        self._address = _ADDRESS if task.care is Care.UPSTREAM else _ANY_ADDRESS
        self._groups: dict[str, int] = {}

    def printed(self, run: Run) -> list[str]:
        return [name for name, _, _ in _pieces(run.output)]

    def functions(self, run: Run) -> list[Function] | None:
        if self.task.repairs:
            return [self._function(*piece) for piece in _pieces(run.output)]
        for marker, header in _UPSTREAM_FORMATS:
            if marker.search(run.output):
                found = list(filter(None, map(header.match, marker.split(run.output))))
                analyses = (piece.groupdict().get("analysis") for piece in found)
                self._warn([f"Unsupported analysis mode: {a!r}!" for a in analyses if a and a not in _KNOWN_ANALYSES])
                return [self._function(p["name"], f"'{p['name']}'", p.string[p.end() :]) for p in found]
        self._warn(["Don't know how to deal with this output"])
        return None

    def reconcile(self, held: Function, new: Function) -> Function | None:
        return replace(new, loose=held.loose) if (held.head, held.loose) == (new.head, new.loose) else None

    def block(self, choice: Choice, site: Site) -> list[str]:
        prefix, filtered = choice.prefix, self.options.filtered
        defined: set[str] = set()

        def variable(address: re.Match[str]) -> str:
            # Which addresses recur in other functions is the allocator's whim.
            groups = own_groups if self.task.repairs else self._groups
            name = f"GRP{groups.setdefault(address[0], len(groups) + 1)}"
            first = name not in defined
            defined.add(name)
            return f"[[{name}:0x[0-9a-f]+]]" if first else f"[[{name}]]"

        own_groups: dict[str, int] = {}
        lines = [f"; {prefix}-LABEL: {choice.function.head[0]}"]
        for line in choice.function.body:
            if line:
                pattern = self._address.sub(variable, self._escape(line))
                lines.append(f"; {prefix}:  {pattern}" if filtered else f"; {prefix}-NEXT:  {pattern}")
            elif not (filtered and self.task.repairs):
                lines.append(f"; {prefix}-EMPTY:")
        return [*lines, ";"] if choice.function.body else lines

    def _function(self, name: str, label: str, text: str) -> Function:
        body = scrub_keeping_indent(filter_lines(split_lines(text), self.options))
        if name.startswith("stress") and self.task.care is Care.UPSTREAM:
            body = body[-1:]
        if self.task.repairs:
            numbers: dict[str, str] = {}
            loose = [self._address.sub(lambda a: numbers.setdefault(a[0], f"\0{len(numbers)}"), line) for line in body]
        else:
            loose = [line.partition(";")[0].rstrip() for line in body]
        return Function(name, tuple(body), (self._escape(label),), tuple(loose))

    def _escape(self, line: str) -> str:
        special = _BRACES if self.task.care is Care.UPSTREAM else _BRACES_OR_BRACKETS
        return special.sub(lambda run: as_regex(run[0]), line)

    def _warn(self, messages: list[str]) -> None:
        self.warnings += messages if self.task.care is Care.UPSTREAM else []


def _pieces(output: str) -> Iterator[tuple[str, str, str]]:
    """Each function's name, label and text."""
    for header, following in pairwise([*_HEADER.finditer(output), None]):
        if header:
            text = output[header.end() : following.start() if following else None]
            label = header["label"] if header["quoted"] else f"for function{header[0].split(' for function')[-1]}"
            yield header["quoted"] or unquote(header["bare"] or ""), label.strip(), text
