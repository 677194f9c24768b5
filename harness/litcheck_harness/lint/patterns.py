"""Patterns that do not mean what they seem to. In a -NOT, such a pattern never matches and so always passes."""

import re
from collections.abc import Iterable, Iterator, Set

from litcheck_harness.filecheck import Directive, DirectiveKind
from litcheck_harness.filecheck.arguments import stated_arguments
from litcheck_harness.filecheck.blocks import split_blocks
from litcheck_harness.lint.comments import LintedText
from litcheck_harness.lint.rule import Rule
from litcheck_harness.reports.diagnostic import Diagnostic
from litcheck_harness.suite.script import Script
from litcheck_harness.system.current import host

_INSTEAD = {
    "d": "[0-9]",
    "D": "[^0-9]",
    "w": "[[:alnum:]_]",
    "W": "[^[:alnum:]_]",
    "s": "[[:space:]]",
    "S": "[^[:space:]]",
    "t": "[[:blank:]]",
    "n": "[[:space:]]",
    "b": "[[:<:]] or [[:>:]]",
    "r": "[[:space:]]",
    "x": "the character itself",
}
_ESCAPE = re.compile(r"\\(.)")
_BARE_CLASS = re.compile(r"(?:\\.|\[\^?\]?(?:\[:\w+:\]|[^\]])*+\]|[^\\\[])*?(\[:[a-z]{5,6}:\])")
_EMPTY_CAPTURE = re.compile(r"\[\[(\$?[A-Za-z_]\w*):\]\]")
_LEADING_WORD = re.compile(r"([\w-]+):")
_REGEX_IDIOM = re.compile(r"(?<!\.)\.\*|\{\.\+\}|\[\^?(?:[a-zA-Z0-9]-[a-zA-Z0-9])+_?\][*+]")


def regex_escapes(source: LintedText, python_prefixes: Set[str]) -> Iterator[Diagnostic]:
    """`{{\\d+}}` and `{{[:digit:]}}`, which are no classes of characters in a POSIX regex."""
    for line, directive in source.directives_with("\\"):
        if directive.prefix not in python_prefixes and (message := _bad_escape(_blocks(directive))):
            yield Rule.REGEX_ESCAPE.at(line, message)
    for line, directive in source.directives_with(":]"):
        for regex in _regexes(directive):
            if bare := _BARE_CLASS.match(regex):
                message = f"'{bare[1]}' matches one of the characters between its brackets; use [{bare[1]}]"
                yield Rule.REGEX_ESCAPE.at(line, message)
                break


def implicit_not_escapes(script: Script) -> Iterator[Diagnostic]:
    for line in script.lines:
        regexes = []
        for command in line.commands:
            if "FileCheck" in map(host.program_name, command.words):
                for pattern in stated_arguments(command.words).options.implicit_check_not:
                    regexes += re.findall(r"\{\{.*?\}\}", pattern)
        if message := _bad_escape(regexes):
            yield Rule.REGEX_ESCAPE.at(line.line, message)


def _bad_escape(regexes: Iterable[str]) -> str | None:
    """The complaint about the first escape that FileCheck takes for a plain letter."""
    for regex in regexes:
        for letter in _ESCAPE.findall(regex):
            if letter in _INSTEAD:
                return f"FileCheck's regexes have no '\\{letter}': it matches a '{letter}'; use {_INSTEAD[letter]}"
    return None


def ineffective_nots(source: LintedText) -> Iterator[Diagnostic]:
    """`CHECK-NOT: call .* @f` and `CHECK-NOT: CHECK-NOT: add`."""
    effect = "so this -NOT does not match what it means to forbid"
    for line, directive in source.directives_with("-NOT:"):
        texts = _pieces(directive)[::2]
        if directive.kind is not DirectiveKind.NOT or not texts:
            continue
        if idiom := _REGEX_IDIOM.search("\n".join(texts)):
            yield Rule.REGEX_OUTSIDE_BRACES.at(line, f"'{idiom[0]}' is plain text outside {{{{ }}}}, {effect}")
        first_word = _LEADING_WORD.match(texts[0])
        if first_word and source.is_directive(first_word[1]):
            yield Rule.MISSPELT_DIRECTIVE.at(line, f"'{first_word[1]}:' is part of the pattern here, {effect}")


def empty_captures(source: LintedText) -> Iterator[Diagnostic]:
    """`[[X:]]`, which makes every later `[[X]]` match nothing."""
    for line, directive in source.directives_with(":]]"):
        for block in _blocks(directive):
            empty = _EMPTY_CAPTURE.fullmatch(block)
            if empty and not _is_optional_text(empty[1], directive.prefix, source):
                message = f"'{block}' has no regex, so '{empty[1]}' is always empty and its uses check nothing"
                yield Rule.EMPTY_CAPTURE.at(line, message)


def _is_optional_text(variable: str, prefix: str, source: LintedText) -> bool:
    """Shared checks may use a variable that is some text under one prefix, and empty on purpose under another."""
    for _, other in source.directives_with(f"[[{variable}:"):
        if other.prefix != prefix and f"[[{variable}:]]" not in _blocks(other):
            return True
    return re.search(rf"-D ?{re.escape(variable)}=", source.text) is not None


def _blocks(directive: Directive) -> list[str]:
    return _pieces(directive)[1::2]


def _regexes(directive: Directive) -> list[str]:
    """Of `{{REGEX}}` and `[[NAME:REGEX]]`."""
    regexes = []
    for block in _blocks(directive):
        inside = block[2:-2]
        regexes.append(inside if block.startswith("{{") else inside.partition(":")[2])
    return regexes


def _pieces(directive: Directive) -> list[str]:
    """Plain text and blocks in turns. Under {LITERAL} the text is meant as it stands, so there is nothing to say."""
    return [] if directive.literal else [piece.decode() for piece in split_blocks(directive.text)]
