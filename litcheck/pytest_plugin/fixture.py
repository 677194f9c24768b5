"""What the `filecheck` fixture gives a test."""

from pathlib import Path

from litcheck_harness.filecheck import Refusal, match, parse_arguments, parse_checks
from litcheck_harness.filecheck.source import as_bytes
from litcheck_harness.reports.explain.checks import check_findings, refusal_findings
from litcheck_harness.reports.findings import Finding
from litcheck_harness.reports.layout import finding_lines, plain

_INLINE = "<checks>"


def check_text(text: str | bytes, checks: str | bytes | Path, *flags: str) -> None:
    __tracebackhide__ = True
    name = str(checks) if isinstance(checks, Path) else _INLINE
    findings = _findings(_bytes(text), checks.read_bytes() if isinstance(checks, Path) else _bytes(checks), name, flags)
    if findings:
        raise AssertionError(f"FileCheck failed\n{plain(finding_lines(findings))}")


def _findings(text: bytes, check_text: bytes, name: str, flags: tuple[str, ...]) -> tuple[Finding, ...]:
    arguments = parse_arguments(["FileCheck", *flags], {})
    if isinstance(arguments, Refusal):
        return refusal_findings(name, arguments)
    if arguments.check_file or arguments.input_file != "-" or arguments.request:
        return (Finding(name, None, "the flags can only say how to match: they cannot name a file or ask for help"),)
    checks = parse_checks(check_text, arguments.options, name)
    if isinstance(checks, Refusal):
        return refusal_findings(name, checks)
    if checks.complaints:
        return refusal_findings(name, Refusal(tuple(checks.complaints)))
    if not text and not arguments.options.allow_empty:
        return (Finding(name, None, "the text is empty, and --allow-empty is not given"),)
    return tuple(check_findings(name, match(checks, text)))


def _bytes(text: str | bytes) -> bytes:
    return as_bytes(text) if isinstance(text, str) else text
