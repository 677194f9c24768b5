"""Explains a FileCheck that failed, by matching its input again."""

import os
from collections.abc import Sequence

from litcheck_harness.filecheck import CheckFile, Refusal, Result, match, parse_arguments, parse_checks
from litcheck_harness.filecheck.source import as_text
from litcheck_harness.reading.language import Language
from litcheck_harness.reading.note import find_note
from litcheck_harness.reports.explain.generated import explain_functions
from litcheck_harness.reports.explain.handwritten import explain_failure
from litcheck_harness.reports.findings import Explanation, Finding
from litcheck_harness.shell.records import CheckCall
from litcheck_harness.system.deadline import Deadline, TimeIsUp

SECONDS_FOR_DIFFS = 20


def explain_call(test_path: str, call: CheckCall, languages: Sequence[Language]) -> Explanation | None:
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
    checks = parse_checks(text, arguments.options, path)
    if isinstance(checks, Refusal):
        return Explanation(refusal_findings(path, checks), can_be_accepted)
    result = match(checks, call.input)
    if result.passed:
        return None
    # Some RUN lines of a test may print another language than its NOTE line stands for.
    diffs = _diffs(checks, result, [*filter(None, [writer]), *languages]) if note else ()
    return Explanation(diffs or check_findings(path, result), can_be_accepted)


def refusal_findings(path: str, refusal: Refusal) -> tuple[Finding, ...]:
    return tuple(
        Finding(
            path, each.line if each.source and each.source.name == path else None, each.message.removeprefix("error: ")
        )
        for each in refusal.complaints
    )


def check_findings(path: str, result: Result) -> tuple[Finding, ...]:
    return tuple(explain_failure(path, result, event) for event in result.failures)


def _diffs(checks: CheckFile, result: Result, languages: Sequence[Language]) -> tuple[Finding, ...]:
    findings: list[Finding] = []
    try:
        with Deadline(SECONDS_FOR_DIFFS):
            findings.extend(explain_functions(checks, result.input, languages))
    except TimeIsUp:
        path, reached = checks.source.name, max((finding.line or 0 for finding in findings), default=0)
        findings.append(Finding(path, None, f"the diffs took over {SECONDS_FOR_DIFFS} s; the rest is FileCheck's view"))
        findings += (finding for finding in check_findings(path, result) if (finding.line or 0) > reached)
    return tuple(findings)
