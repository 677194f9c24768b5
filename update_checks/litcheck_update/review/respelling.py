"""Tells whether new checks only write what the old ones did in another way, as a newer update script does.

    vpternlogq $51, %zmm0, %zmm0, %zmm0        vpternlogq {{.*#+}} zmm0 = ~zmm0
    br i1 %arg, label [[A:%.*]], !prof !0      br i1 [[ARG:%.*]], label [[A:%.*]], !prof [[PROF0:![0-9]+]]

This says nothing about the output unless the old checks pass: only then did the text that is now a pattern match it.
Even then the line may have grown, so the two checks must end alike.
"""

import re
from collections.abc import Sequence
from string import ascii_uppercase

from litcheck_harness.reading.language import VARIABLE, Language
from litcheck_update.patch import FunctionChange
from litcheck_update.review.check_diff import CheckedText, checked_texts

_WORD = re.compile(rf"[%@!#]?(?:{VARIABLE}|[-\w.$]+)|\S")
_BLANK = re.compile(r"(?:\{\{ *\$\}\})?")
_SCRUBBED_OPERANDS = "{{.*#+}}"


def is_respelt(function: FunctionChange, language: Language) -> bool:
    for checks in function.checks:
        old, new = _lines(checked_texts(checks.old)), _lines(checked_texts(checks.new))
        if len(old) != len(new):
            return False
        if not all(was == now or _says_the_same(was, now, language) for was, now in zip(old, new, strict=True)):
            return False
    return True


def _lines(texts: Sequence[CheckedText]) -> list[str]:
    return [text.short for text in texts if not _BLANK.fullmatch(text.short)]


def _says_the_same(old: str, new: str, language: Language) -> bool:
    """Two variables must have one name: a branch that goes elsewhere may pass its check, and show only in that."""
    opcode, is_scrubbed, comment = new.partition(_SCRUBBED_OPERANDS)
    if is_scrubbed and _SCRUBBED_OPERANDS not in old:
        destination = comment.partition(" = ")[0].strip()
        return old.startswith(opcode) and language.instruction(old).strip().endswith(f"%{destination}")
    # The line may have had its comment all along, and a label its bracket.
    if new == f"{old}(" or language.instruction(new).strip() == old:
        return True
    old_words, new_words = _WORD.findall(old), _WORD.findall(new)
    if len(old_words) != len(new_words) or not _ends_alike(old_words[-1], new_words[-1]):
        return False
    return all(was == now or ("[[" in now and "[[" not in was) for was, now in zip(old_words, new_words, strict=True))


def _ends_alike(old: str, new: str) -> bool:
    """The check `ret i8 %a` also passes on `ret i8 %a1`. Only the name of the new variable tells which it is."""
    if old == new:
        return True
    literal, name = (re.sub(r"[\W_]", "", word).upper() for word in (old, new))
    return name == literal or (literal.isdigit() and name.lstrip(ascii_uppercase) == literal)
