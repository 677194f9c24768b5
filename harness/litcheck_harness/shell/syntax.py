"""A RUN line as data. The parsing is lit's."""

import glob
import os
import re
from dataclasses import dataclass
from typing import Any

from litcheck_harness.lit_adapter import shell_internals as lit

# lit pastes paths into a command unquoted. Their special characters pass the parser as private-use characters.
_SHIELD = 0xF0000
_SPECIAL = re.compile(r"""[\s'"&;|<>*?%]""")
_SHIELDED = re.compile("[\U000f0000-\U000f3000]")


def shield(path: str) -> str:
    """The path as text that the parser keeps in one piece, inside quotes or not."""
    return _SPECIAL.sub(lambda special: chr(_SHIELD + ord(special[0])), path)


def unshield(text: str) -> str:
    return text if text.isascii() else _SHIELDED.sub(_reveal, text)


def _reveal(shielded: re.Match[str]) -> str:
    return chr(ord(shielded[0]) - _SHIELD)


class Glob(str):
    """A word with an unquoted `*` or `?`."""

    __slots__ = ()


class _ShieldedGlob(lit.GlobItem):  # type: ignore[misc]
    def resolve(self, cwd: str) -> list[str]:
        pattern = _SHIELDED.sub(lambda shielded: glob.escape(_reveal(shielded)), self.pattern)
        return glob.glob(os.path.join(glob.escape(cwd), pattern)) or [unshield(self.pattern)]


@dataclass(frozen=True)
class Redirect:
    operator: tuple[str] | tuple[str, int]
    """As lit spells it: `(">",)`, or `(">", 2)` for `2>`."""
    target: str


@dataclass(frozen=True)
class Command:
    words: tuple[str, ...]
    redirects: tuple[Redirect, ...]


@dataclass(frozen=True)
class Pipeline:
    joined_by: str
    """The operator before it; `;` for the first. All have the same precedence."""
    commands: tuple[Command, ...]


def parse(text: str) -> tuple[Pipeline, ...] | None:
    """None if the text is no command line."""
    if not text:
        return ()
    try:
        node = lit.ShParser(text, win32Escapes=lit.kIsWindows).parse()
    # At an unclosed quote, lit calls a warning function that it no longer has: hence AttributeError.
    except (ValueError, IndexError, AssertionError, AttributeError):
        return None
    pipelines = []
    while isinstance(node, lit.Seq):
        pipelines.append(_pipeline(node.op, node.rhs))
        node = node.lhs
    pipelines.append(_pipeline(";", node))
    if any(not isinstance(r.target, str) for p in pipelines for command in p.commands for r in command.redirects):
        return None
    return tuple(reversed(pipelines))


def _pipeline(joined_by: str, node: lit.Pipeline) -> Pipeline:
    commands = (
        Command(
            tuple(map(_word, command.args)),
            tuple(Redirect(operator, _word(target)) for operator, target in command.redirects),
        )
        for command in node.commands
    )
    return Pipeline(joined_by, tuple(commands))


def _word(token: str | lit.GlobItem) -> str:
    if isinstance(token, lit.GlobItem):
        return Glob(token.pattern)
    return unshield(token) if isinstance(token, str) else token


def as_token(word: str) -> Any:
    """The word as lit's own functions take it, for which a glob is no text."""
    return _ShieldedGlob(str(word)) if isinstance(word, Glob) else word
