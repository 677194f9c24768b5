"""Tells a test's code from its checks, and gives the code of a new text its old bytes."""

import re
from collections.abc import Collection, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from litcheck_harness.causes.diff import common_lines
from litcheck_harness.reading.checks import CheckLine, CheckReader
from litcheck_harness.reading.language import VARIABLE
from litcheck_harness.reading.note import MARK
from litcheck_update.testfile.saved import lines_of_ir
from litcheck_update.testfile.trailer import TRAILER, listed_prefix

LINE_START, LINE_END = "{{^}}", "{{$}}"
_FENCE = re.compile(r"\s*(?:[;#]|//)\.\s*")
_BARE_COMMENT = re.compile(r"\s*(?:(?:[;#]+|//+)\.?\s*)?")
_LEADER_AFTER_CODE = re.compile(r"(?:[;#]+|//+)\Z")
_VARIABLE = re.compile(VARIABLE)


def is_filler(line: str) -> bool:
    """What comes and goes with checks: empty lines, bare comments, the NOTE line and the trailer."""
    return bool(_BARE_COMMENT.fullmatch(line) or listed_prefix(line)) or MARK in line or TRAILER in line


def wording(pattern: str) -> str:
    """The text of a check, whatever its spacing and its variables."""
    return _VARIABLE.sub("[[]]", " ".join(pattern.split()))


class ParsedTest:
    """A test's lines, each of which is code, a check, both or filler. Lines count from 0."""

    def __init__(self, lines: Sequence[str], prefixes: Collection[str], leader: str) -> None:
        self.lines = lines
        self.reader = CheckReader(prefixes, leader)
        self.checks: dict[int, CheckLine] = {}
        self.code: dict[int, str] = {}
        """Without a check that follows it on its line."""
        for at, line in enumerate(lines):
            if is_filler(line):
                continue
            if check := self.reader.read(line):
                self.checks[at] = check
            else:
                self._add_code(at, line)

    def _add_code(self, at: int, line: str) -> None:
        check = self.reader.check_on(line) if ":" in line else None
        start = _comment_start(line, check) if check else None
        if check is None or start is None:
            self.code[at] = line
            return
        self.checks[at] = check
        if line[:start].strip():
            self.code[at] = line[:start].rstrip()

    def check_alone(self, at: int) -> str:
        """The line without any code before its check."""
        if at in self.code:
            return self.lines[at][len(self.code[at]) :].lstrip()
        return self.lines[at]

    @cached_property
    def fenced(self) -> set[int]:
        """The checks between two `;.` lines, where generators put those of globals."""
        found: set[int] = set()
        start = None
        for at, line in enumerate(self.lines):
            if at in self.checks:
                continue
            is_fence = _FENCE.fullmatch(line)
            if is_fence and start is not None:
                found.update(range(start, at))
            start = at + 1 if is_fence else None
        return found

    @cached_property
    def bare_code(self) -> list[str]:
        return [code.strip() for code in self.code.values()]


def _comment_start(line: str, check: CheckLine) -> int | None:
    """None if the check cannot be told from the text before it."""
    if leader := _LEADER_AFTER_CODE.search(check.leader):
        return line.index(check.leader) + leader.start()
    return None if re.search(r"\w", check.leader) else 0


class CodeGap(NamedTuple):
    """The lines between the same two lines of code, in the old text and in the new."""

    old: range
    new: range


def code_gaps(old: ParsedTest, new: ParsedTest) -> Iterator[CodeGap]:
    old_places, new_places = list(old.code), list(new.code)
    left = right = 0
    for before, after in common_lines(old.bare_code, new.bare_code):
        yield CodeGap(range(left, old_places[before]), range(right, new_places[after]))
        left, right = old_places[before] + 1, new_places[after] + 1
    yield CodeGap(range(left, len(old.lines)), range(right, len(new.lines)))


def with_old_code(path: str, old: ParsedTest, new: ParsedTest) -> list[str]:
    """The new text, with the old one's white space in its code. Only IR is indented anew, as LLVM's scripts do it."""
    is_ir = [*lines_of_ir(path, old.lines), False]
    if all(is_ir[:-1]) or old.bare_code != new.bare_code:
        return list(new.lines)
    lines: list[str] = []
    for gap in code_gaps(old, new):
        before, after = old.lines[gap.old.start : gap.old.stop], new.lines[gap.new.start : gap.new.stop]
        is_data = not is_ir[gap.old.start] and all(map(_BARE_COMMENT.fullmatch, [*before, *after]))
        lines += before if is_data else after
        at = gap.old.stop
        if at == len(old.lines):
            break
        if is_ir[at]:
            lines.append(new.lines[gap.new.stop])
        elif at in old.checks and gap.new.stop not in new.checks:
            lines.append(old.code[at])
        else:
            lines.append(old.lines[at])
    return lines
