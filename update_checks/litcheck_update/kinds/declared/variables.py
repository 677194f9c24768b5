"""Turns the names that a format declares to be variables into FileCheck's.

%sum = add %a, %a       becomes     %[[SUM:[0-9a-z_]+]] = add %[[A]], %[[A]]
r12 = load r3                       r[[R12:[0-9]+]] = load r[[R3]]
"""

import re
from collections.abc import Collection

from litcheck_update.generators.literals import Literals
from litcheck_update.generators.renaming import pattern_for_name

_REGISTER = re.compile(r"([A-Za-z_]+)(\d+)")
_NAME = re.compile(r"([^\w\s\[{]*)(\w[\w$.-]*)", re.ASCII)


class FunctionVariables:
    """Give it the lines of one function in order."""

    def __init__(self, pattern: re.Pattern[str] | None, fixed: Collection[str], literals: Literals) -> None:
        """The `fixed` names stay as they are."""
        self._pattern = pattern
        self._fixed = fixed
        self._literals = literals
        self._variables: dict[str, str] = {}
        self._taken: set[str] = set()

    def pieces(self, line: str) -> list[str]:
        """Text of the output and variables in turn, with text at both ends."""
        pieces = []
        done = 0
        for found in self._pattern.finditer(line) if self._pattern else ():
            parts = _REGISTER.fullmatch(found[0]) or _NAME.fullmatch(found[0])
            if not parts or found[0] in self._fixed:
                continue
            pieces += [line[done : found.start()] + parts[1], self._spelt(found[0], parts)]
            done = found.end()
        return [*pieces, line[done:]]

    def _spelt(self, name: str, parts: re.Match[str]) -> str:
        if name in self._variables:
            return f"[[{self._variables[name]}]]"
        is_register = parts.re is _REGISTER
        variable = re.sub(r"\W", "_", name if is_register else parts[2]).upper()
        if variable[0].isdigit():
            variable = f"VAL{variable}"
        variable = self._literals.variable(variable)
        while variable in self._taken:
            variable += "_"
        self._taken.add(variable)
        self._variables[name] = variable
        return f"[[{variable}:{'[0-9]+' if is_register else pattern_for_name(parts[2])}]]"
