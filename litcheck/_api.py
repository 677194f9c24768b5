"""FileCheck as a Python function."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

from litcheck_harness.filecheck import Complaint, Event, MatchType, Options, Refusal, Result, match, parse_checks
from litcheck_harness.filecheck.render.messages import headline, render_event
from litcheck_harness.filecheck.render.snippet import render_complaints
from litcheck_harness.filecheck.source import as_bytes, as_text

_Reason = Literal["not found", "wrong line", "excluded", "invalid"]
_REASONS: Mapping[MatchType, _Reason] = {
    MatchType.NOT_FOUND: "not found",
    MatchType.WRONG_LINE: "wrong line",
    MatchType.EXCLUDED: "excluded",
    MatchType.INVALID: "invalid",
}


class CheckError(ValueError):
    """The checks or options are malformed, or the input is empty. `line` is the check line at fault, if one is."""

    def __init__(self, message: str, line: int | None = None) -> None:
        super().__init__(message)
        self.line = line


@dataclass(frozen=True, kw_only=True)
class Failure:
    """One directive that did not hold. Lines count from 1."""

    reason: _Reason
    directive: str
    """Such as `CHECK-NEXT`."""
    pattern: str
    line: int | None
    """In the checks; None for an `implicit_check_not`."""
    input_line: int
    """Of the offending match, or where the search began if there is no match."""
    intended_line: int | None
    """The input line most like a pattern that was not found, if any comes close."""
    variables: Mapping[str, str]
    """The value of each variable and expression that the pattern uses."""
    message: str


@dataclass(frozen=True, kw_only=True)
class CheckResult:
    """True if the input passed."""

    failures: tuple[Failure, ...]
    report: str = field(repr=False)
    """FileCheck's messages about the failures."""

    @property
    def passed(self) -> bool:
        return not self.failures

    def __bool__(self) -> bool:
        return self.passed


def check(
    checks: str | bytes,
    input: str | bytes,
    *,
    prefixes: str | Sequence[str] = (),
    comment_prefixes: str | Sequence[str] = (),
    implicit_check_not: str | Sequence[str] = (),
    defines: Mapping[str, str | int] | None = None,
    allow_unused_prefixes: bool = False,
    allow_empty: bool = False,
    allow_deprecated_dag_overlap: bool = False,
    enable_var_scope: bool = False,
    ignore_case: bool = False,
    match_full_lines: bool = False,
    strict_whitespace: bool = False,
) -> CheckResult:
    """Matches `input` against the directives in `checks`, as FileCheck does with the flags of the same names.

    In `defines`, a `str` is a string variable and an `int` a numeric one. Raises CheckError if there is no verdict.
    """
    options = Options(
        check_prefixes=_several(prefixes),
        comment_prefixes=_several(comment_prefixes),
        implicit_check_not=_several(implicit_check_not),
        defines=tuple(_definition(name, value) for name, value in (defines or {}).items()),
        allow_unused_prefixes=allow_unused_prefixes,
        allow_deprecated_dag_overlap=allow_deprecated_dag_overlap,
        enable_var_scope=enable_var_scope,
        ignore_case=ignore_case,
        match_full_lines=match_full_lines,
        strict_whitespace=strict_whitespace,
    )
    parsed = parse_checks(_bytes(checks), options)
    if isinstance(parsed, Refusal) or parsed.complaints:
        raise _error(parsed.complaints)
    if not _bytes(input) and not allow_empty:
        raise CheckError("the input is empty; pass allow_empty=True if it may be")
    result = match(parsed, _bytes(input), name="<input>")
    failures = [(event, result.intended_match(event)) for event in result.failures]
    return CheckResult(
        failures=tuple(_failure(result, *failure) for failure in failures),
        report=b"".join(render_event(result, *failure) for failure in failures).decode(errors="replace"),
    )


def _bytes(text: str | bytes) -> bytes:
    if not isinstance(text, str | bytes):
        raise TypeError(f"expected the text itself, as str or bytes, not {type(text).__name__}")
    return as_bytes(text) if isinstance(text, str) else text


def _several(texts: str | Sequence[str]) -> tuple[str, ...]:
    return (texts,) if isinstance(texts, str) else tuple(texts)


def _definition(name: str, value: str | int) -> str:
    if isinstance(value, str):
        return f"{name}={value}"
    return f"#{'%d,' if value < 0 else ''}{name}={value:d}"


def _error(complaints: Sequence[Complaint]) -> CheckError:
    first = complaints[0]
    line = first.line if first.source and first.source.name == "<checks>" else None
    return CheckError(render_complaints(complaints).decode(errors="replace").rstrip(), line)


def _failure(result: Result, event: Event, intended: int | None) -> Failure:
    return Failure(
        reason=_REASONS[event.outcome],
        directive=event.directive.name,
        pattern=as_text(event.directive.text),
        line=event.directive.line or None,
        input_line=result.input.line(event.start),
        intended_line=None if intended is None else result.input.line(intended),
        variables={as_text(name): as_text(value) for name, value in event.values},
        message=headline(result, event),
    )
