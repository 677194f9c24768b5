"""RUN lines that do what they say under litcheck, and not under lit, whose shell has a fault there."""

from collections.abc import Iterator, Sequence
from itertools import dropwhile, pairwise

from litcheck_harness.lint.rule import Rule
from litcheck_harness.reports.diagnostic import Diagnostic
from litcheck_harness.shell.lit_dialect import is_bare_env
from litcheck_harness.shell.syntax import Command, Glob
from litcheck_harness.suite.script import Script
from litcheck_harness.suite.test import SuiteTest


def unportable_lines(test: SuiteTest, script: Script) -> Iterator[Diagnostic]:
    if test.runs_in_bash:
        return
    for line in script.lines:
        for pipeline in line.pipelines:
            if message := _fault(pipeline.commands):
                yield Rule.NOT_PORTABLE.at(line.line, message)


def _fault(commands: Sequence[Command]) -> str | None:
    if any(is_bare_env(command.words) and (command.redirects or len(commands) > 1) for command in commands):
        return "under lit, `env` without a command writes to no file or pipe, and ends its pipeline; use `printenv`"
    if any(_cuts_pipeline(*pair) for pair in pairwise(commands[1:])):
        return "lit may take a command's input away when nothing reads its output and more commands follow; use `&&`"
    words = list(dropwhile(lambda word: word in ("not", "!"), commands[0].words))
    if len(commands) == 1 and words[:1] == ["echo"] and any(isinstance(word, Glob) for word in words):
        return "lit's `echo` cannot take a glob, and leaves the test unresolved; use `ls`, or quote the word"
    return None


def _cuts_pipeline(writer: Command, reader: Command) -> bool:
    """lit empties every pipe once the last command has ended, whether or not the others have."""
    if any(redirect.operator == ("<",) for redirect in reader.redirects):
        return True
    operators = {redirect.operator for redirect in writer.redirects}
    writes_a_file = not operators.isdisjoint([(">",), (">>",), ("&>",), (">&",)])
    return writes_a_file and (">&", 2) not in operators
