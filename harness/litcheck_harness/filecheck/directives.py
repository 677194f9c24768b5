"""Finds the directives in a text, without reading their patterns."""

import re
from collections.abc import Iterator, Sequence
from enum import Enum
from typing import NamedTuple

from litcheck_harness.filecheck.options import DEFAULT_COMMENT_PREFIXES
from litcheck_harness.filecheck.regex.nodes import WORD
from litcheck_harness.filecheck.source import Source


class DirectiveKind(Enum):
    PLAIN = "PLAIN"
    """`-COUNT-n` too."""
    NEXT = "NEXT"
    SAME = "SAME"
    EMPTY = "EMPTY"
    NOT = "NOT"
    DAG = "DAG"
    LABEL = "LABEL"
    COMMENT = "COMMENT"
    EOF = "EOF"
    """Stands after the last directive, so that a trailing `-NOT` or `-DAG` has an end to its range."""
    MISSPELLED = "MISSPELLED"
    BAD_NOT = "BAD_NOT"
    BAD_COUNT = "BAD_COUNT"


class Directive(NamedTuple):
    kind: DirectiveKind
    prefix: str
    line: int
    """0 for `--implicit-check-not`."""
    start: int
    """The offset of the prefix in `source`."""
    offset: int
    """The offset of the pattern; in a malformed directive, that of the fault."""
    text: bytes
    """The pattern."""
    source: Source
    times: int = 1
    literal: bool = False

    @property
    def column(self) -> int:
        """Of the pattern, as FileCheck reports it."""
        return self.source.column(self.offset)

    @property
    def name(self) -> str:
        """As FileCheck's messages have it: `CHECK-NEXT`."""
        if self.kind is DirectiveKind.EOF:
            return "implicit EOF"
        suffix = (
            "-COUNT"
            if self.times > 1
            else ""
            if self.kind in (DirectiveKind.PLAIN, DirectiveKind.COMMENT)
            else f"-{self.kind.name}"
        )
        return f"{self.prefix}{suffix}{'{LITERAL}' if self.literal else ''}"


_WORD_BYTES = frozenset(WORD + b"-")
_KINDS = {b":": DirectiveKind.PLAIN} | {
    f"-{name}:".encode(): DirectiveKind[name] for name in ("NEXT", "SAME", "EMPTY", "NOT", "DAG", "LABEL")
}
_PATTERN = re.compile(rb"[ \t]*([^\n\r]*)")
_new = tuple.__new__  # Twice as fast as the constructor of a named tuple.
_MAX_COUNT = 2**31 - 1


def scan(
    source: Source,
    prefixes: Sequence[str],
    comments: Sequence[str] = DEFAULT_COMMENT_PREFIXES,
    keep_blanks: bool = False,
) -> Iterator[Directive]:
    """Every directive in order, comments and malformed ones too, and last a `DirectiveKind.EOF`.

    `keep_blanks` keeps the blanks around patterns, as `--strict-whitespace --match-full-lines` does.
    """
    text = source.text
    names = {prefix.encode(): prefix for prefix in (*prefixes, *comments) if prefix}
    words = b"|".join(map(re.escape, sorted(names, key=len, reverse=True)))
    find, rest_of_line = re.compile(b"(%s)([-\\w]*:?)" % words).search, _PATTERN.match
    usual: dict[bytes, tuple[str, DirectiveKind]] = {}
    at, line, counted, size = 0, 1, 0, len(text)
    done = 0
    while found := find(text, at):
        start, at = found.span()
        if start and text[start - 1] in _WORD_BYTES:
            continue
        if (meaning := usual.get(found[0])) is not None:
            (prefix, kind), times, literal = meaning, 1, False
        elif (prefix := names[found[1]]) in comments:
            if found[2] != b":":
                continue
            kind, times, literal = DirectiveKind.COMMENT, 1, False
        elif found[2] in _KINDS:
            (prefix, kind), times, literal = usual.setdefault(found[0], (prefix, _KINDS[found[2]])), 1, False
        elif rare := _rare_suffix(text, found.end(1)):
            kind, times, literal, at = rare
        else:
            continue
        line += text.count(b"\n", counted, start)
        counted = at
        if meaning is None and kind in (DirectiveKind.MISSPELLED, DirectiveKind.BAD_NOT, DirectiveKind.BAD_COUNT):
            fault = at if at < size or kind is DirectiveKind.MISSPELLED else found.end(1)
            yield Directive(kind, prefix, line, start, fault, b"", source)
            continue
        # LLVM takes a suffix that ends the file for the pattern.
        rest = rest_of_line(text, at if at < size else found.end(1))
        assert rest
        offset, at = rest.span(not keep_blanks)
        pattern = rest[0] if keep_blanks else rest[1].rstrip(b" \t")
        done = at
        yield _new(Directive, (kind, prefix, line, start, offset, pattern, source, times, literal))
    at -= at > done and text.endswith(b":", 0, at)  # LLVM stops before the colon of a word that it skips.
    yield Directive(DirectiveKind.EOF, "", line + text.count(b"\n", counted, at), at, at, b"", source)


def _rare_suffix(text: bytes, at: int) -> tuple[DirectiveKind, int, bool, int] | None:
    """Reads a suffix with a count, a modifier or a fault: its kind, count, whether it is literal, and its end."""
    if not text.startswith((b"-", b"_", b"{"), at):
        return None
    suffix = re.compile(
        rb"(?:[-_](?:(?P<bad_not>(?=(?:DAG|NEXT|SAME|EMPTY)-NOT:|NOT-(?:DAG|NEXT|SAME|EMPTY):))"
        rb"|COUNT-(?P<count>-?\d+|)|(?P<kind>NEXT|SAME|EMPTY|NOT|DAG|LABEL)))?"
        rb"(?P<colon>(?P<literal>\{\s*LITERAL\s*(?:,\s*LITERAL\s*)*\})?:)?"
    ).match(text, at)
    assert suffix
    kind, times, end = DirectiveKind[(suffix["kind"] or b"PLAIN").decode()], 1, suffix.end()
    if suffix["bad_not"] is not None:
        kind = DirectiveKind.BAD_NOT
    elif (digits := suffix["count"]) is not None:
        times = int(digits.lstrip(b"-0")[:21] or b"0") * (-1 if digits.startswith(b"-") else 1)
        after = suffix.end("count") if -(2**63) <= times < 2**63 else suffix.start("count")
        if not (0 < times <= _MAX_COUNT and text.startswith((b":", b"{"), after)):
            kind, end = DirectiveKind.BAD_COUNT, after
    if not suffix["colon"] and kind not in (DirectiveKind.BAD_NOT, DirectiveKind.BAD_COUNT):
        return None
    return DirectiveKind.MISSPELLED if text.startswith(b"_", at) else kind, times, bool(suffix["literal"]), end
