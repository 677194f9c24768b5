"""A cause, as a value."""

import hashlib
import re
from collections.abc import Iterable, Mapping
from typing import NamedTuple

_ONE_OF_A_LIST = re.compile(r"(added: |removed: |operands of |constants of )(\S+)")
_MOST_EXACT_PARTS = 3
"""A function with more has been rewritten, and each constant in it would only keep it from the others of its sort."""


class Cause(NamedTuple):
    """All the ways in which one function differs.

    It depends on that function alone. So a group is the same in every shard, and after others have been accepted, and
    a function that has a rare difference beside a common one is never accepted with the common one.
    """

    parts: tuple[str, ...]
    is_noise: bool = False

    @property
    def digest(self) -> str:
        return hashlib.sha256(ascii(tuple(self)).encode()).hexdigest()

    def summary(self, frequency: Mapping[str, int]) -> str:
        """The rarest part first, since a long summary is cut."""
        words: dict[str, list[str]] = {}
        for part in sorted(self.parts, key=lambda part: frequency.get(part, 0)):
            found = _ONE_OF_A_LIST.fullmatch(part)
            words.setdefault(found[1] if found else part, []).append(found[2] if found else "")
        return "; ".join(lead + ", ".join(each) for lead, each in words.items())


class Difference(NamedTuple):
    exact: str
    rough: tuple[str, ...]
    """What is left of it in a function that has many."""
    is_noise: bool = False


FORM = Difference("only the form of the checks differs", (), is_noise=True)
NAMES = Difference("only names and registers differ", (), is_noise=True)
ORDER = Difference("the same instructions, in another order", (), is_noise=True)


def plainly(text: str) -> Difference:
    return Difference(text, (text,))


def cause_of(differences: Iterable[Difference]) -> Cause:
    found = set(differences)
    real = [each for each in found if not each.is_noise]
    if not real:
        return Cause((next((noise for noise in (ORDER, NAMES) if noise in found), FORM).exact,), is_noise=True)
    parts = {each.exact for each in real}
    if len(parts) > _MOST_EXACT_PARTS:
        parts = {part for each in real for part in each.rough} or parts
    return Cause(tuple(sorted(parts)))
