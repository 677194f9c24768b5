"""Splits a line of IR into text and the values that become FileCheck variables."""

import re
from typing import NamedTuple

from litcheck_update.generators.renaming import HOLE

LOCAL, BLOCK = "%", ":"
"""Two of the forms in which a local appears; the third is `label %`."""

NAMED_GLOBAL = r"[a-zA-Z0-9_$\"\\.-]*[a-zA-Z_$\"\\.-][a-zA-Z0-9_$\"\\.-]*"
ATTACHMENT_STEMS = {
    "!dbg ": "DBG",
    "!DIAssignID ": "DIASSIGNID",
    "!prof ": "PROF",
    "!tbaa ": "TBAA",
    "!tbaa.struct ": "TBAA_STRUCT",
    "!range ": "RNG",
    "!llvm.loop ": "LOOP",
    "!llvm.access.group ": "ACC_GRP",
}
GLOBAL_STEMS = {"#": "ATTR", "@": "GLOB", "!": "META"}


class Value(NamedTuple):
    sigil: str
    """`%` for any local; else `#`, `@` or `!`."""
    identifier: str
    lead: str
    """A local's form, or the text before a `!`."""

    @property
    def stem(self) -> str:
        if self.sigil == "%":
            return "TMP" if self.lead == LOCAL else "BB"
        return ATTACHMENT_STEMS.get(self.lead) or GLOBAL_STEMS[self.sigil]


class Line(NamedTuple):
    texts: tuple[str, ...]
    """One more than there are values."""
    values: tuple[Value, ...]
    shape: str


def terminator(bracket_ends_value: bool) -> str:
    return r"(?:[,()}\s\]]|\Z)" if bracket_ends_value else r"(?:[,()}\s]|\Z)"


class Scanner:
    def __init__(self, *, blocks: bool, bracket_ends_value: bool, named_globals: bool) -> None:
        end = terminator(bracket_ends_value)
        local_forms = "label %|%" if blocks else "%"
        self._anywhere = re.compile(
            rf"(?:({local_forms})([\w.$-]+)|([#@])(\d+)|(!(?:DIAssignID|[a-z.]+) |[ ,(])!(\d+)){end}"
        ).search
        # These are seen only at the start of a line, or directly after a value and its terminator.
        block = r"[\w.$-]+" if blocks else "(?!)"
        self._fresh = re.compile(rf"(?:({block}):|@({NAMED_GLOBAL if named_globals else '(?!)'})|!(\d+)){end}").match
        self._seen: dict[str, Line] = {}

    def scan(self, text: str) -> Line:
        if text not in self._seen:
            self._seen[text] = self._scan(text)
        return self._seen[text]

    def _scan(self, text: str) -> Line:
        texts, values = [], []
        done = position = 0
        while found := self._fresh(text, position) or self._anywhere(text, position):
            group = found.lastindex or 0
            end = found.end(group)
            if found.re.groups == 3:
                values.append(Value("%@!"[group - 1], found[group], BLOCK if group == 1 else ""))
                end += group == 1
            elif group == 4:
                values.append(Value(found[3], found[4], ""))
            else:
                values.append(Value("%" if group == 2 else "!", found[group], found[group - 1]))
            texts.append(text[done : found.start()])
            done, position = end, found.end()
        texts.append(text[done:])
        return Line(tuple(texts), tuple(values), HOLE.join(texts).strip())
