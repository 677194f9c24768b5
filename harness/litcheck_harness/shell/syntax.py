"""A RUN line as data. The parsing is lit's."""

import glob
import os
import re
from dataclasses import dataclass

from lit import ShCommands, ShUtil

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

    def expand(self, cwd: str) -> list[str]:
        pattern = _SHIELDED.sub(lambda shielded: glob.escape(_reveal(shielded)), self)
        return sorted(glob.glob(os.path.join(glob.escape(cwd), pattern))) or [unshield(str(self))]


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
        node = ShUtil.ShParser(text).parse()
    # At an unclosed quote, lit calls a warning function that it no longer has: hence AttributeError.
    except (ValueError, IndexError, AssertionError, AttributeError):
        return None
    pipelines = []
    while isinstance(node, ShCommands.Seq):
        pipelines.append(_pipeline(node.op, node.rhs))
        node = node.lhs
    pipelines.append(_pipeline(";", node))
    if any(not isinstance(r.target, str) for p in pipelines for command in p.commands for r in command.redirects):
        return None
    return tuple(reversed(pipelines))


def _pipeline(joined_by: str, node: ShCommands.Pipeline) -> Pipeline:
    commands = (
        Command(
            tuple(map(_word, command.args)),
            tuple(Redirect(operator, _word(target)) for operator, target in command.redirects),
        )
        for command in node.commands
    )
    return Pipeline(joined_by, tuple(commands))


def _word(token: str | ShCommands.GlobItem) -> str:
    if isinstance(token, ShCommands.GlobItem):
        return Glob(token.pattern)
    return unshield(token) if isinstance(token, str) else token


def expand(word: str, cwd: str) -> list[str]:
    return word.expand(cwd) if isinstance(word, Glob) else [word]
