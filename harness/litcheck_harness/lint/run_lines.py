"""What a test's RUN lines ask of FileCheck."""

import os
import re
from collections.abc import Iterator

from litcheck_harness.filecheck.arguments import stated_arguments
from litcheck_harness.lint.finding import Finding, Rule
from litcheck_harness.lint.patterns import escape_slip
from litcheck_harness.shell.checkers import check_prefixes, is_checker, prefixes_named_in
from litcheck_harness.suite.script import RunLine, Script

_CAPITALS = re.compile(r"[A-Z][A-Z0-9_]+")
_SCRIPT_LINE = re.compile(r"(?:RUN|DEFINE):(.*)")


def prefixes_in_use(script: Script, text: str) -> frozenset[str]:
    """Errs towards too many: a prefix is in use if it may be so on any machine."""
    prefixes = {prefix for line in script.lines for prefix in line.prefixes}
    for line in script.lines:
        if may_hide_a_checker(line):
            prefixes.update(["CHECK"], prefixes_named_in(line.text))
    if "%if " in text or "RUN:" in text.partition("END.\n")[2]:
        # The script holds only the branches that this machine takes, and none of the tests within a test.
        written = " ".join(part.rstrip("\\ ") for part in _SCRIPT_LINE.findall(text))
        prefixes.update(["CHECK"], (word for word in re.findall(r"[\w-]+", written) if word.isupper()))
        prefixes.update(prefixes_named_in(written))
    return frozenset(prefixes)


def comment_prefixes(script: Script) -> frozenset[str]:
    commands = (command for line in script.lines for command in line.commands)
    calls = (stated_arguments(command.words) for command in commands if any(map(is_checker, command.words)))
    return frozenset(["COM", "RUN", *(prefix for call in calls for prefix in call.options.comments if prefix)])


def may_hide_a_checker(line: RunLine) -> bool:
    """In `sh -c`, behind a wrapper, or inside another command."""
    calls = sum(is_checker(word) and " " not in word for command in line.commands for word in command.words)
    words = [word for command in line.commands for word in command.words]
    mentions = sum("filecheck" in (word if " " in word else os.path.basename(word)).lower() for word in words)
    if mentions > calls or (not line.prefixes and (calls or "-check-prefix" in line.text)):
        return True
    return _has_opaque_command(line)


def may_use_any_prefix(script: Script) -> bool:
    return any(map(_has_opaque_command, script.lines))


def _has_opaque_command(line: RunLine) -> bool:
    """A script, or what looks like a substitution of a configuration that was not read."""
    programs = (command.words[0] for command in line.commands)
    return any(name.startswith("%") or name.endswith((".py", ".sh")) or _CAPITALS.fullmatch(name) for name in programs)


def python_regex_prefixes(script: Script) -> frozenset[str]:
    """Those that go to the `filecheck` of PyPI, whose regexes are Python's."""
    commands = (command.words for line in script.lines for command in line.commands)
    calls = (words for words in commands if "filecheck" in map(os.path.basename, words))
    return frozenset(prefix for words in calls for prefix in check_prefixes(words))


def implicit_not_slips(script: Script) -> Iterator[Finding]:
    for line in script.lines:
        calls = (command.words for command in line.commands if "FileCheck" in map(os.path.basename, command.words))
        patterns = (pattern for words in calls for pattern in stated_arguments(words).options.implicit_check_not)
        if message := escape_slip(regex for pattern in patterns for regex in re.findall(r"\{\{.*?\}\}", pattern)):
            yield Finding(line.line, Rule.REGEX_ESCAPE, message)


def skipped_checkers(script: Script) -> Iterator[Finding]:
    for line in script.lines:
        for pipeline in line.pipelines:
            first = pipeline.commands[0]
            is_fallback = pipeline.joined_by == "||" and is_checker(first.words[0])
            if is_fallback and not first.redirects and stated_arguments(first.words).input_file == "-":
                message = "FileCheck runs only if the command before it fails: '||' should be '|'"
                yield Finding(line.line, Rule.SKIPPED_FILECHECK, message)
        if any(is_checker(redirect.target) for command in line.commands for redirect in command.redirects):
            message = "the output goes to a file named FileCheck: '>' should be '|'"
            yield Finding(line.line, Rule.SKIPPED_FILECHECK, message)
