"""What the `filecheck` fixture gives a test."""

from pathlib import Path

from litcheck_harness.filecheck import Refusal, match, parse_arguments, parse_checks
from litcheck_harness.filecheck.source import as_bytes
from litcheck_harness.reports.diagnostic import Diagnostic
from litcheck_harness.reports.emitters import text_lines
from litcheck_harness.reports.explain.checks import check_diagnostics, refusal_diagnostics
from litcheck_harness.reports.layout import plain

_INLINE = "<checks>"


def check_text(text: str | bytes, checks: str | bytes | Path, *flags: str) -> None:
    __tracebackhide__ = True
    name = str(checks) if isinstance(checks, Path) else _INLINE
    diagnostics = _diagnostics(
        _bytes(text), checks.read_bytes() if isinstance(checks, Path) else _bytes(checks), name, flags
    )
    if diagnostics:
        raise AssertionError(f"FileCheck failed\n{plain(text_lines(diagnostics))}")


def _diagnostics(text: bytes, check_text: bytes, name: str, flags: tuple[str, ...]) -> tuple[Diagnostic, ...]:
    arguments = parse_arguments(["FileCheck", *flags], {})
    if isinstance(arguments, Refusal):
        return refusal_diagnostics(name, arguments)
    if arguments.check_file or arguments.input_file != "-" or arguments.request:
        return (Diagnostic(name, None, "the flags can only say how to match: they cannot name a file or ask for help"),)
    checks = parse_checks(check_text, arguments.options, name)
    if isinstance(checks, Refusal):
        return refusal_diagnostics(name, checks)
    if checks.complaints:
        return refusal_diagnostics(name, Refusal(tuple(checks.complaints)))
    if not text and not arguments.options.allow_empty:
        return (Diagnostic(name, None, "the text is empty, and --allow-empty is not given"),)
    return tuple(check_diagnostics(name, match(checks, text)))


def _bytes(text: str | bytes) -> bytes:
    return as_bytes(text) if isinstance(text, str) else text
