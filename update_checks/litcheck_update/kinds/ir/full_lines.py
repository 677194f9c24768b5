"""Fits a function's checks to --match-full-lines, under which no two checks can share a line."""

import re
from collections.abc import Sequence

_ANY = "{{.*}}"
_COMMENT = "{{( *;.*)?}}"
_BLOCK = re.compile(r"\S+ \S+ +[^\s]+:(?:\]\])?")


def for_full_lines(checks: Sequence[str]) -> list[str]:
    """A label may define no variable, so one with named arguments becomes a plain check."""
    lines: list[str] = []
    for check in checks:
        head, _, text = check.partition(": ")
        if head.endswith("-SAME"):
            lines[-1] = lines[-1].removesuffix(_ANY).replace("-LABEL:", ":", 1) + text
        elif head.endswith("-LABEL"):
            lines.append(f"{head}: {'' if text.startswith('define ') else _ANY}{text}{'' if text[-1] == '{' else _ANY}")
        elif text.startswith("Function Attrs:"):
            lines.append(f"{head}: ; {text}")
        else:
            lines.append(check + _COMMENT if _BLOCK.fullmatch(check) else check)
    return lines
