"""Takes out of assembly what would make checks change for no reason."""

import re
from collections.abc import Sequence

from litcheck_update.testfile.options import Options

_BLANKS = re.compile(r"(?<=.)(?:[ \t]{2,}|\t)")
_TRAILING = re.compile(r"[ \t]+$", re.MULTILINE)
_KILL = re.compile(r"\A *#+ kill:.*\n")
_SHUFFLE = re.compile(r"^( *\w+ )[^#\n]+#+ (?=(?:[xyz]mm\d+|mem)(?: \{%k\d+\}(?: \{z\})?)? = (.*))", re.MULTILINE)
_SPILL = re.compile(r"-?\d+\(%([er])[sb]p\)(.*(?:Spill|Reload))$", re.MULTILINE)
_STACK_OFFSET = re.compile(r"\d+(?=\(%[er]sp\))")
_RIP_SYMBOL = re.compile(r"(?<![\w.])[\w.]+(?=\(%rip\))")
_CONSTANT_POOL = re.compile(r"\.?LCPI\d+_\d+")
_LOOP_COMMENT = re.compile(r"# (?:=>This Inner Loop Header|in Loop):.*")
_EMPTY_COMMENT = re.compile(r"(?<=\S)[ \t]*#$", re.MULTILINE)
_RETURN = re.compile(r"ret[lq|]")
_RETURN_INSTRUCTION = re.compile(r"\bret[lq]\b")


def scrub(text: str, family: str, options: Options) -> str:
    text = _BLANKS.sub(" ", text).expandtabs(2)
    if family == "x86":
        text = _scrub_x86(text, options)
    elif family == "powerpc":
        text = _EMPTY_COMMENT.sub("", _LOOP_COMMENT.sub("#", text))
    if family in ("x86", "arm", "csky"):
        text = _KILL.sub("", text)
    return _TRAILING.sub("", text) if " \n" in text or text.endswith(" ") else text


def any_return(lines: Sequence[str], *, whole_words: bool) -> tuple[str, ...]:
    """The form in which 32-bit and 64-bit x86 can share checks."""
    pattern = _RETURN_INSTRUCTION if whole_words else _RETURN
    return tuple(pattern.sub("ret{{[l|q]}}", line) if "ret" in line else line for line in lines)


def _scrub_x86(text: str, options: Options) -> str:
    def shuffle(found: re.Match[str]) -> str:
        return found[1] + "{{.*#+}} " if options.x86_scrub_mem_shuffle or "mem" not in found[2] else found[0]

    if " = " in text:
        text = _SHUFFLE.sub(shuffle, text)
    if "Spill" in text or "Reload" in text:
        text = _SPILL.sub(r"{{[-0-9]+}}(%\1{{[sb]}}p)\2", text)
    if options.x86_scrub_sp and "sp)" in text:
        text = _STACK_OFFSET.sub("{{[0-9]+}}", text)
    if options.x86_scrub_rip:
        text = _RIP_SYMBOL.sub("{{.*}}", text)
    return _CONSTANT_POOL.sub(r"{{\\.?LCPI[0-9]+_[0-9]+}}", text) if "LCPI" in text else text
