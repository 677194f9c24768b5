"""Filters and scrubs lines of output, and keeps them from being read as anything but text."""

import re
from collections.abc import Sequence

from litcheck_update.drafting.task import Care, Task
from litcheck_update.testfile.options import Options

_LIT_KEYWORDS = ("RUN", "XFAIL", "REQUIRES", "UNSUPPORTED", "DEFINE", "ALLOW_RETRIES", "UTC_ARGS")
_OPENERS = re.compile(r"\{\{+|\[\[+")
_REGEX = re.compile(r"\{\{(?:(?P<escaped>(?:\\.)+)|\[(?P<defused>[:.])\]|.*?)\}\}")
ANY_ADDRESS = "0x{{[0-9a-f]+}}"
HEAP_ADDRESS = r"\b0x(?:5[5-9a-f]|6[0-4]|7[0-9a-f])[0-9a-f]{10}\b"
_POINTER = re.compile(r"(?<=<)0x[0-9a-f]{6,}(?=>)")
"""How LLVM prints metadata that has no number."""
_GAP = re.compile(r"(?<=\S)(?:[ \t]{2,}|\t)")
_INDENT_OF_ONE_LETTER = re.compile(r"(?<=[\s\S])(?:(?<=\n)|(?<=\A[ \t]))[ \t]+(?=\S[ \t])")
_OPENING_LETTER = re.compile(r"\S[ \t]+")
_TRAILING_ATTRIBUTES = re.compile(r"(?<![ \t])(?:[ \t]|#\d+)+$")


def filter_lines(lines: Sequence[str], options: Options) -> Sequence[str]:
    if not options.filters:
        return lines
    last = [re.compile(pattern) for flag, pattern in options.filters if flag == "--filter-out-after"]
    end = next((position for position, line in enumerate(lines) if any(p.search(line) for p in last)), len(lines))
    rules = [(re.compile(text), flag == "--filter") for flag, text in options.filters if flag != "--filter-out-after"]
    by_default = not any(keep for _, keep in rules)
    kept = [line for line in lines[: end + 1] if next((keep for rule, keep in rules if rule.search(line)), by_default)]
    return kept[:-1] if kept and not kept[-1] else kept


def split_lines(text: str) -> list[str]:
    """Unlike `str.splitlines`, this ends a line only where FileCheck does."""
    return text.removesuffix("\n").split("\n") if text else []


def collapse_gaps(text: str) -> str:
    return _GAP.sub(" ", text)


def scrub_keeping_indent(lines: Sequence[str], *, drop_attributes: bool = False) -> list[str]:
    """As LLVM's scripts do for IR and analyses, where a word of one character swallows the indent before it."""
    if not lines:
        return []
    text = "\n".join(lines)
    opening = ""
    if letter := _OPENING_LETTER.match(text):
        text = text[letter.end() :]
        opening = letter[0][0] if _OPENING_LETTER.match(text) else letter[0]
    scrubbed = (opening + collapse_gaps(_INDENT_OF_ONE_LETTER.sub("", text))).expandtabs(2).split("\n")
    if drop_attributes:
        return [_TRAILING_ATTRIBUTES.sub("", line) if "#" in line else line.rstrip(" ") for line in scrubbed]
    return [line.rstrip(" ") for line in scrubbed]


def as_text(pattern: str) -> str:
    """What is left of a check when its escapes are undone and its other regexes dropped."""
    return _REGEX.sub(lambda regex: (regex["escaped"] or "")[1::2] or regex["defused"] or "", pattern)


def as_regex(text: str) -> str:
    return "{{" + "".join(f"\\{character}" for character in text) + "}}"


class Literals:
    """Keeps output plain text to FileCheck, to lit and to the next update."""

    def __init__(self, task: Task) -> None:
        self._active = task.care > Care.UPSTREAM
        self._prefixes = task.prefixes | task.other_prefixes if task.repairs else frozenset()
        self._paths = task.local_paths
        hazards = [f"(?:{'|'.join(_LIT_KEYWORDS)}):"]
        if task.repairs:
            names = "|".join(map(re.escape, sorted(self._prefixes)))
            hazards += [r"END\.", rf"(?<![\w-])(?:{names})(?:-[A-Z]+(?:-\d+)?)?(?:\{{LITERAL\}})?:"]
        self._hazard = re.compile("|".join(hazards))

    def escape(self, text: str) -> str:
        """For output, before any pattern is put into it."""
        if self._active and ("{{" in text or "[[" in text):
            text = _OPENERS.sub(lambda opener: as_regex(opener[0]), text)
        return _POINTER.sub(ANY_ADDRESS, text) if self._active and "0x" in text else text

    def defuse(self, checks: list[str]) -> list[str]:
        """For finished check lines."""
        text = "\n".join(check.partition(":")[2] for check in checks)
        if self._active and (self._hazard.search(text) or any(path in text for path in self._paths)):
            return list(map(self._defused, checks))
        return checks

    def _defused(self, check: str) -> str:
        lead, colon, text = check.partition(":")
        for path in self._paths:
            text = re.sub(rf"(\{{?)(?<![\w.]){re.escape(path)}(?:/|(?![\w-]))", _any_path, text)
        return lead + colon + self._hazard.sub(lambda hazard: f"{hazard[0][:-1]}{{{{[{hazard[0][-1]}]}}}}", text)

    def variable(self, name: str) -> str:
        """A colon follows a variable's name where it is defined, which makes `[[RUN:%.*]]` a RUN line."""
        return f"{name}_" if self._active and (name.endswith(_LIT_KEYWORDS) or name in self._prefixes) else name


def _any_path(path: re.Match[str]) -> str:
    return r"{{\{.*}}" if path[1] else "{{.*}}"
