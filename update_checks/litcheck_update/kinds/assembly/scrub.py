"""Takes out of assembly what would make checks change for no reason."""

import re
from collections.abc import Sequence

from litcheck_update.generators.style import StyleChange
from litcheck_update.generators.task import Task
from litcheck_update.testfile.flags import Switch

_SP = Switch("--x86_scrub_sp", "x86_scrub_sp", "match any stack offset (the default)", default=True)
_RIP = Switch("--x86_scrub_rip", "x86_scrub_rip", "match any symbol before (%%rip)")
_MEMORY = Switch(
    "--no_x86_scrub_mem_shuffle", "x86_scrub_mem_shuffle", "check operands of memory shuffles", default=True, sets=False
)
SCRUB_FLAGS = (
    Switch("--extra_scrub", "extra_scrub", "recorded for LLVM's script; it has no effect there or here"),
    _SP,
    Switch("--no_x86_scrub_sp", "x86_scrub_sp", "check stack offsets", default=True, sets=False),
    _RIP,
    Switch("--no_x86_scrub_rip", "x86_scrub_rip", "check the symbol before (%%rip) (the default)", sets=False),
    _MEMORY,
)

_LITERAL_SPILLS = StyleChange("--no_x86_scrub_sp also keeps the offsets of spills", "Spill|Reload")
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


def scrub(text: str, family: str, task: Task) -> str:
    text = _BLANKS.sub(" ", text).expandtabs(2)
    if family == "x86":
        text = _scrub_x86(text, task)
    elif family == "powerpc":
        text = _EMPTY_COMMENT.sub("", _LOOP_COMMENT.sub("#", text))
    if family in ("x86", "arm", "csky"):
        text = _KILL.sub("", text)
    return _TRAILING.sub("", text) if " \n" in text or text.endswith(" ") else text


def any_return(lines: Sequence[str], *, roughly: bool) -> tuple[str, ...]:
    """The form in which 32-bit and 64-bit x86 can share checks. `roughly` also replaces a part of a word."""
    pattern = re.compile(r"ret[lq|]" if roughly else r"\bret[lq]\b")
    return tuple(pattern.sub("ret{{[l|q]}}", line) if "ret" in line else line for line in lines)


def _scrub_x86(text: str, task: Task) -> str:
    options = task.source.options

    def shuffle(found: re.Match[str]) -> str:
        return found[1] + "{{.*#+}} " if options[_MEMORY] or "mem" not in found[2] else found[0]

    if " = " in text:
        text = _SHUFFLE.sub(shuffle, text)
    if ("Spill" in text or "Reload" in text) and (options[_SP] or not task.follows(_LITERAL_SPILLS)):
        text = _SPILL.sub(r"{{[-0-9]+}}(%\1{{[sb]}}p)\2", text)
    if options[_SP] and "sp)" in text:
        text = _STACK_OFFSET.sub("{{[0-9]+}}", text)
    if options[_RIP]:
        text = _RIP_SYMBOL.sub("{{.*}}", text)
    return _CONSTANT_POOL.sub(r"{{\\.?LCPI[0-9]+_[0-9]+}}", text) if "LCPI" in text else text
