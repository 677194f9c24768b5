"""The lines that a test gives to llvm-mc: which they are, those that a template stands for, and their order."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import dropwhile, islice, takewhile

from litcheck_update.generators.task import CannotGenerate

MOST_EXPANSIONS = 1_000_000
_DIRECTIVE = re.compile(r"\s*(?:[;#]|//)\s*[^:]+:")
RUN_LINE = re.compile(r"\s*(?:[;#]|//)\s*RUN:")
TEMPLATE = "//  INSTS="


def is_test_line(line: str, leader: str) -> bool:
    text = line.strip()
    return bool(text) and not text.startswith(leader) and not _DIRECTIVE.match(text)


def with_template_expanded(lines: Sequence[str]) -> list[str] | None:
    """The comments at the top and an entry for each expansion. None if there is no template. Raises CannotGenerate."""
    if not (tokens := _tokens(lines)):
        return None
    head = list(takewhile(lambda line: not line or line.startswith("//"), lines))
    while head and not head[-1]:
        head.pop()
    try:
        expansions = list(islice(_expansions("INSTS", tokens), MOST_EXPANSIONS + 1))
    except RecursionError:
        raise CannotGenerate("a token of the template stands for text that contains it") from None
    if len(expansions) > MOST_EXPANSIONS:
        raise CannotGenerate(f"the template stands for more than the limit of {MOST_EXPANSIONS:,} lines")
    return head + [line for expansion in expansions for line in ("", expansion)]


def _tokens(lines: Sequence[str]) -> dict[str, list[str]]:
    from_start = dropwhile(lambda line: line != TEMPLATE, (line.partition("#")[0].rstrip() for line in lines))
    tokens: dict[str, list[str]] = {}
    values: list[str] | None = None
    for line in takewhile(lambda line: line.startswith("//"), from_start):
        if line == "//":
            values = None
        elif values is not None and (value := re.fullmatch(r"// {6}(\S.*)", line)):
            values.append(value[1])
        elif not (token := re.fullmatch(r"//  (\S.*)=", line)):
            fault = "token definition expected" if values is None else "wrong indentation for token value"
            raise CannotGenerate(f"{fault}: {line}")
        elif token[1] in tokens:
            raise CannotGenerate(f"'{token[1]}' redefined")
        else:
            values = tokens[token[1]] = []
    return tokens


def _expansions(text: str, tokens: Mapping[str, Sequence[str]]) -> Iterator[str]:
    token = next((token for token in tokens if token in text), None)
    if token is None:
        yield text
        return
    for value in tokens[token]:
        yield from _expansions(text.replace(token, value, 1), tokens)


class Units:
    """The runs of lines between empty ones, which --unique drops and --sort moves."""

    def __init__(self, lines: Sequence[str], leader: str) -> None:
        self._leader = leader
        # The first line stands for the NOTE.
        self._units = [unit.split("\n") for unit in "\n".join([leader, *lines]).split("\n\n")]

    def lines(self) -> list[str]:
        return "\n\n".join(map("\n".join, self._units)).split("\n")[1:]

    def drop_repeats(self) -> None:
        """A unit goes only if each of its lines to assemble has started an earlier one."""
        seen: set[str] = set()
        kept = []
        for unit in self._units:
            keys = self._keys(unit)
            if not keys or not seen.issuperset(keys):
                kept.append(unit)
            seen.update(keys[:1])
        self._units = kept

    def sort(self, rank: Callable[[str], str]) -> None:
        """The unit of the NOTE stays the first."""

        def order(unit: list[str]) -> tuple[bool, str]:
            key = next(iter(self._keys(unit)), unit[0])
            return not RUN_LINE.match(key), rank(key)

        self._units[1:] = sorted(self._units[1:], key=order)

    def _keys(self, unit: Sequence[str]) -> list[str]:
        return [line for line in unit if is_test_line(line, self._leader) or RUN_LINE.match(line)]
