"""Explains a FileCheck that failed, by matching its input again."""

import os
from collections.abc import Iterator, Sequence
from itertools import islice

from litcheck_harness.filecheck import CheckFile, Options, Refusal, Result, match, parse_arguments, parse_checks
from litcheck_harness.filecheck.source import as_text
from litcheck_harness.reading.language import Language
from litcheck_harness.reading.note import find_note
from litcheck_harness.reports.commands import as_argument, command_line
from litcheck_harness.reports.diagnostic import Diagnostic, Row
from litcheck_harness.reports.explain.events import explain_failure
from litcheck_harness.reports.explain.generated import explain_functions
from litcheck_harness.reports.explain.subjects import Subjects, read_subjects
from litcheck_harness.reports.explanation import Explanation
from litcheck_harness.reports.layout import short_path
from litcheck_harness.shell.records import CheckCall
from litcheck_harness.system.deadline import Deadline, TimeIsUp

SECONDS_FOR_DIFFS = 20
_BYTES_AT_FIRST, _GROWTH = 1 << 15, 4


def explain_call(
    test_path: str, call: CheckCall, languages: Sequence[Language], most: int | None
) -> Explanation | None:
    """None where the program's own message is all that there is to say."""
    arguments = parse_arguments(call.argv, call.env)
    # The Python package called `filecheck` has rules of its own.
    if isinstance(arguments, Refusal) or os.path.basename(call.argv[0]) == "filecheck" or not call.input:
        return None
    path = os.path.normpath(os.path.join(call.cwd, arguments.check_file))
    if not os.path.isfile(path):
        return None
    with open(path, "rb") as file:
        text = file.read()
    note = find_note([as_text(line) for line in text.split(b"\n", 2)[:2]])
    writer = next((language for language in languages if note and language.wrote(note)), None)
    can_be_accepted = writer is not None and os.path.samefile(path, test_path)
    # Some RUN lines of a test may print another language than its NOTE line stands for.
    languages = [*filter(None, [writer]), *languages]
    if note and most and call.status == 1:
        diagnostics = _first_diffs(path, text, arguments.options, call.input, languages, most + 1)
        if diagnostics:
            return Explanation(diagnostics[:most], can_be_accepted, is_cut=True)
    checks = parse_checks(text, arguments.options, path)
    if isinstance(checks, Refusal):
        refusals = tuple(_with_advice(each, test_path) for each in refusal_diagnostics(path, checks))
        return Explanation(refusals, can_be_accepted)
    result = match(checks, call.input)
    if result.passed:
        return None
    subjects, wanted = read_subjects(checks, call.input, languages), most and most + 1
    diagnostics = _diffs(checks, result, subjects, wanted) if note else ()
    diagnostics = diagnostics or tuple(islice(check_diagnostics(path, result, subjects), wanted))
    return Explanation(diagnostics[:most], can_be_accepted, is_cut=len(diagnostics) == wanted)


def refusal_diagnostics(path: str, refusal: Refusal) -> tuple[Diagnostic, ...]:
    diagnostics = []
    for complaint in refusal.complaints:
        is_in_the_file = complaint.source and complaint.source.name == path
        message = complaint.message.removeprefix("error: ")
        diagnostics.append(Diagnostic(path, complaint.line if is_in_the_file else None, message))
    return tuple(diagnostics)


def _with_advice(diagnostic: Diagnostic, test_path: str) -> Diagnostic:
    """A new test has RUN lines and no checks yet."""
    if not diagnostic.message.startswith("no check strings") or not os.path.samefile(diagnostic.path, test_path):
        return diagnostic
    update = command_line("update", as_argument(short_path(test_path)))
    return diagnostic._replace(rows=(Row("note", f"write them by hand, or generate them: {update}"),))


def check_diagnostics(path: str, result: Result, subjects: Subjects | None = None) -> Iterator[Diagnostic]:
    for event in result.failures:
        function = subjects and subjects.function_for(event.directive.line, result.input.line(event.start))
        yield explain_failure(path, result, event, function)


def _first_diffs(
    path: str, text: bytes, options: Options, output: bytes, languages: Sequence[Language], count: int
) -> tuple[Diagnostic, ...]:
    """So many, if the start of a long test has them. Reading all its checks again would take longer than the test."""
    size = _BYTES_AT_FIRST
    while size * _GROWTH <= len(text):
        checks = parse_checks(text[: text.rfind(b"\n", 0, size) + 1], options, path)
        size *= _GROWTH
        if isinstance(checks, CheckFile) and len((result := match(checks, output)).failures) > count:
            # Every label before that failure was found in its order, so no function that is wanted lies beyond it.
            lines = result.input.text.count(b"\n", 0, result.failures[count].start) + 1
            start = b"\n".join(output.split(b"\n", lines)[:lines])
            diagnostics = _diffs(checks, match(checks, start), read_subjects(checks, start, languages), count)
            return diagnostics if len(diagnostics) == count else ()
    return ()


def _diffs(checks: CheckFile, result: Result, subjects: Subjects, count: int | None) -> tuple[Diagnostic, ...]:
    diagnostics: list[Diagnostic] = []
    try:
        with Deadline(SECONDS_FOR_DIFFS):
            diagnostics.extend(islice(explain_functions(checks, result.input, subjects), count))
    except TimeIsUp:
        path, reached = checks.source.name, max((diagnostic.line or 0 for diagnostic in diagnostics), default=0)
        diagnostics.append(
            Diagnostic(path, None, f"diffs took over {SECONDS_FOR_DIFFS} s; the rest is FileCheck's view")
        )
        rest = result._replace(events=[event for event in result.events if event.directive.line > reached])
        diagnostics += islice(check_diagnostics(path, rest, subjects), count)
    return tuple(diagnostics[:count])
