"""The RUN lines that bash and litcheck read alike. Whatever is not admitted here is left to bash itself."""

import os
import re
from collections.abc import Sequence

from litcheck_harness.shell.syntax import Command, Pipeline

# No character of these starts an expansion, a glob, a comment or a subshell. The last range is for shielded paths.
_PLAIN = r"[A-Za-z0-9_@%+=:,./^\U000f0000-\U000f3000-]"
_QUOTED = r"""'[^'\n\0]*+'|"(?:[^"\\$`\n\0]|\\[^`\n\0])*+\""""
# Braces expand only round a comma or two dots. lit's lexer takes a backslash at the start of a word for a letter.
_BRACED = r"\{\{[\w@%+=:/^-]*+\}\}"
_WORD = rf"(?:{_PLAIN}|{_QUOTED}|{_BRACED})(?:{_PLAIN}|{_QUOTED}|{_BRACED}|[#!]|\\[ -~])*+(?=[ \t|;]|&&|\Z)"
_REDIRECTION = rf"(?:2>&1(?=[ \t|;]|&&|\Z)|(?:2?>>?|&>|<)[ \t]*+{_WORD})"
_COMMAND = rf"[ \t]*+{_WORD}(?:[ \t]++(?:{_REDIRECTION}|{_WORD}))*+[ \t]*+"
_LINE = re.compile(rf"{_COMMAND}(?:(?:&&|\|\|?|;){_COMMAND})*+", re.ASCII)

_OWN_WORDS = frozenset(
    """. : [ alias bg bind break builtin caller cd command compgen complete compopt continue declare dirs disown echo
    enable eval exec exit export false fc fg getopts hash help history jobs kill let local logout mapfile popd printf
    pushd pwd read readarray readonly return set shift shopt source suspend test times trap true type typeset ulimit
    umask unalias unset wait case coproc do done elif else esac fi for function if in select then time until while
    """.split()  # noqa: SIM905
)
_ASSIGNMENT = re.compile(r"(?!PATH=)[A-Za-z_]\w*=", re.ASCII)


def is_in_subset(text: str, pipelines: Sequence[Pipeline]) -> bool:
    """For a line with its paths shielded, and lit's parse of it."""
    if not text:
        return True
    if not pipelines or not _LINE.fullmatch(text) or "%{readfile:" in text:
        return False
    return all(
        _is_admitted(command, place, len(pipeline.commands))
        for pipeline in pipelines
        for place, command in enumerate(pipeline.commands)
    )


def is_assignment(word: str) -> bool:
    """One that has no bearing on which program `env` starts."""
    return _ASSIGNMENT.match(word) is not None


def _is_admitted(command: Command, place: int, commands: int) -> bool:
    name, *arguments = command.words
    if any(_is_device(redirect.target) for redirect in command.redirects):
        return False
    if name == "cd":
        return commands == 1 and not command.redirects and len(arguments) == 1 and _is_simple_folder(arguments[0])
    if name == "echo":
        texts = arguments[arguments[:1] == ["-n"] :]
        return place == 0 and not (texts and re.fullmatch("-[neE]+", texts[0]))
    if name in ("true", "false", ":"):
        return place == 0
    return name not in _OWN_WORDS and "=" not in name and not name.startswith("%")


def _is_device(path: str) -> bool:
    """bash has a meaning of its own for several of these."""
    return path != os.devnull and re.match("/+(dev|proc)/(?!shm/)", os.path.normpath(path)) is not None


def _is_simple_folder(path: str) -> bool:
    return bool(path) and not path.startswith(("-", "//")) and ".." not in path.split("/")
