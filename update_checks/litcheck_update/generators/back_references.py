"""Splits a check that would use a variable of its own line beyond FileCheck's ninth capture.

FileCheck makes one regex of a line, in which such a use is a back-reference, and those end at `\\9`. A use on a later
directive has no limit. So if `[[J:%.*]]` is the tenth capture,

    CHECK-NEXT: ... [[I:%.*]], [[J:%.*]], [[J]])

becomes

    CHECK-NEXT: ... [[I:%[^ ,()]+]], [[J:%[^ ,()]+]],
    CHECK-SAME: {{^}} [[J]])

The `{{^}}` allows no text between the two parts. The narrower patterns keep the first from running on into the second.
"""

import re
from collections.abc import Sequence

CONTINUATION = "{{^}}"
ONE_NAME = "[^ ,()]+"
"""What a variable matches that cannot reach into the next operand."""

_MOST_BACK_REFERENCES = 9
_PATTERN = re.compile(r"\{\{(?P<regex>.*?)\}\}|\[\[(?P<name>\$?\w+)(?::(?P<definition>(?:\[[^\]]*\]|[^\]])*))?\]\]")
_DIRECTIVE = re.compile(r"-(?:NEXT|SAME)\Z")
_ANY_TEXT = re.compile(r"\.\*(?=:?\]\])")


def within_capture_limit(checks: Sequence[str]) -> list[str]:
    lines = []
    for check in checks:
        head, _, text = check.partition(":")
        while (cut := _first_use_out_of_reach(text)) is not None:
            lines.append(f"{head}:{_ANY_TEXT.sub(ONE_NAME, text[:cut])}")
            head = _DIRECTIVE.sub("", head) + "-SAME"
            check = f"{head}: {CONTINUATION}{text[cut:]}"
            text = check.partition(":")[2]
        lines.append(check)
    return lines


def _first_use_out_of_reach(text: str) -> int | None:
    """The end of the text before it, without the blanks that FileCheck would trim."""
    if text.count("[[") < 2:
        return None
    captures = 0
    numbers: dict[str, int] = {}
    for pattern in _PATTERN.finditer(text):
        if pattern["regex"] is not None:
            captures += 1 + pattern["regex"].count("(")
        elif pattern["definition"] is not None:
            numbers[pattern["name"]] = captures + 1
            captures += 1 + pattern["definition"].replace(ONE_NAME, "").count("(")
        elif numbers.get(pattern["name"], 0) > _MOST_BACK_REFERENCES:
            return len(text[: pattern.start()].rstrip())
    return None
