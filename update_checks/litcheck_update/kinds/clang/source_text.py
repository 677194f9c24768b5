"""What the text of C-family source shows without a compiler: what may be a function, and what it includes."""

import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

_TOKEN = re.compile(
    r"""//.*|/\*[\s\S]*?(?:\*/|\Z)|^[ \t]*\#(?:.*\\\n)*.*|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'"""
    r"|(?P<word>[\w$]+)(?P<called>(?=\s*\())?|(?P<mark>[(){};])",
    re.MULTILINE,
)
_INCLUDE = re.compile(r'^[ \t]*#[ \t]*(?:include|import)[ \t]*([<"])([^>"\n]+)', re.MULTILINE)
_SMALL_HEADER = re.compile(r"(?:std(?:int|def|arg|bool|align|atomic|ckdint|noreturn)|limits|float|iso646)\.h")
_MOST_CODE = 200_000
"""In characters. The dump of a syntax tree is about a hundred times as large as its code."""


class Head(NamedTuple):
    """A name that is followed by parentheses, in the text before a `{`."""

    line: int
    name: str
    words: frozenset[str]
    """Those before the name."""
    shares_line: bool
    """Whether an earlier declaration ends on its line."""


def heads(text: str) -> Iterator[Head]:
    line, position, depth, last_end = 1, 0, 0, 0
    words: list[str] = []
    names: list[Head] = []
    for token in _TOKEN.finditer(text):
        line += text.count("\n", position, token.start())
        position, word, mark = token.start(), token["word"], token["mark"]
        if word and not depth:
            if token["called"] is not None or word == "operator":
                names.append(Head(line, word, frozenset({"static", "inline"}.intersection(words)), line == last_end))
            words += [word] if word in ("static", "inline") else []
        elif mark in ("(", ")"):
            depth = depth + 1 if mark == "(" else max(depth - 1, 0)
        elif mark:
            yield from names if mark == "{" else ()
            # Two arms of an `#if` may each open a parenthesis that is closed once.
            words, names, depth, last_end = [], [], 0, line if mark != "{" else last_end


def is_small(text: str, folder: str) -> bool:
    """Whether the code, with all that it includes, is known to be."""
    pending, seen, size = [(text, folder)], set[str](), 0
    while pending and size <= _MOST_CODE:
        text, folder = pending.pop()
        size += len(re.sub(r"//.*", "", text))
        for opener, name in _INCLUDE.findall(text):
            path = os.path.realpath(os.path.join(folder, name))
            if path in seen or _SMALL_HEADER.fullmatch(name):
                continue
            if opener == "<" or not os.path.isfile(path) or not os.access(path, os.R_OK):
                return False
            seen.add(path)
            pending.append((Path(path).read_text(encoding="utf-8", errors="replace"), os.path.dirname(path)))
    return size <= _MOST_CODE
