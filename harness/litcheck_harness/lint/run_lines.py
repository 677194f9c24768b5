"""Which prefixes a test's RUN lines give to FileCheck."""

import os
import re

from litcheck_harness.filecheck.arguments import stated_arguments
from litcheck_harness.shell.checkers import check_prefixes, is_checker, prefixes_named_in
from litcheck_harness.suite.script import RunLine, Script
from litcheck_harness.system.current import host

_CAPITALS = re.compile(r"[A-Z][A-Z0-9_]+")
_SCRIPT_LINE = re.compile(r"(?:RUN|DEFINE):(.*)")


def prefixes_in_use(script: Script, text: str) -> frozenset[str]:
    """Errs towards too many: a prefix is in use if it may be so on any machine."""
    prefixes: set[str] = set()
    for line in script.lines:
        prefixes.update(line.prefixes)
        if may_hide_a_checker(line):
            prefixes.update(["CHECK"], prefixes_named_in(line.text))
    if "%if " in text or "RUN:" in text.partition("END.\n")[2]:
        # The script holds only the branches that this machine takes, and none of the tests within a test.
        written = " ".join(part.rstrip("\\ ") for part in _SCRIPT_LINE.findall(text))
        prefixes.update(["CHECK"], prefixes_named_in(written))
        prefixes.update(word for word in re.findall(r"[\w-]+", written) if word.isupper())
    return frozenset(prefixes)


def comment_prefixes(script: Script) -> frozenset[str]:
    prefixes = {"COM", "RUN"}
    for line in script.lines:
        for command in line.commands:
            if any(map(is_checker, command.words)):
                prefixes.update(stated_arguments(command.words).options.comments)
    return frozenset(prefixes - {""})


def may_hide_a_checker(line: RunLine) -> bool:
    """In `sh -c`, behind a wrapper, or inside another command."""
    calls = mentions = 0
    for command in line.commands:
        for word in command.words:
            if " " in word:
                mentions += "filecheck" in word.lower()
            else:
                mentions += "filecheck" in os.path.basename(word).lower()
                calls += is_checker(word)
    if mentions > calls:
        return True
    if not line.prefixes and (calls or "-check-prefix" in line.text):
        return True
    return _has_opaque_command(line)


def may_use_any_prefix(script: Script) -> bool:
    return any(map(_has_opaque_command, script.lines))


def _has_opaque_command(line: RunLine) -> bool:
    """A script, or what looks like a substitution of a configuration that was not read."""
    for command in line.commands:
        program = command.words[0]
        if program.startswith("%") or program.endswith((".py", ".sh")) or _CAPITALS.fullmatch(program):
            return True
    return False


def python_regex_prefixes(script: Script, in_use: frozenset[str]) -> frozenset[str]:
    """Those that may go to the `filecheck` of PyPI, whose regexes are Python's."""
    if may_use_any_prefix(script) and not any(line.prefixes for line in script.lines):
        return in_use  # An opaque command may hide either FileCheck.
    prefixes: set[str] = set()
    for line in script.lines:
        for command in line.commands:
            if "filecheck" in map(host.program_name, command.words):
                prefixes.update(check_prefixes(command.words))
    return frozenset(prefixes)
