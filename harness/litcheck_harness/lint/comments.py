"""A test's text as the rules see it: the lines that start like a directive, and are none."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from litcheck_harness.builtin_programs.split_file import part_lines
from litcheck_harness.filecheck import Directive, DirectiveKind
from litcheck_harness.reading.checks import CheckReader
from litcheck_harness.reports.diagnostic import FixIt
from litcheck_harness.shell.checkers import prefixes_named_in

SUFFIXES = ("NEXT", "SAME", "NOT", "DAG", "LABEL", "EMPTY")
_SUFFIXED = re.compile(rf"(.+?)(-(?:{'|'.join(SUFFIXES)}|COUNT-\d+))")
_COMMENT = r"(?:[;#]|/[/*])[;#/*! \t\u00a0]{0,200}+"
_WORD_AND_REST = r"([A-Za-z][\w-]*+)(.*)"
_RUN_LINE = re.compile(r"^[ \t]*([^\w\s]{0,4})[ \t]*RUN:", re.MULTILINE)
_DOCUMENTATION_LEADER = re.compile(r"[ \t]*(///+|//!|/\*[*!]|##+|;;+)")
_UNFINISHED = re.compile(rf"(?:{_COMMENT}|\*\s)(?:\S++ ++){{2,}}+\S*[a-z,]")
_FOR_A_COLON = re.compile(r"(\{LITERAL\})?(?:[ \t]+:|[ \t]*\uff1a|[;.,](?=\s)|(?=\s+[^\s;]|\s*$|[%@]|\[\[|\{\{))")
_COLON = re.compile(r"(?:\{LITERAL\})?:")
_MISPLACED_COLON = re.compile(r"[ \t]+:(?!:)|[ \t]*[;\uff1a]")


def split_suffix(word: str) -> tuple[str, str]:
    """`GFX9-NEXT` as `GFX9` and `-NEXT`."""
    found = _SUFFIXED.fullmatch(word)
    return (found[1], found[2]) if found else (word, "")


@dataclass(frozen=True)
class Comment:
    """A line that neither lit nor FileCheck acts on."""

    line: int
    word: str
    """The first of the comment."""
    rest: str
    has_leader: bool
    """False for a bare line, in a test whose RUN lines are bare too."""
    is_documentation: bool = False
    """Whether it starts as `///` or `##` does, in a test whose directives start otherwise."""

    @property
    def has_colon(self) -> bool:
        return _COLON.match(self.rest) is not None

    @property
    def has_misplaced_colon(self) -> bool:
        return _MISPLACED_COLON.match(self.rest) is not None

    @property
    def argument(self) -> str:
        colon = _COLON.match(self.rest) or _MISPLACED_COLON.match(self.rest)
        return self.rest[colon.end() if colon else 0 :].strip()

    def with_colon(self, written: str) -> FixIt | None:
        """The fix of a missing colon. None where a mark in its place could as well start the pattern."""
        mark = _FOR_A_COLON.match(self.rest)
        if mark is None or (not self.argument and not self.word.endswith("-EMPTY")):
            return None
        start = self.rest[mark.end() :].partition("\ufffd")[0]
        return FixIt(written + mark[0] + start, f"{self.word}{mark[1] or ''}:{start}")


class LintedText:
    def __init__(self, text: str, prefixes: frozenset[str], comment_prefixes: frozenset[str]) -> None:
        self.text = text
        self.prefixes = prefixes
        self._comment_prefixes = comment_prefixes
        self._reader = CheckReader(prefixes, comments=comment_prefixes)

    @cached_property
    def comments(self) -> list[Comment]:
        # Most lines of a test are plain directives. Passing over those at a glance is what makes lint fast.
        directives = set(self._comment_prefixes | self.prefixes)
        for prefix in self.prefixes:
            directives.update(f"{prefix}-{suffix}" for suffix in SUFFIXES)
        starts = (found for found in self._starts() if not (found[1] in directives and found[2][:1] == ":"))
        comments = []
        for line, found in self.numbered(starts):
            if ":" in found[0] and self._reader.directive_on(self._lines[line - 1]):
                continue
            word, rest = found.groups()
            has_leader = not found[0].lstrip().startswith(word)
            comments.append(Comment(line, word, rest, has_leader, self._is_documentation(found[0])))
        return comments

    def _is_documentation(self, comment: str) -> bool:
        leader = _DOCUMENTATION_LEADER.match(comment)
        return leader is not None and leader[1] not in self._leaders_of_directives

    @cached_property
    def _leaders_of_directives(self) -> set[str]:
        """Those that could also start documentation, as `;;` does where it is the language's only comment."""
        leaders = set()
        for line in self._lines:
            leader = _DOCUMENTATION_LEADER.match(line)
            if leader and leader[1] not in leaders:
                word, colon, _ = line[leader.end() :].lstrip().partition(":")
                if colon and (word == "RUN" or self.is_directive(word)):
                    leaders.add(leader[1])
        return leaders

    @cached_property
    def uses(self) -> Counter[str]:
        """How many comments have the form of a directive of each prefix."""
        return Counter(split_suffix(comment.word)[0] for comment in self.comments if comment.has_colon)

    @cached_property
    def suffixed_prefixes(self) -> set[str]:
        """The words that are shown to be a prefix, by a comment such as `WORD-NEXT:`."""
        words = (split_suffix(comment.word) for comment in self.comments if comment.has_colon)
        return {prefix for prefix, suffix in words if suffix}

    @cached_property
    def named_prefixes(self) -> set[str]:
        """Those of any flag in the text, as on a RUN line that is switched off."""
        return set(prefixes_named_in(self.text))

    def may_be_enabled(self, comment: Comment) -> bool:
        """False where the line may as well be the test's input, or a command for the reader to type."""
        if not comment.has_leader and (comment.word.islower() or any(comment.line in part for part in self._parts)):
            return False
        if comment.word.upper() != "RUN" or "FileCheck" in comment.rest:
            return True
        neighbours = self._lines[max(comment.line - 2, 0) : comment.line + 1]
        return any(map(_RUN_LINE.match, neighbours))

    def is_directive(self, word: str) -> bool:
        return word in self.prefixes or split_suffix(word)[0] in self.prefixes

    def has_check_near(self, line: int) -> bool:
        first, last = max(line - 3, 1), min(line + 3, len(self._lines))
        return any(map(self._check_on, range(first, last + 1)))

    def starts_comment(self, line: int, word: str) -> bool:
        return re.match(rf"\W*{re.escape(word)}", self._lines[line - 1]) is not None

    def continues_prose(self, line: int) -> bool:
        """Whether the line before it is a comment that stops in the middle of a sentence."""
        before = self._lines[line - 2].strip() if line > 1 else ""
        return _UNFINISHED.fullmatch(before) is not None and not self._reader.directive_on(before)

    def directives_with(self, mark: str) -> Iterator[tuple[int, Directive]]:
        """Those on the lines that contain the mark, each with its line."""
        for line, _ in self.numbered(re.finditer(f"{re.escape(mark)}.*", self.text)):
            if directive := self._check_on(line):
                yield line, directive

    def numbered(self, matches: Iterator[re.Match[str]]) -> Iterator[tuple[int, re.Match[str]]]:
        line, position = 1, 0
        for found in matches:
            line += self.text.count("\n", position, found.start())
            position = found.start()
            yield line, found

    def _starts(self) -> Iterator[re.Match[str]]:
        run_line = _RUN_LINE.search(self.text)
        leader = run_line[1] if run_line else ";"
        if re.fullmatch(_COMMENT, leader):
            return re.finditer(_COMMENT + _WORD_AND_REST, self.text)
        return re.finditer(rf"(?m)(?:{_COMMENT}|^[ \t]*+{re.escape(leader)}[ \t]*+){_WORD_AND_REST}", self.text)

    @cached_property
    def _lines(self) -> list[str]:
        return self.text.split("\n")

    @cached_property
    def _parts(self) -> list[range]:
        return list(part_lines(self.text.encode()).values())

    def _check_on(self, line: int) -> Directive | None:
        directive = self._reader.directive_on(self._lines[line - 1])
        return directive if directive and directive.kind is not DirectiveKind.COMMENT else None
