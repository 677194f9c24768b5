"""Takes the comment off a line of IR."""

import re

_PREDECESSORS = re.compile(r"; (?:preds = |No predecessors!).*")
_CODE = re.compile(r'(?:[^";]+|"[^"]*")*+(?=;)')


def without_comment(line: str) -> str:
    code = _CODE.match(line) if ";" in line else None
    return code[0].rstrip() if code else line


def without_predecessors(line: str) -> str:
    return _PREDECESSORS.sub("", line).rstrip()
