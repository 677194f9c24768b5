"""Commands as text again, which both a shell and lit read as they were."""

import shlex
from collections.abc import Callable, Iterable

from litcheck_harness.shell.syntax import Command, Glob, Pipeline, Redirect, unshield

Quote = Callable[[str], str]


def command_text(command: Command, quote: Quote = shlex.quote) -> str:
    words = [_word_text(word, quote) for word in command.words]
    words += [_redirect_text(redirect, quote) for redirect in command.redirects]
    return " ".join(words)


def pipeline_text(commands: Iterable[Command], quote: Quote = shlex.quote) -> str:
    return " | ".join(command_text(command, quote) for command in commands)


def line_text(pipelines: Iterable[Pipeline]) -> str:
    text = ""
    for pipeline in pipelines:
        if text:
            text += f" {pipeline.joined_by} "
        text += pipeline_text(pipeline.commands)
    return text


def _word_text(word: str, quote: Quote) -> str:
    return unshield(word) if isinstance(word, Glob) else quote(word)


def _redirect_text(redirect: Redirect, quote: Quote) -> str:
    operator, *descriptor = redirect.operator
    space = "" if operator in (">&", "<&") else " "
    return f"{''.join(map(str, descriptor))}{operator}{space}{_word_text(redirect.target, quote)}"
