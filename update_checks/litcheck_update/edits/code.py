"""Tells a test's code from its checks, and gives the code of a new text its old bytes."""

import re
from collections.abc import Collection, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from litcheck_harness.causes.diff import common_lines
from litcheck_harness.reading.checks import CheckLine, CheckReader
from litcheck_harness.reading.note import MARK
from litcheck_update.testfile.saved import lines_of_ir
from litcheck_update.testfile.trailer import TRAILER, listed_prefix

_BARE_COMMENT = re.compile(r"\s*(?:(?:[;#]+|//+)\.?\s*)?")
_SIGN_AFTER_CODE = re.compile(r"(?:[;#]+|//+)\Z")


def is_filler(line: str) -> bool:
    """What comes and goes with checks: empty lines, bare comments, the NOTE line and the trailer."""
    return bool(_BARE_COMMENT.fullmatch(line) or listed_prefix(line)) or MARK in line or TRAILER in line


class Text:
    """A test's lines, each of which is code, a check, both or filler."""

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
            elif ":" in line and (check := self.reader.check_on(line)) and (cut := _comment_start(line, check)) >= 0:
                self.checks[at] = check
                self.code |= {at: line[:cut].rstrip()} if line[:cut].strip() else {}
            else:
                self.code[at] = line

    def check_alone(self, at: int) -> str:
        return self.lines[at][len(self.code[at]) :].lstrip() if at in self.code else self.lines[at]

    @cached_property
    def skeleton(self) -> list[str]:
        return [code.strip() for code in self.code.values()]


def _comment_start(line: str, check: CheckLine) -> int:
    """Negative if the check cannot be told from the text before it."""
    if leader := _SIGN_AFTER_CODE.search(check.leader):
        return line.index(check.leader) + leader.start()
    return -1 if re.search(r"\w", check.leader) else 0


class Gap(NamedTuple):
    """The lines between the same two lines of code, in the old text and in the new."""

    old: range
    new: range


def gaps(old: Text, new: Text) -> Iterator[Gap]:
    old_places, new_places = list(old.code), list(new.code)
    left = right = 0
    for before, after in common_lines(old.skeleton, new.skeleton):
        yield Gap(range(left, old_places[before]), range(right, new_places[after]))
        left, right = old_places[before] + 1, new_places[after] + 1
    yield Gap(range(left, len(old.lines)), range(right, len(new.lines)))


def changed_code(old: Text, new: Text) -> str | None:
    """The first line of code that one text has and the other lacks."""
    if old.skeleton == new.skeleton:
        return None
    pairs = zip([*old.skeleton, ""], [*new.skeleton, ""], strict=False)
    return next(before or after for before, after in pairs if before != after)


def with_old_code(path: str, old: Text, new: Text) -> list[str]:
    """For texts with the same code. Only in IR may white space be tidied, as LLVM's scripts do."""
    is_ir = [*lines_of_ir(path, old.lines), False]
    if all(is_ir[:-1]):
        return list(new.lines)
    lines: list[str] = []
    for gap in gaps(old, new):
        before, after = old.lines[gap.old.start : gap.old.stop], new.lines[gap.new.start : gap.new.stop]
        is_data = not is_ir[gap.old.start] and all(map(_BARE_COMMENT.fullmatch, [*before, *after]))
        lines += before if is_data else after
        if (at := gap.old.stop) < len(old.lines):
            has_lost_check = at in old.checks and gap.new.stop not in new.checks
            lines.append(new.lines[gap.new.stop] if is_ir[at] else old.code[at] if has_lost_check else old.lines[at])
    return lines
