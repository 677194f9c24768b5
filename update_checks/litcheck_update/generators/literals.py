"""Keeps output plain text to FileCheck, to lit and to the next update."""

import re
from collections.abc import Collection

from litcheck_update.generators.task import Task
from litcheck_update.generators.text import ANY_ADDRESS, HEXADECIMAL, as_regex

_LIT_KEYWORDS = ("RUN", "XFAIL", "REQUIRES", "UNSUPPORTED", "DEFINE", "ALLOW_RETRIES", "UTC_ARGS")
_DURATION = re.compile(r"(?<=TimeInMs = )\d+")
"""MLIR notes how long it took to compile a GPU module, which two runs may well agree on."""
_OPENERS = re.compile(r"\{\{+|\[\[+")


def escape_openers(text: str) -> str:
    return _OPENERS.sub(lambda opener: as_regex(opener[0]), text) if "{{" in text or "[[" in text else text


class Literals:
    def __init__(self, task: Task, prefixes: Collection[str] = ()) -> None:
        """Without `prefixes`, only what would harm a test that passes is taken care of."""
        self._paths, self._varies, self._prefixes = task.local_paths, task.varies, prefixes
        hazards = [f"(?:{'|'.join(_LIT_KEYWORDS)}):"]
        if names := "|".join(map(re.escape, sorted(prefixes))):
            hazards += [r"END\.", rf"(?<![\w-])(?:{names})(?:-[A-Z]+(?:-\d+)?)?(?:\{{LITERAL\}})?:"]
        self._hazard = re.compile("|".join(hazards))

    def escape(self, text: str) -> str:
        """For output, before any pattern is put into it."""
        text = escape_openers(text)
        text = _DURATION.sub("{{[0-9]+}}", text) if "TimeInMs" in text else text
        return HEXADECIMAL.sub(lambda number: ANY_ADDRESS if self._varies(number[0]) else number[0], text)

    def defuse(self, checks: list[str]) -> list[str]:
        """For finished check lines."""
        text = "\n".join(check.partition(":")[2] for check in checks)
        if self._hazard.search(text) or any(path in text for path in self._paths):
            return list(map(self._defused, checks))
        return checks

    def variable(self, name: str) -> str:
        """A colon follows a variable's name where it is defined, which makes `[[RUN:%.*]]` a RUN line."""
        return f"{name}_" if name.endswith(_LIT_KEYWORDS) or name in self._prefixes else name

    def _defused(self, check: str) -> str:
        lead, colon, text = check.partition(":")
        for path in self._paths:
            text = re.sub(rf"(\{{?)(?<![\w.]){re.escape(path)}(?:/|(?![\w-]))", _any_path, text)
        return lead + colon + self._hazard.sub(lambda hazard: f"{hazard[0][:-1]}{{{{[{hazard[0][-1]}]}}}}", text)


def _any_path(path: re.Match[str]) -> str:
    return r"{{\{.*}}" if path[1] else "{{.*}}"
