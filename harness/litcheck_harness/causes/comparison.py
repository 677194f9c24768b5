"""Compares the old and the new lines of a function. Order is set aside too, so that this takes linear time."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from itertools import islice

from litcheck_harness.causes.diff import distance
from litcheck_harness.causes.difference import Difference
from litcheck_harness.causes.operands import rewired
from litcheck_harness.causes.words import word_differences, words_of
from litcheck_harness.reading.language import Language

_REMARKS = Difference("labels or comments")
_NUMBER = re.compile(r"\b\d+\b")
_LABEL = re.compile(r"(?:\S+|bb\..*):")
_FIGURE = re.compile(r"[;#/]+ (\w+: \d+)")
_LONGEST_QUOTED_LINE = 40
_CANDIDATES = 30


def differences_between(old: Sequence[str], new: Sequence[str], language: Language) -> tuple[Difference, ...]:
    return Comparison(old, new, language).differences


class Comparison:
    def __init__(self, old: Sequence[str], new: Sequence[str], language: Language) -> None:
        self.old, self.new, self._language = old, new, language
        nameless = language.without_names([*old, *new])
        self.nameless_old, self.nameless_new = nameless[: len(old)], nameless[len(old) :]

    @cached_property
    def differences(self) -> tuple[Difference, ...]:
        if self.old == self.new:
            return ()
        found = {Difference(f"operands of {self._operation(line)}") for line in rewired(self.old, self.new)}
        old, new = Counter(self.nameless_old), Counter(self.nameless_new)
        found.update(self._between(old - new, new - old))
        if not found:
            found.add(Difference("other registers" if self.nameless_old == self.nameless_new else "another order"))
        return tuple(sorted(found))

    def _between(self, gone: Counter[str], come: Counter[str]) -> Iterator[Difference]:
        """Each step takes the lines that it explains out of the two counts."""
        remarks = [(side, line) for side in (gone, come) for line in side if not self._operation(line)]
        for side, line in remarks:
            del side[line]
            yield _REMARKS
        for key in (lambda line: _NUMBER.sub("", line), self._operation):
            for old, new in _take_pairs(gone, come, key):
                old_code, new_code = self._code(old), self._code(new)
                yield from word_differences(old_code, new_code, self._operation(old)) or [_REMARKS]
        yield from self._replacements(_take_pairs(gone, come, self._operands))
        if gone.total() == come.total() and all(len(set(map(self._operation, side))) == 1 for side in (gone, come)):
            yield from self._replacements(_take_pairs(gone, come, lambda _: ""))
        as_written = set(self.old) | set(self.new)
        for verb, side in (("removed", gone), ("added", come)):
            for line in side:
                rough = f"{verb}: {self._operation(line)}"
                is_quoted = line in as_written and len(self._code(line)) <= _LONGEST_QUOTED_LINE
                yield Difference(f"{verb}: {self._code(line)}" if is_quoted else rough, rough)

    def _replacements(self, pairs: list[tuple[str, str]]) -> Iterator[Difference]:
        for old, new in (map(self._operation, pair) for pair in pairs):
            yield Difference(f"{old} -> {new}")

    def _code(self, line: str) -> str:
        """A directive is no instruction, but it is more than a comment. So is a figure such as `; Occupancy: 8`."""
        if figure := _FIGURE.fullmatch(line):
            return figure[1]
        is_directive = line.startswith(".") and not line.split()[0].endswith(":")
        return (line if is_directive else self._language.instruction(line)).strip()

    def _operation(self, line: str) -> str:
        code = self._code(line)
        return "" if _LABEL.fullmatch(code) else self._language.operation(code)

    def _operands(self, line: str) -> str:
        return self._code(line).replace(self._operation(line), "", 1)


def _take_pairs(gone: Counter[str], come: Counter[str], key: Callable[[str], str]) -> list[tuple[str, str]]:
    """Which line became which, among those with one key."""
    alike: dict[str, dict[str, list[str]]] = defaultdict(dict)
    for line in come if gone else ():
        alike[key(line)][line] = words_of(line)
    pairs = []
    for old in list(gone) if alike else ():
        candidates, words = alike[key(old)], words_of(old)
        while candidates and old in gone:
            new, *others = islice(candidates, _CANDIDATES)
            new = min(new, *others, key=lambda line: distance(words, candidates[line])) if others else new
            pairs.append((old, new))
            count = min(gone[old], come[new])
            for side, line in ((gone, old), (come, new)):
                side[line] -= count
                if not side[line]:
                    del side[line]
            if new not in come:
                del candidates[new]
    return pairs
