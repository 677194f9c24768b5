"""Directives that look right and hold a character that is not ASCII, as after a paste from a page or a chat."""

import re
import unicodedata
from collections.abc import Iterator

from litcheck_harness.lint.finding import Finding, Rule
from litcheck_harness.lint.keywords import KEYWORDS
from litcheck_harness.lint.source import Source

_PLAIN = {
    **dict.fromkeys("\u2010\u2011\u2012\u2013\u2014\u2212", "-"),
    **dict.fromkeys("\u00a0\u00ad\u200b\u200c\u200d\u202f\u2060\ufeff", ""),
    **dict(zip("\u0410\u0412\u0421\u0415\u041d\u041a\u041c\u041e\u0420\u0422\u0425", "ABCEHKMOPTX", strict=True)),
}
_TO_PLAIN = str.maketrans(_PLAIN)
_LOOKALIKE = re.compile(f"[{''.join(_PLAIN)}]")
_FIRST_WORD = re.compile(r"(?m)^[ \t!-/;@]*+([^ \t\n:]++):")


def lookalikes(source: Source) -> Iterator[Finding]:
    if source.text.isascii():
        return
    for line, found in source.numbered(_FIRST_WORD.finditer(source.text)):
        meant = found[1].translate(_TO_PLAIN)
        stranger = _LOOKALIKE.search(found[1])
        # Both tools search the line, so a stranger in front of the whole word does no harm.
        if stranger and not found[1].endswith(meant) and (meant in KEYWORDS or source.is_directive(meant)):
            character = f"U+{ord(stranger[0]):04X} {unicodedata.name(stranger[0])}"
            message = f"this line is skipped: its directive holds {character}; type '{meant}:' afresh"
            repair = (f"{found[1]}:", f"{meant}:") if meant == "RUN" or meant not in KEYWORDS else None
            yield Finding(line, Rule.MISSPELT_DIRECTIVE, message, repair)
