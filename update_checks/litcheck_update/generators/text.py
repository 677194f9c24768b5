"""Filters and scrubs lines of output."""

import re
from collections.abc import Sequence
from itertools import compress

from litcheck_update.testfile.options import UpdateOptions

_REGEX = re.compile(r"\{\{(?:(?P<escaped>(?:\\.)+)|\[(?P<defused>[:.])\]|.*?)\}\}")
ANY_ADDRESS = "0x{{[0-9a-f]+}}"
HEXADECIMAL = re.compile(r"0x[0-9a-f]+")
_DIAGNOSTIC = re.compile(r":\d+:\d+: (?:error|warning|note|remark): ")
_GAP = re.compile(r"(?<=\S)(?:[ \t]{2,}|\t)")
_INDENT_OF_ONE_LETTER = re.compile(r"(?<=[\s\S])(?:(?<=\n)|(?<=\A[ \t]))[ \t]+(?=\S[ \t])")
_OPENING_LETTER = re.compile(r"\S[ \t]+")
_TRAILING_ATTRIBUTES = re.compile(r"(?<![ \t])(?:[ \t]|#\d+)+$")


def filter_lines(lines: Sequence[str], options: UpdateOptions) -> Sequence[str]:
    if not options.filters:
        return lines
    kept = list(compress(lines, filter_verdicts(lines, options)))
    if kept and not kept[-1]:
        kept.pop()
    return kept


def filter_verdicts(lines: Sequence[str], options: UpdateOptions) -> list[bool]:
    """Whether each line stays, as far as --filter-out-after lets any. The first filter that matches a line decides."""
    endings = []
    rules = []
    for flag, pattern in options.filters:
        if flag == "--filter-out-after":
            endings.append(re.compile(pattern))
        else:
            rules.append((re.compile(pattern), flag == "--filter"))
    by_default = not any(keep for _, keep in rules)
    verdicts = []
    for line in lines:
        verdicts.append(next((keep for rule, keep in rules if rule.search(line)), by_default))
        if any(ending.search(line) for ending in endings):
            break
    return verdicts


def split_lines(text: str) -> list[str]:
    """Unlike `str.splitlines`, this ends a line only where FileCheck does."""
    return text.removesuffix("\n").split("\n") if text else []


def collapse_gaps(text: str) -> str:
    return _GAP.sub(" ", text)


def scrub_keeping_indent(lines: Sequence[str], *, roughly: bool, drop_attributes: bool = False) -> list[str]:
    """As LLVM's scripts do for IR and analyses, where a word of one character swallows the indent before it.

    Only `roughly` are two such words at the very start joined, which makes a check that cannot match.
    """
    if not lines:
        return []
    text = "\n".join(lines)
    opening = ""
    if letter := _OPENING_LETTER.match(text):
        text = text[letter.end() :]
        opening = letter[0][0] if roughly and _OPENING_LETTER.match(text) else letter[0]
    scrubbed = (opening + collapse_gaps(_INDENT_OF_ONE_LETTER.sub("", text))).expandtabs(2).split("\n")
    if drop_attributes:
        return [_TRAILING_ATTRIBUTES.sub("", line) if "#" in line else line.rstrip(" ") for line in scrubbed]
    return [line.rstrip(" ") for line in scrubbed]


def as_text(pattern: str) -> str:
    """What is left of a check when its escapes are undone and its other regexes dropped."""
    return _REGEX.sub(lambda regex: (regex["escaped"] or "")[1::2] or regex["defused"] or "", pattern)


def as_regex(text: str) -> str:
    return "{{" + "".join(f"\\{character}" for character in text) + "}}"


def is_printed(pattern: re.Pattern[str], output: str) -> bool:
    """Whether it starts a line that is not just quoted below a diagnostic."""
    for found in pattern.finditer(output):
        line_above = output.rfind("\n", 0, max(found.start() - 1, 0)) + 1
        if not _DIAGNOSTIC.search(output, line_above, found.start()):
            return True
    return False
