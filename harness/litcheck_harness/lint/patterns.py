"""Patterns that do not mean what they seem to. In a -NOT, such a pattern never matches and so always passes."""

import re
from collections.abc import Iterable, Iterator, Set

from litcheck_harness.filecheck import Directive, DirectiveKind
from litcheck_harness.filecheck.blocks import split_blocks
from litcheck_harness.lint.finding import Finding, Rule
from litcheck_harness.lint.source import Source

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
_LEADING_WORD = re.compile(r"([\w-]+):")
_REGEX_IDIOM = re.compile(r"(?<!\.)\.\*|\{\.\+\}|\[\^?(?:[a-zA-Z0-9]-[a-zA-Z0-9])+_?\][*+]")


def pattern_slips(source: Source, python_prefixes: Set[str]) -> Iterator[Finding]:
    for line, directive in source.directives_with("\\"):
        if directive.prefix not in python_prefixes and (message := escape_slip(_pieces(directive)[1::2])):
            yield Finding(line, Rule.REGEX_ESCAPE, message)
    for line, directive in source.directives_with("-NOT:"):
        idioms = (found[0] for text in _pieces(directive)[::2] for found in _REGEX_IDIOM.finditer(text))
        if directive.kind is DirectiveKind.NOT and (idiom := next(idioms, None)):
            message = f"'{idiom}' is plain text outside {{{{ }}}}, so this -NOT does not match what it means to forbid"
            yield Finding(line, Rule.REGEX_OUTSIDE_BRACES, message)
        if directive.kind is DirectiveKind.NOT and (inner := _LEADING_WORD.match(_text(directive))):
            yield from _doubled(line, inner[1], source)
    for line, directive in source.directives_with(":]"):
        if bare := next(filter(None, map(_BARE_CLASS.match, _regexes(directive))), None):
            message = f"'{bare[1]}' matches one of the characters between its brackets; use [{bare[1]}]"
            yield Finding(line, Rule.REGEX_ESCAPE, message)


def escape_slip(regexes: Iterable[str]) -> str | None:
    """The complaint about the first escape that FileCheck takes for a plain letter."""
    letter = next((letter for regex in regexes for letter in _ESCAPE.findall(regex) if letter in _INSTEAD), None)
    return letter and f"FileCheck's regexes have no '\\{letter}': it matches a '{letter}'; use {_INSTEAD[letter]}"


def _doubled(line: int, word: str, source: Source) -> Iterator[Finding]:
    if source.is_directive(word):
        message = f"'{word}:' is part of the pattern here, so this -NOT does not match what it means to forbid"
        yield Finding(line, Rule.MISSPELT_DIRECTIVE, message)


def _text(directive: Directive) -> str:
    return "".join(_pieces(directive)[:1])


def _regexes(directive: Directive) -> list[str]:
    """Of `{{REGEX}}` and `[[NAME:REGEX]]`."""
    blocks = _pieces(directive)[1::2]
    return [block[2:-2] if block.startswith("{{") else block[2:-2].partition(":")[2] for block in blocks]


def _pieces(directive: Directive) -> list[str]:
    """Plain text and blocks in turns. Under {LITERAL} the text is meant as it stands, so there is nothing to say."""
    return [] if directive.literal else [piece.decode() for piece in split_blocks(directive.text)]
