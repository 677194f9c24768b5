"""Tells the check lines that an update may replace from other comments."""

import re
from collections.abc import Collection
from typing import NamedTuple

_GENERATED = re.compile(r"\s*(?:[;#]|//)\s*([^:]+?)(?:-(NEXT|NOT|DAG|LABEL|SAME|EMPTY))?:")
_SUFFIX = r"(?:-(NEXT|NOT|DAG|LABEL|SAME|EMPTY|COUNT)(?:-\d+)?)?(?:\{LITERAL\})?:"


class CheckLine(NamedTuple):
    prefix: str
    suffix: str
    """Empty for a plain check."""
    text: str

    @property
    def hand_written(self) -> bool:
        return self.suffix in ("NOT", "DAG", "COUNT")


def any_check(line: str) -> CheckLine | None:
    """The line as LLVM's scripts read it, whatever its prefix."""
    found = _GENERATED.match(line) if ":" in line else None
    return found and CheckLine(found[1], found[2] or "", line[found.end() :].strip())


class OwnChecks:
    """Finds the checks of some prefixes, where a comment holds nothing else."""

    def __init__(self, prefixes: Collection[str], sign: str = "", *, every_spelling: bool) -> None:
        """Without `every_spelling`, only what LLVM's scripts see: no `-COUNT`, `{LITERAL}` or doubled sign."""
        names = "|".join(map(re.escape, sorted(prefixes, key=len, reverse=True))) or "(?!)"
        if every_spelling:
            pattern = rf"\s*(?:[;#]+|//+|{re.escape(sign)})\s*({names}){_SUFFIX}"
        else:
            pattern = rf"\s*(?:[;#]|//)\s*({names})(?:-(NEXT|NOT|DAG|LABEL|SAME|EMPTY))?:"
        self._match = re.compile(pattern).match

    def read(self, line: str) -> CheckLine | None:
        found = self._match(line)
        return found and CheckLine(found[1], found[2] or "", line[found.end() :].strip())
