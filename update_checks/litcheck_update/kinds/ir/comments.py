"""Takes the comment off a line of IR."""

import re

from litcheck_update.generators.style import StyleChange
from litcheck_update.generators.task import Task

DOTS_STAY = StyleChange("a name that starts with a dot keeps it where it stays literal", r"[%@]\.")

_PREDECESSORS = re.compile(r"; (?:preds = |No predecessors!).*")
_CODE = re.compile(r'(?:[^";]+|"[^"]*")*+(?=;)')


def without_comment(line: str) -> str:
    code = _CODE.match(line) if ";" in line else None
    return code[0].rstrip() if code else line


def without_predecessors(line: str) -> str:
    return _PREDECESSORS.sub("", line).rstrip()


def scrubbed_roughly(line: str, task: Task, *, keeps_comment: bool = False) -> str:
    """LLVM's script cuts at a `;` inside a string, and that of LLVM 21 renames `%.x` even where it stays literal."""
    if "%." in line and not task.follows(DOTS_STAY):
        line = line.replace("%.", "%dot")
    if ";" not in line:
        return line
    return line.partition("; preds = " if keeps_comment else ";")[0].rstrip()
