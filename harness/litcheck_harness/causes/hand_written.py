"""Names the failure of a hand-written check by what the check is about, so that unrelated ones share no group."""

import re

from litcheck_harness.causes.difference import Difference

_PATTERN = re.compile(r"\{\{.*?\}\}+|\[\[.*?\]\]+")
_INTRINSIC = re.compile(r"@(llvm(?:\.(?!(?:nx)?[a-z]{1,2}\d)\w+)+)")
"""Without the types at the end of its name."""
_WORD = re.compile(r"(?<![\w%@$#.:])\.?[A-Za-z][\w.]+")
_SAYS_NOTHING = ("tail", "nsw", "nuw", "renamable", "killed", "dead", "early", "clobber", "nofpexcept")


def failed_check(check: str, what_happened: str) -> Difference:
    """`[[X:%.*]] = tail call i32 @llvm.abs.i32(i32 %a)` is a check of `llvm.abs`, and `%r = add i32` one of `add`."""
    literal = _PATTERN.sub("%", check)
    words = _INTRINSIC.findall(literal) or [word for word in _WORD.findall(literal) if word not in _SAYS_NOTHING]
    subject = words[0] if words else " ".join(check.split())
    return Difference(f"a hand-written check of `{subject}`: {what_happened}")
