"""A test's script with the passes taken out of its commands."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from litcheck_harness.shell.syntax import Command
from litcheck_harness.suite.script import RunLine, Script
from litcheck_harness.system.current import host

_PIPELINE_FLAGS = ("passes", "p", "pass-pipeline")
_LEVEL = re.compile(r"--?O[123sz]")
_ONLY_LOOKS = re.compile(r"verify(?:<[\w-]*>)?|none|no-op-\w+|")


def without_passes(script: Script) -> Script | None:
    """None if there is no pass to take out, or if one of them prints what is checked."""
    lines = tuple(map(_line, script.lines))
    words = (word for line in script.lines for command in line.commands for word in command.words)
    prints = any("print<" in word or word == "-disable-output" for word in words)
    return None if prints or lines == script.lines else replace(script, lines=lines)


def _line(line: RunLine) -> RunLine:
    pipelines = (replace(pipeline, commands=tuple(map(_command, pipeline.commands))) for pipeline in line.pipelines)
    return replace(line, pipelines=tuple(pipelines))


def _command(command: Command) -> Command:
    program = re.sub(r"-\d+$", "", host.program_name(command.words[0]))
    if program == "opt" or program.endswith("-opt"):
        words = [word for word in _without(command.words, _PIPELINE_FLAGS) if not _LEVEL.fullmatch(word)]
        return replace(command, words=tuple(words))
    if program == "llc":
        words = list(_without(command.words, ("run-pass", "passes")))
        if len(words) < len(command.words):
            return replace(command, words=(*words, "-run-pass=none"))
    return command


def _without(words: Sequence[str], flags: Sequence[str]) -> Iterator[str]:
    remaining = iter(words)
    for word in remaining:
        name, equals, value = word.partition("=")
        if not (name.startswith("-") and name.lstrip("-") in flags):
            yield word
            continue
        own = [word] if equals else [word, value := next(remaining, "")]
        if _ONLY_LOOKS.fullmatch(value):
            yield from own
