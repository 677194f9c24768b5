"""Which file each FileCheck command reads its checks from, and with which prefixes."""

import os
from collections.abc import Iterator
from typing import NamedTuple

from litcheck_harness.builtin_programs.split_file import part_lines
from litcheck_harness.filecheck.arguments import stated_arguments
from litcheck_harness.lint.comments import LintedText, split_suffix
from litcheck_harness.lint.rule import Rule
from litcheck_harness.lint.run_lines import may_hide_a_checker
from litcheck_harness.reports.diagnostic import Diagnostic
from litcheck_harness.shell.checkers import is_checker
from litcheck_harness.suite.script import Script


class _Call(NamedTuple):
    line: int
    prefixes: tuple[str, ...]
    check_file: str


def prefixes_that_are_directives(script: Script, source: LintedText) -> Iterator[Diagnostic]:
    for call in _calls(script):
        for prefix in call.prefixes:
            base, suffix = split_suffix(prefix)
            if suffix and (base in source.prefixes or base == "CHECK") and f"{prefix}:" in source.text:
                effect = "demands its text instead of forbidding it" if suffix == "-NOT" else f"is no {suffix} check"
                message = f"the prefix '{prefix}' is also a directive of '{base}': a line with '{prefix}:' {effect}"
                yield Rule.PREFIX_IS_DIRECTIVE.at(call.line, message)


def unread_checks(script: Script, source: LintedText, from_others: frozenset[str]) -> Iterator[Diagnostic]:
    """Checks whose prefix is given only to commands that take their checks from another file, or another part."""
    calls = list(_calls(script))
    if all(call.check_file == script.source for call in calls) or "%if " in source.text:
        return
    if any(map(may_hide_a_checker, script.lines)):
        return
    parts = {}
    if any("split-file" in line.text for line in script.lines):
        parts = part_lines(source.text.encode())
    lines_read: dict[str, list[range | None]] = {}
    for call in calls:
        for prefix in call.prefixes:
            lines_read.setdefault(prefix, []).append(_lines_read(call.check_file, script, parts))
    unread: dict[str, list[int]] = {}
    for line, directive in source.directives_with(":"):
        prefix = directive.prefix
        if prefix not in lines_read or prefix in from_others or not source.starts_comment(line, prefix):
            continue
        if not any(lines is None or line in lines for lines in lines_read[prefix]):
            unread.setdefault(prefix, []).append(line)
    for prefix, (first, *others) in unread.items():
        call = next(call for call in calls if prefix in call.prefixes)
        what = f"this and {len(others)} more '{prefix}' checks" if others else f"this '{prefix}' check"
        message = f"no FileCheck reads {what}: the one at line {call.line} reads '{os.path.basename(call.check_file)}'"
        yield Rule.UNREAD_CHECKS.at(first, message)


def _calls(script: Script) -> Iterator[_Call]:
    for line in script.lines:
        for command in line.commands:
            for position, word in enumerate(command.words):
                if is_checker(word):
                    arguments = stated_arguments(command.words[position:])
                    yield _Call(line.line, arguments.options.prefixes or ("CHECK",), arguments.check_file)
                    break


def _lines_read(check_file: str, script: Script, parts: dict[str, range]) -> range | None:
    """Of the test. None if that may be any, as when a RUN line makes the check file out of the test."""
    if not os.path.isabs(check_file) or check_file.startswith(os.path.dirname(script.temp_path) + os.sep):
        names = [name for name in parts if check_file == name or check_file.endswith(f"/{name}")]
        return parts[max(names, key=len)] if names else None
    if os.path.isfile(check_file) and not os.path.samefile(check_file, script.source):
        return range(0)
    return None
