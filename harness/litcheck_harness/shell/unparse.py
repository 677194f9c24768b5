"""Commands as text again, which both a shell and lit read as they were."""

import shlex
from collections.abc import Iterable

from litcheck_harness.shell.syntax import Command, Glob, Pipeline, Redirect, unshield


def command_text(command: Command) -> str:
    return " ".join([*map(_word_text, command.words), *map(_redirect_text, command.redirects)])


def pipeline_text(commands: Iterable[Command]) -> str:
    return " | ".join(map(command_text, commands))


def line_text(pipelines: Iterable[Pipeline]) -> str:
    text = ""
    for pipeline in pipelines:
        if text:
            text += f" {pipeline.joined_by} "
        text += pipeline_text(pipeline.commands)
    return text


def _word_text(word: str) -> str:
    return unshield(word) if isinstance(word, Glob) else shlex.quote(word)


def _redirect_text(redirect: Redirect) -> str:
    operator, *descriptor = redirect.operator
    space = "" if operator in (">&", "<&") else " "
    return f"{''.join(map(str, descriptor))}{operator}{space}{_word_text(redirect.target)}"
