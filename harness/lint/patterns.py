"""Patterns that do not mean what they seem to. In a -NOT, such a pattern never matches and so always passes."""

import re
from collections.abc import Iterator, Set

from harness.filecheck import Directive, Kind
from harness.filecheck.blocks import split_blocks
from harness.lint.finding import Finding, Rule
from harness.lint.source import Source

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
}
_ESCAPE = re.compile(r"\\(.)")
_REGEX_IDIOM = re.compile(r"(?<!\.)\.\*|\{\.\+\}|\[\^?(?:[a-zA-Z0-9]-[a-zA-Z0-9])+_?\][*+]")


def pattern_slips(source: Source, python_prefixes: Set[str]) -> Iterator[Finding]:
    for line, directive in source.directives_with("\\"):
        escaped = (letter for block in _pieces(directive)[1::2] for letter in _ESCAPE.findall(block))
        letter = next((letter for letter in escaped if letter in _INSTEAD), None)
        if letter and directive.prefix not in python_prefixes:
            message = f"FileCheck's regexes have no '\\{letter}': it matches a '{letter}'; use {_INSTEAD[letter]}"
            yield Finding(line, Rule.REGEX_ESCAPE, message)
    for line, directive in source.directives_with("-NOT:"):
        idioms = (found[0] for text in _pieces(directive)[::2] for found in _REGEX_IDIOM.finditer(text))
        if directive.kind is Kind.NOT and (idiom := next(idioms, None)):
            message = f"'{idiom}' is plain text outside {{{{ }}}}, so this -NOT does not match what it means to forbid"
            yield Finding(line, Rule.REGEX_OUTSIDE_BRACES, message)


def _pieces(directive: Directive) -> list[str]:
    """Plain text and blocks in turns. Under {LITERAL} the text is meant as it stands, so there is nothing to say."""
    return [] if directive.literal else [piece.decode() for piece in split_blocks(directive.text)]
