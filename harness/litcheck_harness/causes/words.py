"""What differs between two forms of one instruction."""

import re
from collections.abc import Sequence

from litcheck_harness.causes.diff import Hunk, hunks
from litcheck_harness.causes.difference import Difference

_WORD = re.compile(r"\{\{.*?\}\}+|\w+\(\w*\)|[-\w.$@#%:!]+|[^\s,]")
_NUMBER = re.compile(r"(?<![A-Za-z_\d])-?\d[\w.+]*")
_MOST_WORDS, _MOST_PLACES = 3, 2


def words_of(line: str) -> list[str]:
    return _WORD.findall(line)


def word_differences(old_line: str, new_line: str, operation: str) -> set[Difference]:
    old, new = words_of(old_line), words_of(new_line)
    found = {_difference(old, new, place, operation) for place in _places(old, new)}
    return found if len(found) <= _MOST_PLACES else {_operands_of(operation)}


def _places(old: Sequence[str], new: Sequence[str]) -> list[Hunk]:
    """Word for word if only numbers differ: the longest match would pair the 4 of `align 4` with another 4."""
    unlike = [at for at, pair in enumerate(zip(old, new, strict=False)) if pair[0] != pair[1]]
    if len(old) == len(new) and all(_NUMBER.sub("", old[at]) == _NUMBER.sub("", new[at]) for at in unlike):
        return [Hunk(range(at, at + 1), range(at, at + 1)) for at in unlike]
    return hunks(old, new)


def _difference(old: Sequence[str], new: Sequence[str], place: Hunk, operation: str) -> Difference:
    gone, come = " ".join(old[at] for at in place.gone), " ".join(new[at] for at in place.come)
    vague = _operands_of(operation)
    if max(map(len, place)) > _MOST_WORDS or not re.search(r"\w", gone + come):
        return vague
    if not gone or not come:
        text = f"with {come}" if come else f"without {gone}"
        return Difference(text, "" if (gone + come).isalpha() else vague.name)
    if _NUMBER.sub("", gone) != _NUMBER.sub("", come):
        return Difference(f"{gone} -> {come}", vague.name)
    if gone[0].isalpha():
        return Difference(f"{gone} -> {come}", f"another {_NUMBER.sub('N', gone)}")
    if keyword := _keyword_before(old, place.gone.start, operation):
        return Difference(f"{keyword} {gone} -> {keyword} {come}", f"another {keyword} N")
    return Difference(f"{operation}: {gone} -> {come}", f"constants of {operation}")


def _keyword_before(words: Sequence[str], at: int, operation: str) -> str:
    """Such as `align`, or `cost of`, which say what a number is."""
    if at < 1 or not words[at - 1].isalpha() or words[at - 1] == operation:
        return ""
    return " ".join(words[max(at - (2 if len(words[at - 1]) < 3 else 1), 0) : at])


def _operands_of(operation: str) -> Difference:
    return Difference(f"operands of {operation}", f"operands of {operation}")
