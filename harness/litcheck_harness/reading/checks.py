"""The checks on the lines of a test. FileCheck's own scanner says what is one."""

import re
from collections.abc import Collection
from typing import NamedTuple

from litcheck_harness.filecheck import Directive, DirectiveKind, Source, scan
from litcheck_harness.filecheck.options import DEFAULT_COMMENT_PREFIXES
from litcheck_harness.filecheck.source import as_bytes, as_text
from litcheck_harness.reading.comments import USUAL_LEADERS

_NO_DIRECTIVE = (DirectiveKind.EOF, DirectiveKind.MISSPELLED, DirectiveKind.BAD_NOT, DirectiveKind.BAD_COUNT)
_REPEATED_LEADER = re.compile(r"[;#]+|//+")


class CheckLine(NamedTuple):
    leader: str
    """All that precedes the prefix, without the blanks around it."""
    prefix: str
    suffix: str
    """`NEXT`, `COUNT` and so on. Empty for a plain check."""
    literal: bool
    text: str


class CheckReader:
    def __init__(
        self,
        prefixes: Collection[str],
        leader: str = "",
        comments: Collection[str] = DEFAULT_COMMENT_PREFIXES,
        *,
        usual_only: bool = False,
    ) -> None:
        """`leader` starts a comment in this test, as the usual ones do in any.

        With `usual_only`, `read` knows no more than LLVM's update scripts do.
        """
        self._prefixes = sorted(prefixes)
        self._leader = leader
        self._usual_only = usual_only
        self._comments = sorted(set(comments) - set(prefixes))
        self._heads: dict[str, CheckLine | None] = {}

    def directive_on(self, line: str) -> Directive | None:
        """What FileCheck acts on, anywhere in the line. That may be a `COM:` or a `RUN:`."""
        prefixes, comments = ([name for name in names if name in line] for names in (self._prefixes, self._comments))
        if not prefixes and not comments:
            return None
        directive = next(scan(Source("", as_bytes(f"{line}\n")), prefixes, comments))
        return None if directive.kind in _NO_DIRECTIVE else directive

    def check_on(self, line: str) -> CheckLine | None:
        """Also one that follows code or other text."""
        directive = self.directive_on(line)
        if not directive or directive.kind is DirectiveKind.COMMENT:
            return None
        before, spelt = directive.source.text[: directive.start], directive.source.text[directive.start :]
        is_counted = spelt.startswith(b"-COUNT-", len(directive.prefix))
        suffix = "COUNT" if is_counted else "" if directive.kind is DirectiveKind.PLAIN else directive.kind.name
        return CheckLine(as_text(before).strip(), directive.prefix, suffix, directive.literal, as_text(directive.text))

    def read(self, line: str) -> CheckLine | None:
        """The check, if the line holds nothing else."""
        head, colon, text = line.partition(":")
        if not colon:
            return None
        # A test has thousands of checks, and a few ways in which they start.
        if head not in self._heads:
            check = self.check_on(head + colon)
            self._heads[head] = check if check and self.accepts(check) else None
        check = self._heads[head]
        return check and CheckLine(*check[:4], text.strip())

    def accepts(self, check: CheckLine) -> bool:
        if self._usual_only:
            return check.leader in USUAL_LEADERS and check.suffix != "COUNT" and not check.literal
        return check.leader == self._leader or _REPEATED_LEADER.fullmatch(check.leader) is not None
