"""The points on which revisions of a generator write other bytes, though no NOTE line tells which of them ran."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field

from litcheck_update.testfile.options import NEWER_SCRIPTS


@dataclass(frozen=True)
class StyleChange:
    """One such point. A test's old checks show on which side of it they were written."""

    name: str
    telltale: str = ""
    """A regex without which in the output it makes no difference."""
    usual_from: int = NEWER_SCRIPTS
    """From this version on, the newer way is taken where the old checks do not tell."""

    def may_show_in(self, outputs: Iterable[str]) -> bool:
        return any(re.search(self.telltale, output) for output in outputs)


@dataclass(frozen=True)
class Style:
    """Good for one candidate."""

    unusual: frozenset[StyleChange] = frozenset()
    consulted: dict[StyleChange, None] = field(default_factory=dict)
    """Those that the candidate depends on, in order."""

    def has(self, change: StyleChange, *, usually: bool) -> bool:
        self.consulted[change] = None
        return usually != (change in self.unusual)
