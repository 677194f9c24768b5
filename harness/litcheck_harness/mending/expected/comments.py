"""Reads and writes `expected-error {{...}}` and its kin."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from litcheck_harness.filecheck import Options
from litcheck_harness.filecheck.source import as_bytes, as_text
from litcheck_harness.mending.checkers import LlvmRules
from litcheck_harness.mending.expected.verifier import SEVERITY
from litcheck_harness.mending.fitting import Freedom
from litcheck_harness.mending.output import ToolOutput
from litcheck_harness.mending.results import Obstacle
from litcheck_harness.mending.rewording import LINE_END, Rewording, reword, slots_of
from litcheck_harness.mending.spelling import Speller

_HEAD = re.compile(
    rf"(?<![\w-])(?P<prefix>[A-Za-z][\w-]*?)-{SEVERITY}(?P<regex>-re)?"
    r" *(?:@(?P<place>[^\s{]+))?\s*(?P<count>\d+(?:\+|-\d+)?|\+)?\s*(?P<opener>\{\{+)"
)
_RELATIVE = re.compile(r"[+-]\d+")
_FIRST_WORDS = re.compile(rb"(?: [a-z]+\b){1,3}")
_LAST_WORDS = re.compile(rb"(?:\b[a-z]+ ){1,3}$")
_EXACT = Options(strict_whitespace=True)
_MOST_COST = 160


class Expectation(NamedTuple):
    at: int
    """Its line, from 0."""
    head: re.Match[str]
    """From its prefix to its opening braces."""
    text: str
    end: int

    @property
    def prefix(self) -> str:
        return self.head["prefix"]

    @property
    def severity(self) -> str:
        return self.head["severity"]

    @property
    def offset(self) -> int | None:
        """Of `@+1` or `@-2`."""
        place = self.head["place"]
        return int(place) if place and _RELATIVE.fullmatch(place) else None

    @property
    def most(self) -> float:
        """How many diagnostics it may stand for."""
        count = self.head["count"] or "1"
        return float("inf") if count.endswith("+") else int(count.rpartition("-")[2])

    def spelt(self, prefix: str, text: str) -> str:
        line, head = self.head.string, self.head
        return f"{prefix}{line[head.end('prefix') : head.end()]}{text}{line[head.end() + len(self.text) : self.end]}"


def expectations_on(lines: Sequence[str], at: int, is_mlir: bool) -> list[Expectation]:
    line, found = lines[at], []
    start = 0
    while "{{" in line and (head := _HEAD.search(line, start)):
        if is_mlir:
            # It reads one on a line, up to the last braces.
            head = _HEAD.match(line, head.start(), head.start("opener") + 2) or head
            end = line.rfind("}}") + 2
        else:
            end = _end_of_braces(line, head.end(), head["opener"])
        if end < head.end() + 2:
            break
        found.append(Expectation(at, head, line[head.end() : end - len(head["opener"])], end))
        start = end
    return found


def _end_of_braces(line: str, start: int, opener: str) -> int:
    depth = 1
    for braces in re.compile(f"{re.escape(opener)}|{'}' * len(opener)}").finditer(line, start):
        depth += 1 if braces[0] == opener else -1
        if depth == 0:
            return braces.end()
    return -1


def mlir_target(lines: Sequence[str], expectation: Expectation) -> int:
    """The line of its diagnostic, from 0."""
    step = {"below": 1, "above": -1}.get(expectation.head["place"])
    if not step:
        return expectation.at + (expectation.offset or 0)
    at = expectation.at + step
    while 0 <= at < len(lines) and expectations_on(lines, at, is_mlir=True):
        at += step
    return at


def reworded(expectation: Expectation, message: str) -> tuple[int, str] | Obstacle | None:
    """A cost, and the text that expects this message instead. None if the message is about something else.

    The text stands for a part of the message, as a check does for a part of a line, so it is fitted as one.
    """
    rules, text, is_regex = LlvmRules(_EXACT), as_bytes(expectation.text), bool(expectation.head["regex"])
    as_check = b"CHECK:" + text.replace(b"[[", rb"{{\[}}[") if is_regex else b"CHECK{LITERAL}:" + text
    checks = rules.read([as_check])
    if isinstance(checks, Obstacle):
        return None
    check, line = checks.matching[0], as_bytes(message)
    slots = slots_of(check, checks.values, ToolOutput(line, _EXACT))
    rewording = reword(check, slots, checks.values, line, Freedom(_MOST_COST), settles_ties=True)
    if not rewording or not rewording.is_alike or not rewording.fit.cost:
        return None
    if rewording.tail == LINE_END:
        # These texts cannot say that the message ends. The whole message is the most that they can ask.
        return rewording.fit.cost, as_text(rules.escaped(line)) if is_regex else message
    if rewording.doubt:
        return Obstacle(expectation.at + 1, rewording.doubt)
    before, after = _rest_of_phrase(rewording, line)
    if is_regex:
        before, after = rules.escaped(before), rules.escaped(after)
    return rewording.fit.cost, as_text(before + Speller(rules).reworded(rewording) + after)


def _rest_of_phrase(rewording: Rewording, message: bytes) -> tuple[bytes, bytes]:
    """Where the first or the last word has changed, the new wording may have more words than the old one had."""
    fit, before, after = rewording.fit, b"", b""
    if not fit.pieces[0].is_kept and (words := _LAST_WORDS.search(message[: fit.start])):
        before = words[0].removeprefix(b"op ")
    if not fit.pieces[-1].is_kept and not rewording.tail and (words := _FIRST_WORDS.match(message, fit.end)):
        after = words[0]
    return before, after


def with_comment(line: str, expectations: str, in_block: bool) -> str:
    """For clang. A comment at the end of the line moves no other line, so every `@+1` stays right."""
    code = line.rstrip().removesuffix("\\").rstrip()
    is_continued = line.rstrip().endswith("\\")
    if "//" in code and not in_block:
        comment = expectations if _HEAD.search(code) else f"// {expectations}"
    else:
        comment = f"/* {expectations} */" if in_block or is_continued else f"// {expectations}"
    return f"{code} {comment}{line[len(code) :]}".lstrip(" " * (not code))


def with_offset(expectation: Expectation, line: str, offset: int) -> str:
    start, end = expectation.head.span("place")
    return f"{line[:start]}{offset:+}{line[end:]}"
