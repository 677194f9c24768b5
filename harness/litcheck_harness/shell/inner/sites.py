"""Finds the places where a shell's command line calls FileCheck.

This is no parser of bash. A call that it misses runs all the same, unseen.
"""

import os
import re
import shlex
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from litcheck_harness.shell.checkers import is_checker
from litcheck_harness.system.current import host

_TOKEN = re.compile(
    r"""(?P<redirection>\d*+(?:[<>]&[\d-]*+|&>>?|<<<|>>|>\||[<>](?!\()))
      | (?P<data>\w++\+?=\([^()]*+\)|\[\[\s.*?\s\]\]|\$?\(\(.*?\)\))
      | (?P<operator>\|\||&&|\|&|\$\(|[<>]\(|[|;&()`\n])
      | (?P<word>(?:\\.|'[^']*+'|"(?:\\.|[^"\\])*+"|\$(?!\()|[^\s|;&()<>`'"\\$])++)""",
    re.VERBOSE | re.DOTALL,
)
_LEADERS = ("!", "not", "--crash", "env", "{", "if", "then", "elif", "else", "do", "while", "until", "time")
_SHELLS = ("sh", "bash", "dash", "zsh", "ksh")


class Word(NamedTuple):
    start: int
    end: int
    value: str
    """Without its quotes. Nothing in it has been expanded."""


class CallSite(NamedTuple):
    """A simple command."""

    leaders: tuple[str, ...]
    """The `not`, `env`, assignments and keywords before the program."""
    words: tuple[Word, ...]
    before: tuple[tuple[str, ...], ...]
    """The commands before it in its pipeline."""

    @property
    def values(self) -> tuple[str, ...]:
        return tuple(word.value for word in self.words)

    @property
    def is_check(self) -> bool:
        return is_checker(self.words[0].value)

    @property
    def is_negated(self) -> bool:
        return sum(host.program_name(word) in ("not", "!") for word in self.leaders) % 2 == 1


def sites_in(text: str) -> Iterator[CallSite]:
    words: list[Word] = []
    before: list[tuple[str, ...]] = []
    is_target = False
    for token in _TOKEN.finditer(f"{text}\n"):
        if token["word"] and not is_target:
            words.append(Word(*token.span(), _unquoted(token["word"])))
        elif token["data"]:  # An array, a condition or a sum, in which no word is a command.
            words.append(Word(*token.span(), token["data"]))
        elif token["operator"]:
            start = next((place for place, word in enumerate(words) if not _leads(word.value)), len(words))
            if words[start:]:
                site = CallSite(tuple(word.value for word in words[:start]), tuple(words[start:]), tuple(before))
                before.append(site.values)
                yield site
            words, before = [], before if token["operator"] in ("|", "|&") else []
        is_target = bool(token["redirection"]) and not re.search(r"&[\d-]", token["redirection"])


def place_of_script(argv: Sequence[str]) -> int | None:
    """Which word is the command line, in `sh -c` and the like."""
    if host.program_name(argv[0]) not in _SHELLS:
        return None
    flags = (place for place, word in enumerate(argv[:-1]) if re.fullmatch("-[a-z]*c", word))
    return next((place + 1 for place in flags), None)


def _leads(word: str) -> bool:
    return host.program_name(word) in _LEADERS or re.match(r"\w+=", word) is not None


def _unquoted(word: str) -> str:
    if os.sep == "\\" and "'" not in word:
        word = re.sub(r'\\(?!")', r"\\\\", word)  # There it divides a path.
    try:
        return "".join(shlex.split(word))
    except ValueError:
        return word
