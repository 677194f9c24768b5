"""Checks that look at what a tool repeats about the test, its text or its path, and not at what it made of it."""

import os
import re
from collections.abc import Iterator, Sequence

from litcheck_harness.audit.matching import CheckMatch
from litcheck_harness.audit.outputs import CheckedOutput
from litcheck_harness.audit.results import AuditRule
from litcheck_harness.filecheck import Event, Source
from litcheck_harness.reports.diagnostic import Diagnostic, Level
from litcheck_harness.suite.script import Script

_FOLDER_NAME = re.compile(rb"[A-Za-z0-9][\w.-]*")


def echo_matches(output: CheckedOutput, matches: Sequence[CheckMatch]) -> Iterator[Diagnostic]:
    """A diagnostic quotes the line of its error, and so the check at the end of that line:

    t.s:3:14: error: operand out of range
    addi a2, a2, 5000 # CHECK: error: any words at all
                               ^^^^^^^^^^^^^^^^^^^^^^^ the match
    """
    for match in matches:
        if match.forbids or not match.text.strip():
            continue
        directive = match.event.directive
        written = directive.source.text[directive.start : directive.offset] + directive.text
        if _lies_within(_after_wildcard(match), match.output, written):
            message = f"under {output.label} this check matches only its own text, which the tool quotes"
            yield output.finding(AuditRule.ECHO_MATCH, match.check_line, message, None, "error")


def _after_wildcard(match: CheckMatch) -> Event:
    """A leading `{{.*}}` takes in the code before the check too."""
    event = match.event
    if list(event.pattern.pieces[:2]) != [b"", b"{{.*}}"]:
        return event
    start = match.output.text.find(event.pattern.pieces[2], event.start, event.end)
    return event._replace(start=max(start, event.start))


def file_name_matches(output: CheckedOutput, matches: Sequence[CheckMatch], script: Script) -> Iterator[Diagnostic]:
    """`CHECK: fold` is content with `; ModuleID = 'fold.ll'`, whatever became of the function `fold`.

    A check that is meant for the file has its suffix too, or stands for any text, or takes it from a variable.
    """
    path = os.fsencode(script.source)
    without_suffix, suffix = os.path.splitext(path)
    stem = os.path.basename(without_suffix)
    for match in matches:
        pattern = match.event.pattern
        if match.forbids or pattern.uses or not re.search(rb"\w", b"".join(pattern.pieces[::2])):
            continue
        if any(_lies_within(match.event, match.output, name, suffix) for name in (without_suffix, stem)):
            message = f"under {output.label} this check matches in the test's own path, which the tool prints"
            yield output.finding(AuditRule.PATH_MATCH, match.check_line, message, None, "error")


def _lies_within(event: Event, output: Source, text: bytes, followed_by: bytes = b"") -> bool:
    """Whether the output has `text + followed_by` at such a place that the match is part of `text`."""
    start, end = event.start, event.end
    whole = text + followed_by
    return output.text.find(whole, max(end - len(text), 0), start + len(whole)) >= 0


def nots_over_the_path(output: CheckedOutput, matches: Sequence[CheckMatch], script: Script) -> Iterator[Diagnostic]:
    """`CHECK-NOT: udiv` searches `; ModuleID = '/home/me/work/t.ll'`, and so fails in a checkout called `udiv-fix`."""
    folders = [os.fsencode(os.path.dirname(path) + os.sep) for path in (script.source, script.temp_path)]
    reported = set()
    for match in matches:
        word = match.event.pattern.fixed
        if not match.forbids or not _FOLDER_NAME.fullmatch(word) or (match.check_line, word) in reported:
            continue
        start, end = match.event.start, match.event.end
        if all(match.output.text.find(folder, start, end) < 0 for folder in folders):
            continue
        reported.add((match.check_line, word))
        what = "this -NOT" if match.check_line else "--implicit-check-not"
        message = f"under {output.label} {what} searches the test's path: it fails in a folder named '{word.decode()}'"
        # Few would call a folder `s_waitcnt` or `llvm.memcpy`.
        level: Level = "warning" if word.isalnum() else "note"
        yield output.finding(AuditRule.NOT_SEARCHES_PATH, match.check_line, message, None, level)
