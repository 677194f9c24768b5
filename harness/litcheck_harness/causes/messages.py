"""What is common to the messages of one fault in many tests."""

import re

_TELLING = re.compile(
    r"(?i:\berror\b)|^\w+Error: |Assertion|UNREACHABLE|: [Uu]nknown |[Cc]annot |not found|Bad machine code"
)
_PLACE = re.compile(r"[^\s:]+:\d+(?::\d+)?: ")
_FOLDERS = re.compile(r"(?<![\w.])(?:/[^\s/:'\"]+)+/")
_PARTICULARS = re.compile(r"\b0x[0-9a-f]+\b|\bt\d+\b|(?<=in function:) \S+|(?<=in function) \S+", re.IGNORECASE)
_ADVICE = re.compile(r"\.?\s+Try: .*")
_PASS_ON_THE_STACK = re.compile(r"""^\s*\d+\.\s+Running pass (['"].*?['"])""", re.MULTILINE)
_LONGEST = 200


def gist_of(message: str, test_name: str = "") -> str:
    """Its most telling line, without places, addresses and the name of the test's file. Empty if it says nothing."""
    lines = [line.strip() for line in message.splitlines() if line.strip()]
    crashes = [f"a crash in the pass {name}" for name in _PASS_ON_THE_STACK.findall(message)]
    line = next(filter(_TELLING.search, lines), next(iter(crashes[-1:] or lines), ""))[: 5 * _LONGEST]
    line = _FOLDERS.sub("", _PLACE.sub("", _ADVICE.sub("", line)))
    line = line.replace(test_name, "...") if test_name else line
    return _PARTICULARS.sub(lambda found: " ..." if found[0][0] == " " else "...", line)[:_LONGEST]


def from_first_error(log: str) -> str:
    """All of it, if no line tells of one."""
    found = _TELLING.search(log)
    return log[log.rfind("\n", 0, found.start()) + 1 :] if found else log
