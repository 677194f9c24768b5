"""RUN lines in which a tool's output never reaches FileCheck, because of a typo in an operator."""

from collections.abc import Iterator

from litcheck_harness.filecheck.arguments import stated_arguments
from litcheck_harness.lint.rule import Rule
from litcheck_harness.reports.diagnostic import Diagnostic
from litcheck_harness.shell.checkers import is_checker
from litcheck_harness.shell.syntax import Command, Pipeline
from litcheck_harness.suite.script import Script
from litcheck_harness.system.current import host

_STANDARD_INPUT = ("-", "/dev/stdin", "/dev/fd/0", "/proc/self/fd/0")
_WRAPPERS = ("not", "env", "!")


def skipped_checkers(script: Script) -> Iterator[Diagnostic]:
    """`tool || FileCheck %s` and `tool > FileCheck %s`."""
    for line in script.lines:
        if any(map(_is_fallback_without_input, line.pipelines)):
            message = "FileCheck runs only if the command before it fails: '||' should be '|'"
            yield Rule.SKIPPED_FILECHECK.at(line.line, message)
        for command in line.commands:
            if any(is_checker(redirect.target) for redirect in command.redirects):
                message = "the output goes to a file named FileCheck: '>' should be '|'"
                yield Rule.SKIPPED_FILECHECK.at(line.line, message)


def _is_fallback_without_input(pipeline: Pipeline) -> bool:
    first = pipeline.commands[0]
    if pipeline.joined_by != "||" or not is_checker(first.words[0]):
        return False
    return not first.redirects and stated_arguments(first.words).input_file == "-"


def ignored_pipes(script: Script) -> Iterator[Diagnostic]:
    """`tool -o %t | FileCheck %s --input-file=%t`: the two start together, so FileCheck may see an old file or none."""
    for line in script.lines:
        for pipeline in line.pipelines:
            for position, command in enumerate(pipeline.commands[1:], 1):
                path = _file_read_instead_of_the_pipe(command)
                if path is None:
                    continue
                if any(_names(earlier, path) for earlier in pipeline.commands[:position]):
                    message = "FileCheck opens its --input-file before the tool has written it: '|' should be '&&'"
                else:
                    message = "FileCheck reads its --input-file, and not the pipe: drop the flag, or make '|' '&&'"
                yield Rule.IGNORED_PIPE.at(line.line, message)


def _file_read_instead_of_the_pipe(command: Command) -> str | None:
    for position, word in enumerate(command.words):
        if is_checker(word):
            arguments = stated_arguments(command.words[position:])
            if arguments.input_file in _STANDARD_INPUT or arguments.check_file in _STANDARD_INPUT:
                return None
            return arguments.input_file
        if host.program_name(word) not in _WRAPPERS and "=" not in word:
            break
    return None


def _names(command: Command, path: str) -> bool:
    words = [*command.words, *(redirect.target for redirect in command.redirects)]
    return any(word.endswith(path) for word in words)
