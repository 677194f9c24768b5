"""Keeps output plain text to FileCheck, to lit and to the next update."""

import re
from collections.abc import Collection

from litcheck_harness.reading.comments import LIT_KEYWORDS
from litcheck_update.generators.task import CannotGenerate, Task
from litcheck_update.generators.text import ANY_ADDRESS, HEXADECIMAL, as_regex

_KEYWORDS = (*LIT_KEYWORDS, "UTC_ARGS")
_DURATION = re.compile(r"(?<=TimeInMs = )\d+")
"""MLIR notes how long it took to compile a GPU module, which two runs may well agree on."""
_OPENERS = re.compile(r"\{\{+|\[\[+")


def escape_openers(text: str) -> str:
    if "{{" not in text and "[[" not in text:
        return text
    return _OPENERS.sub(lambda opener: as_regex(opener[0]), text)


def refuse_if_read_by_lit(directive: str) -> None:
    """lit finds `UNSUPPORTED:` at the end of `CHECK-UNSUPPORTED:` too. Raises CannotGenerate."""
    if directive.endswith(LIT_KEYWORDS):
        raise CannotGenerate(f"lit would take a check `{directive}:` for its own directive; rename that prefix")


class Literals:
    def __init__(self, task: Task, prefixes: Collection[str] = ()) -> None:
        """Without `prefixes`, only what would harm a test that passes is taken care of."""
        self._paths = task.local_paths
        self._varies = task.varies
        self._prefixes = prefixes
        self._read_by_lit = sorted(prefix for prefix in task.prefixes if prefix.endswith(LIT_KEYWORDS))
        hazards = [f"(?:{'|'.join(_KEYWORDS)}):"]
        if names := "|".join(map(re.escape, sorted(prefixes))):
            hazards += [r"END\.", rf"(?<![\w-])(?:{names})(?:-[A-Z]+(?:-\d+)?)?(?:\{{LITERAL\}})?:"]
        self._hazard = re.compile("|".join(hazards))

    def escape(self, text: str) -> str:
        """For output, before any pattern is put into it."""
        text = escape_openers(text)
        if "TimeInMs" in text:
            text = _DURATION.sub("{{[0-9]+}}", text)
        return HEXADECIMAL.sub(lambda number: ANY_ADDRESS if self._varies(number[0]) else number[0], text)

    def defuse(self, checks: list[str]) -> list[str]:
        """For finished check lines. Raises CannotGenerate."""
        for prefix in self._read_by_lit:
            if any(check.partition(":")[0].endswith(prefix) for check in checks):
                refuse_if_read_by_lit(prefix)
        text = "\n".join(check.partition(":")[2] for check in checks)
        if self._hazard.search(text) or any(path in text for path in self._paths):
            return list(map(self._defused, checks))
        return checks

    def variable(self, name: str) -> str:
        """A colon follows a variable's name where it is defined, which makes `[[RUN:%.*]]` a RUN line."""
        return f"{name}_" if name.endswith(_KEYWORDS) or name in self._prefixes else name

    def _defused(self, check: str) -> str:
        lead, colon, text = check.partition(":")
        for path in self._paths:
            separator = r"/|\\+" if "\\" in path else "/"
            text = re.sub(rf"(\{{?)(?<![\w.]){re.escape(path)}(?:{separator}|(?![\w-]))", _any_path, text)
        return lead + colon + self._hazard.sub(_with_last_character_as_regex, text)


def _with_last_character_as_regex(hazard: re.Match[str]) -> str:
    """`RUN:` becomes `RUN{{[:]}}`."""
    return hazard[0][:-1] + "{{[" + hazard[0][-1] + "]}}"


def _any_path(path: re.Match[str]) -> str:
    return r"{{\{.*}}" if path[1] else "{{.*}}"
