"""Reads checks, and gives a verdict, as the FileCheck of a RUN line does: LLVM's, or the Python package."""

import io
import re
from collections.abc import Iterator, Sequence
from contextlib import redirect_stderr, redirect_stdout
from typing import Any, Protocol

from litcheck_harness.filecheck import (
    CheckFile,
    Directive,
    DirectiveKind,
    MatchType,
    Options,
    Refusal,
    Source,
    match,
    parse_checks,
)
from litcheck_harness.filecheck.blocks import Block, parse_block, split_blocks
from litcheck_harness.filecheck.names import Names
from litcheck_harness.filecheck.pattern import Pattern
from litcheck_harness.filecheck.pattern_reader import EMPTY_LINE
from litcheck_harness.filecheck.source import Malformed, as_bytes, as_text, canonical
from litcheck_harness.mending.checks import HandCheck, HandChecks, Values
from litcheck_harness.mending.results import Obstacle


class CheckerRules(Protocol):
    def read(self, lines: Sequence[bytes]) -> HandChecks | Obstacle: ...

    def failures(self, lines: Sequence[bytes], output: bytes) -> list[Obstacle]:
        """Empty if the output passes."""

    def escaped(self, text: bytes) -> bytes:
        """A pattern that matches this text."""


FORBIDDEN = "the output has what this check forbids"
_UNMATCHED = "this check does not match"


class LlvmRules:
    def __init__(self, options: Options) -> None:
        self._options = options
        self._last: tuple[Sequence[bytes], CheckFile | Refusal] | None = None

    def read(self, lines: Sequence[bytes]) -> HandChecks | Obstacle:
        parsed = self._parsed(lines)
        if isinstance(parsed, Refusal):
            return _refused(parsed)
        checks = HandChecks(self._options, [], [], Values(parsed.strings, parsed.numbers))
        checks.forbidding.extend(HandCheck(directive, pattern, b"") for directive, pattern in parsed.implicit)
        for last_directive, last_pattern, unordered in parsed.steps:
            for directive, pattern in (*unordered, (last_directive, last_pattern)):
                if directive.line and directive.kind is not DirectiveKind.EOF:
                    _add(checks, directive, pattern, lines)
        return checks

    def failures(self, lines: Sequence[bytes], output: bytes) -> list[Obstacle]:
        parsed = self._parsed(lines)
        if isinstance(parsed, Refusal):
            return [_refused(parsed)]
        if not output and not self._options.allow_empty:
            return [Obstacle(None, "the tool printed nothing")]
        failures = []
        for event in match(parsed, output).failures:
            line = event.directive.line or None
            if event.outcome is MatchType.EXCLUDED:
                failures.append(Obstacle(line, FORBIDDEN, (event.start, event.end)))
            else:
                failures.append(Obstacle(line, "; ".join(fault.message for fault in event.faults) or _UNMATCHED))
        return failures

    def escaped(self, text: bytes) -> bytes:
        return _escaped(text, rb"\{(?=\{)|\[(?=\[)")

    def _parsed(self, lines: Sequence[bytes]) -> CheckFile | Refusal:
        if not self._last or self._last[0] is not lines:
            self._last = lines, parse_checks(b"\n".join([*lines, b""]), self._options)
        return self._last[1]


