"""The diff of one function's checks, in which a variable that only has another name is no difference."""

import re
import string
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from litcheck_harness.causes.diff import Hunk, hunks
from litcheck_harness.causes.flow import Flow
from litcheck_harness.causes.listing import read_listings
from litcheck_harness.causes.pairing import by_value
from litcheck_harness.reading.checks import CheckLine
from litcheck_harness.reading.language import Language
from litcheck_harness.reports.diagnostic import Row
from litcheck_harness.reports.explain.likeness import marked_rows
from litcheck_update.diffs.spelling import GONE, Spelling
from litcheck_update.review.check_diff import checked_texts

_CONTEXT = 2
_SIGNATURE = re.compile(r"^[^=]*@\S+\(")
_VARIABLE = re.compile(r"\[\[(\$?\w+)\]\]")


class FunctionDiff(NamedTuple):
    function: str
    old_checks: Sequence[CheckLine]
    new_checks: Sequence[CheckLine]
    numbers: Sequence[int]
    """The line in the test of each old text."""
    old: Sequence[str]
    """With the variables of the new checks."""
    new: Sequence[str]
    hunks: Sequence[Hunk]

    @property
    def first_line(self) -> int:
        """That of the first check that is wrong, or else of the one after which lines were added."""
        gone = self.hunks[0].gone
        return self.numbers[gone.start if gone else max(gone.start - 1, 0)]

    @property
    def breaks_a_check(self) -> bool:
        """A plain check skips what was added before it, and the last check does not see what follows."""
        tied = {at for at, text in enumerate(checked_texts(self.old_checks)) if text.suffix in ("NEXT", "EMPTY")}
        return any(gone or gone.start in tied for gone, _ in self.hunks)

    def from_line(self, first_failure: int) -> "FunctionDiff":
        """The checks above the first failure hold, though an update might spell them otherwise."""
        later = list(self.hunks)
        while len(later) > 1 and later[0].gone and self.numbers[later[0].gone.stop] < first_failure:
            del later[0]
        return self._replace(hunks=later)

    def rows(self, spelling: Spelling) -> list[Row]:
        rows: list[Row] = []
        done = max(self.hunks[0].gone.start - _CONTEXT, 0)
        for gone, come in self.hunks:
            shift = come.start - gone.start
            if gone.start - done > 2 * _CONTEXT + 1:
                rows += [*self._context(range(done, done + _CONTEXT), shift, spelling), Row("gap")]
                done = gone.start - _CONTEXT
            rows += self._context(range(done, gone.start), shift, spelling)
            expected = [Row("expected", spelling.of_old(self.old[at]), self.numbers[at]) for at in gone]
            actual = [Row("actual", spelling.of_new(at, self.new[at])) for at in come]
            rows += marked_rows(expected, actual)
            done = gone.stop
        return rows + self._context(range(done, len(self.old))[:_CONTEXT], len(self.new) - len(self.old), spelling)

    def _context(self, positions: range, shift: int, spelling: Spelling) -> list[Row]:
        """`shift` leads from a position among the old texts to that among the new ones."""
        return [Row("context", spelling.of_new(at + shift, self.old[at]), self.numbers[at]) for at in positions]


def diff_of(
    function: str, old_checks: Mapping[int, CheckLine], new_checks: Sequence[CheckLine], language: Language
) -> FunctionDiff:
    checks = list(old_checks.values())
    numbers = [line for at, (line, check) in enumerate(old_checks.items()) if check.suffix != "SAME" or at == 0]
    old = [text.short for text in checked_texts(checks)]
    new = [text.short for text in checked_texts(new_checks)]
    found = hunks(old, new)
    if found and new and any("[[" in text for text in old):
        renamed = _renamed(old, new, language)
        after_renaming = hunks(renamed, new)
        if _size(after_renaming) < _size(found):
            old, found = renamed, after_renaming
    return FunctionDiff(function, checks, new_checks, numbers, old, new, found)


def _size(found: Sequence[Hunk]) -> int:
    return sum(len(gone) + len(come) for gone, come in found)


def _renamed(old: Sequence[str], new: Sequence[str], language: Language) -> list[str]:
    """One more `COPY` at the top turns `[[COPY1]]` into `[[COPY2]]` in all the rest."""
    names: dict[str, str] = {}
    taken: set[str] = set()
    for name, new_name in _guesses(old, new, language):
        if name not in names and new_name not in taken:
            names[name] = new_name
            taken.add(new_name)
    return [_VARIABLE.sub(lambda found: f"[[{names.get(found[1], found[1] + GONE)}]]", text) for text in old]


def _guesses(old: Sequence[str], new: Sequence[str], language: Language) -> Iterator[tuple[str, str]]:
    """Which variable became which, the surest first."""
    kept = set(_VARIABLE.findall("\n".join(old))).intersection(_VARIABLE.findall("\n".join(new)))
    numbered = {name.rstrip(string.digits) for name in kept if name[-1].isdigit()}
    for name in sorted(kept):
        if name.rstrip(string.digits) not in numbered:
            yield name, name
    arguments, new_arguments = _arguments(old), _arguments(new)
    if len(arguments) == len(new_arguments):
        yield from zip(arguments, new_arguments, strict=True)
    old_lines, new_lines = read_listings(old, new, language)
    pairs = sorted(by_value(Flow(old_lines), Flow(new_lines)).forward.items())
    pairs.sort(key=lambda pair: old_lines[pair[0]].nameless != new_lines[pair[1]].nameless)
    # Of two like definitions, only a use that looks like no other line tells which is which.
    only_old, only_new = _unique_shapes(old), _unique_shapes(new)
    pairs[:0] = [(at, only_new[shape]) for shape, at in only_old.items() if shape in only_new]
    for was, now in pairs:
        before, after = _VARIABLE.findall(old[was]), _VARIABLE.findall(new[now])
        if len(before) == len(after):
            yield from zip(before, after, strict=True)
        elif before and after and " = " in old[was] and " = " in new[now]:
            yield before[0], after[0]
    for name in sorted(kept):
        yield name, name


def _arguments(texts: Sequence[str]) -> list[str]:
    """The variables of the signature, which a line of attributes may precede."""
    for text in texts[:2]:
        if _SIGNATURE.search(text):
            return _VARIABLE.findall(text)
    return []


def _unique_shapes(texts: Sequence[str]) -> dict[str, int]:
    shapes = [_VARIABLE.sub("", text) for text in texts]
    counts = Counter(shapes)
    return {shape: at for at, shape in enumerate(shapes) if counts[shape] == 1}
