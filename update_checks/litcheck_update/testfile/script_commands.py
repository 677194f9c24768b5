"""Reads RUN lines as LLVM's scripts do, which know less of them than lit."""

import re
from collections.abc import Iterator, Sequence

_DIRECTIVE = re.compile(r"\s*(?:[;#]|//)\s*(?:(?P<run>RUN)|(?:RE)?DEFINE):\s*(?P<text>.*)")
_BRANCH = r"%\{((?:(?!%if |%\}).)*)%\}"
_INNERMOST_IF = re.compile(rf"%if (?:(?!%\{{).)*{_BRANCH}(?:\s*%else\s*{_BRANCH})?")


def run_lines(lines: Sequence[str]) -> Iterator[tuple[int, str]]:
    """Each with its number, joined, and with what `DEFINE:` lines above it have defined put in."""
    definitions: dict[str, str] = {}
    for number, is_run, text in _joined(lines):
        if is_run:
            for name, value in reversed(definitions.items()):
                text = text.replace(name, value)
            yield number, text
        elif "=" in text:
            name, _, value = text.partition("=")
            definitions[name.strip()] = value.strip()


def with_first_branches(command: str) -> str:
    """As if the condition of every `%if` held."""
    count = 1
    while count:
        command, count = _INNERMOST_IF.subn(r"\1", command)
    return command.strip()


def _joined(lines: Sequence[str]) -> list[tuple[int, bool, str]]:
    joined: list[tuple[int, bool, str]] = []
    for number, line in enumerate(lines, 1):
        if found := ("RUN:" in line or "DEFINE:" in line) and _DIRECTIVE.match(line.rstrip()):
            is_run, text = bool(found["run"]), found["text"]
            if joined and joined[-1][1] == is_run and joined[-1][2].endswith("\\"):
                number, _, start = joined.pop()
                text = start.rstrip("\\") + " " + text
            joined.append((number, is_run, text))
    return joined