class PythonRules:
    """The package `filecheck` has Python's regexes, takes `[[1, 2]]` for text, and may begin with a `-NEXT`.

    Its regexes are translated for the alignment, at worst into `.*`. The verdict is that of its own matcher.
    """

    _BLOCK_START = re.compile(rb"\{\{|\[\[(?=\$?[#a-zA-Z_])")

    def __init__(self, options: Options) -> None:
        self._options = options

    def read(self, lines: Sequence[bytes]) -> HandChecks | Obstacle:
        options, names = self._options, Names()
        defines = (define.partition("=") for define in options.defines)
        values = Values({as_bytes(name): as_bytes(value) for name, _, value in defines}, {})
        checks = HandChecks(options, [], [], values, next_may_stay=True)
        for directive in self._directives(lines):
            try:
                _add(checks, directive, self._pattern(directive, names), lines)
            except Malformed as fault:
                return Obstacle(directive.line, fault.faults[0][0])
        return checks

    def failures(self, lines: Sequence[bytes], output: bytes) -> list[Obstacle]:
        from filecheck.finput import FInput
        from filecheck.matcher import Matcher
        from filecheck.parser import Parser, pattern_for_opts

        options = self._its_options()
        parser = Parser(options, io.StringIO(as_text(b"\n".join([*lines, b""]))), *pattern_for_opts(options))
        with redirect_stderr(io.StringIO()) as said, redirect_stdout(said):
            try:
                status = Matcher(options, FInput("-", as_text(output).replace("\r\n", "\n")), parser).run()
            except (RuntimeError, ValueError, AssertionError) as error:
                return [Obstacle(None, f"filecheck gave up: {error}")]
        if status == 0:
            return []
        place = re.search(r"<checks>:(\d+)", said.getvalue())
        reason = FORBIDDEN if "excluded string" in said.getvalue() else _UNMATCHED
        return [Obstacle(int(place[1]) if place else None, reason)]

    def escaped(self, text: bytes) -> bytes:
        return _escaped(text, rb"\{(?=\{)|\[(?=\[[$#a-zA-Z_])")

    def _its_options(self) -> Any:
        from filecheck.options import Options as ItsOptions

        options = self._options
        return ItsOptions(
            "<checks>",
            check_prefixes=list(options.prefixes),
            comment_prefixes=list(options.comments),
            strict_whitespace=options.strict_whitespace,
            enable_var_scope=options.enable_var_scope,
            match_full_lines=options.match_full_lines,
            allow_empty=options.allow_empty,
            variables=dict(define.partition("=")[::2] for define in options.defines),
        )

    def _directives(self, lines: Sequence[bytes]) -> Iterator[Directive]:
        from filecheck.parser import pattern_for_opts

        check, comment = (re.compile(as_bytes(regex.pattern)) for regex in pattern_for_opts(self._its_options()))
        keeps_blanks = self._options.strict_whitespace and self._options.match_full_lines
        for number, written in enumerate(lines, 1):
            line = canonical(written, self._options.strict_whitespace)
            if (found := check.search(line)) and not comment.search(line):
                name, _, count = as_text(found[4] or b"PLAIN").partition("-")
                text = found[6] if keeps_blanks else found[6].strip()
                offset = found.start(6) + found[6].index(text)
                kind = DirectiveKind.PLAIN if count else DirectiveKind[name]
                place = number, found.start(2), offset
                yield Directive(
                    kind, as_text(found[2]), *place, text, Source("", line), int(count or 1), bool(found[5])
                )

    def _pattern(self, directive: Directive, names: Names) -> Pattern:
        if directive.kind is DirectiveKind.EMPTY:
            return EMPTY_LINE
        rest, pieces, blocks = directive.text, [], []
        while not directive.literal and (found := self._BLOCK_START.search(rest)):
            block = split_blocks(rest[found.start() :])[1]
            pieces += [rest[: found.start()], block]
            blocks.append(_python_block(block, names, directive.line))
            rest = rest[found.start() + len(block) :]
        edges = None
        if self._options.match_full_lines and directive.kind is not DirectiveKind.NOT:
            edges = b"" if self._options.strict_whitespace else b" *"
        return Pattern([*pieces, rest], blocks, edges)


_CLASSES = {b"d": b"0-9", b"w": b"A-Za-z0-9_", b"s": b" \t"}
_PYTHON_SYNTAX = re.compile(rb"\[\^?\]?(?:\[:\w+:\]|\\.|[^]])*\]|\\.|\(\?:|(?<=[*+?}])\?")


def _python_block(text: bytes, names: Names, line: int) -> Block:
    """Raises Malformed."""
    start = re.match(rb"\{\{|\[\[\$?\w+:", text)
    if not start or len(text) < start.end() + 2:
        return parse_block(text, names, line, False)
    try:
        return parse_block(
            start[0] + _PYTHON_SYNTAX.sub(_posix, text[start.end() : -2]) + text[-2:], names, line, False
        )
    except Malformed:
        return parse_block(start[0] + b".*" + text[-2:], names, line, False)


def _posix(found: re.Match[bytes]) -> bytes:
    syntax = found[0]
    if syntax.startswith(b"["):
        return re.sub(rb"\\(.)", lambda escape: _CLASSES.get(escape[1], escape[1]), syntax)
    if syntax.startswith(b"\\") and (members := _CLASSES.get(syntax[1:].lower())):
        return b"[^%s]" % members if syntax[1:].isupper() else b"[%s]" % members
    return {b"(?:": b"(", b"?": b"", b"\\b": b""}.get(syntax, syntax)


def _escaped(text: bytes, openers: bytes) -> bytes:
    """`openers` finds each bracket that would be read as the start of a block."""
    return re.sub(openers, lambda bracket: b"{{\\%s}}" % bracket[0], text)


def _add(checks: HandChecks, directive: Directive, pattern: Pattern, lines: Sequence[bytes]) -> None:
    check = HandCheck(directive, pattern, lines[directive.line - 1], checks.options.strict_whitespace)
    (checks.forbidding if directive.kind is DirectiveKind.NOT else checks.matching).append(check)


def _refused(refusal: Refusal) -> Obstacle:
    if not refusal.complaints:
        return Obstacle(None, "FileCheck cannot read the checks")
    complaint = refusal.complaints[0]
    return Obstacle(complaint.line, complaint.message.removeprefix("error: "))
