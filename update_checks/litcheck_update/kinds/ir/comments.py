"""Takes the comment off a line of IR."""

import re

from litcheck_update.drafting.task import Task

_PREDECESSORS = re.compile(r"; (?:preds = |No predecessors!).*")
_CODE = re.compile(r'(?:[^";]+|"[^"]*")*+(?=;)')


def without_comment(line: str, *, mind_strings: bool) -> str:
    if ";" not in line:
        return line
    if not mind_strings:
        return line.partition(";")[0].rstrip()
    code = _CODE.match(line)
    return code[0].rstrip() if code else line


def prepared(line: str, task: Task, *, keep_comment: bool = False) -> str:
    """LLVM's script renames `%.x` even where it stays literal, and cuts at a `;` inside a string."""
    if not task.repairs:
        line = line.replace("%.", "%dot")
    if keep_comment:
        return (_PREDECESSORS.sub("", line) if task.repairs else line.partition("; preds = ")[0]).rstrip()
    return without_comment(line, mind_strings=task.repairs)
