"""What a test's RUN lines ask of FileCheck."""

import os
import re
from collections.abc import Iterator

from harness.lint.finding import Finding, Rule
from harness.shell.checkers import is_checker, option_values
from harness.suite.script import RunLine, Script

_PREFIX_OPTION = re.compile(r"""-check-prefix(?:es)?[= ]+["']?([\w,-]+)""")
_SCRIPT_LINE = re.compile(r"(?:RUN|DEFINE):(.*)")


def prefixes_named_in(text: str) -> list[str]:
    """For text that the shell's parser does not get to see as a command."""
    return [prefix for listed in _PREFIX_OPTION.findall(text) for prefix in listed.split(",") if prefix]


def prefixes_in_use(script: Script, text: str) -> frozenset[str]:
    """Errs towards too many: a prefix is in use if it may be so on any machine."""
    prefixes = {prefix for line in script.lines for prefix in line.prefixes}
    for line in script.lines:
        if _may_hide_a_checker(line):
            prefixes.update(["CHECK"], prefixes_named_in(line.text))
    if "%if " in text:
        # The script holds only the branches that this machine takes.
        written = " ".join(part.rstrip("\\ ") for part in _SCRIPT_LINE.findall(text))
        prefixes.update(["CHECK"], (word for word in re.findall(r"[\w-]+", written) if word.isupper()))
        prefixes.update(prefixes_named_in(written))
    return frozenset(prefixes)


def comment_prefixes(script: Script) -> frozenset[str]:
    commands = (command for line in script.lines for command in line.commands)
    listed = (value for command in commands for value in option_values(command.words, "comment-prefixes"))
    return frozenset(["COM", "RUN", *(prefix for value in listed for prefix in value.split(",") if prefix)])


def _may_hide_a_checker(line: RunLine) -> bool:
    """In a script, in `sh -c`, or behind a substitution of a configuration that was not read."""
    calls = sum(is_checker(word) and " " not in word for command in line.commands for word in command.words)
    words = [word for command in line.commands for word in command.words]
    mentions = sum("filecheck" in (word if " " in word else os.path.basename(word)).lower() for word in words)
    if mentions > calls or (not line.prefixes and (calls or "-check-prefix" in line.text)):
        return True
    return any(c.words[0].startswith("%") or os.path.splitext(c.words[0])[1] in (".py", ".sh") for c in line.commands)


def skipped_checkers(script: Script) -> Iterator[Finding]:
    for line in script.lines:
        for pipeline in line.pipelines:
            first = pipeline.commands[0]
            has_input = first.redirects or any(option_values(first.words, "input-file"))
            if pipeline.joined_by == "||" and is_checker(first.words[0]) and not has_input:
                message = "FileCheck runs only if the command before it fails: '||' should be '|'"
                yield Finding(line.line, Rule.SKIPPED_FILECHECK, message)
        if any(is_checker(redirect.target) for command in line.commands for redirect in command.redirects):
            message = "the output goes to a file named FileCheck: '>' should be '|'"
            yield Finding(line.line, Rule.SKIPPED_FILECHECK, message)
