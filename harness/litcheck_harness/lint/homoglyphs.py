"""Directives that look right and hold a character that is not ASCII, as after a paste from a page or a chat."""

import re
import unicodedata
from collections.abc import Iterator

from litcheck_harness.lint.comments import LintedText
from litcheck_harness.lint.keywords import KEYWORDS
from litcheck_harness.lint.rule import Rule
from litcheck_harness.reports.diagnostic import Diagnostic, FixIt

_PLAIN = {
    **dict.fromkeys("\u2010\u2011\u2012\u2013\u2014\u2212", "-"),
    **dict.fromkeys("\u00a0\u00ad\u200b\u200c\u200d\u202f\u2060\ufeff", ""),
    **dict(zip("\u0410\u0412\u0421\u0415\u041d\u041a\u041c\u041e\u0420\u0422\u0425", "ABCEHKMOPTX", strict=True)),
}
_TO_PLAIN = str.maketrans(_PLAIN)
_HOMOGLYPH = re.compile(f"[{''.join(_PLAIN)}]")
_FIRST_WORD = re.compile(r"(?m)^[ \t!-/;@]*+([^ \t\n:]++):")


def homoglyphs(source: LintedText) -> Iterator[Diagnostic]:
    if source.text.isascii():
        return
    for line, found in source.numbered(_FIRST_WORD.finditer(source.text)):
        meant = found[1].translate(_TO_PLAIN)
        homoglyph = _HOMOGLYPH.search(found[1])
        # Both tools search the line, so a homoglyph in front of the whole word does no harm.
        if homoglyph and not found[1].endswith(meant) and (meant in KEYWORDS or source.is_directive(meant)):
            character = f"U+{ord(homoglyph[0]):04X} {unicodedata.name(homoglyph[0])}"
            message = f"this line is skipped: its directive holds {character}; type '{meant}:' afresh"
            fix = FixIt(f"{found[1]}:", f"{meant}:") if meant == "RUN" or meant not in KEYWORDS else None
            yield Rule.MISSPELT_DIRECTIVE.at(line, message, fix)
