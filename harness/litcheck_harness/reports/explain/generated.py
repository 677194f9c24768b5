"""Explains generated checks: a diff for each function that fails."""

from collections.abc import Container, Iterator, Mapping, Sequence

from litcheck_harness.causes.comparison import differences_between
from litcheck_harness.causes.difference import Difference
from litcheck_harness.filecheck import CheckFile, DirectiveKind, Event, Outcome, Source, Trace, match
from litcheck_harness.filecheck.check_file import Step
from litcheck_harness.filecheck.source import as_bytes, as_text
from litcheck_harness.reading.language import Language
from litcheck_harness.reports.diagnostic import Diagnostic, Row, at_most
from litcheck_harness.reports.explain.alignment import align
from litcheck_harness.reports.explain.bindings import written_name
from litcheck_harness.reports.explain.diff import CodeEnd, diff_rows, near_changes
from litcheck_harness.reports.explain.events import explain_failure
from litcheck_harness.reports.explain.functions import CheckedPart, split_functions
from litcheck_harness.reports.explain.subjects import Subjects
from litcheck_harness.reports.explain.templates import find_fits, templates_of

_MISSING = (Difference("a function is missing"),)
_MOVED = (Difference("functions come in another order"),)


def explain_functions(checks: CheckFile, output: Source, subjects: Subjects) -> Iterator[Diagnostic]:
    """FileCheck says whether a function fails. The diff, which is laxer about variables, only says how."""
    path = checks.source.name
    regexes = {
        block.defines: block.regex for _, pattern, _ in checks.steps for block in pattern.blocks if block.defines
    }
    values = dict(checks.strings)
    lines = output.text.removesuffix(b"\n").split(b"\n")
    for function in split_functions(checks, output, subjects):
        line = function.label.line
        if function.lines is None:
            label = Row("expected", as_text(function.label.text), line)
            yield Diagnostic(path, line, f"{function.name} is missing from the output", (label,), differences=_MISSING)
            continue
        if function.comes_before:
            headline = f"{function.name} now comes before {function.comes_before} in the output"
            yield Diagnostic(path, line, headline, differences=_MOVED)
        text = b"".join(each + b"\n" for each in lines[function.lines.start : function.lines.stop])
        known = {name: values[name] for name in _inherited(function.steps) if name in values}
        result = match(checks._replace(steps=function.steps, strings=known), text, Trace.MATCHES)
        values |= {name: text[start:end] for event in result.events for name, start, end in event.captures}
        if result.passed:
            continue
        every_row, found = diff_function(checks, function, text, regexes, known)
        values |= found
        if rows := near_changes(every_row):
            causes = _differences(every_row, subjects.language)
            message, prefixes = f"{function.name} differs", (function.label.prefix,)
            yield Diagnostic(
                path, _first_change(rows) or line, message, at_most(rows), differences=causes, prefixes=prefixes
            )
        for event in result.failures:
            if _needs_telling(event, bool(rows), regexes.keys() | checks.strings.keys()):
                yield explain_failure(path, result, event, function.name, function.lines.start)


def diff_function(
    checks: CheckFile, function: CheckedPart, text: bytes, regexes: Mapping[bytes, bytes], known: Mapping[bytes, bytes]
) -> tuple[list[Row], dict[bytes, bytes]]:
    """The diff, and the values that it gives the variables."""
    templates = templates_of(function.steps, regexes)
    alignment = align(
        find_fits(templates, text, checks.options.ignore_case),
        {as_text(name): as_text(value) for name, value in known.items()},
    )
    values = {as_bytes(written_name(name)): as_bytes(value) for name, value in alignment.values.items()}
    actual = as_text(text).removesuffix("\n").split("\n")
    end = function.code_end - function.lines.start if function.code_end and function.lines else len(actual)
    return diff_rows(templates, actual, alignment, CodeEnd(end, function.has_loose_body)), values


def _differences(rows: Sequence[Row], language: Language) -> tuple[Difference, ...]:
    old, new = ([row.text for row in rows if row.kind != other] for other in ("actual", "expected"))
    return differences_between(old, new, language)


def _inherited(steps: Sequence[Step]) -> Iterator[bytes]:
    """The variables that are used before they are defined, such as the number of a set of attributes."""
    defined = set()
    for _, pattern, unordered in steps:
        for block in (block for each in (*(check[1] for check in unordered), pattern) for block in each.blocks):
            if block.uses and block.uses not in defined:
                yield block.uses
            defined.add(block.defines)


def _first_change(rows: Sequence[Row]) -> int | None:
    """The line of the first check that is wrong, or else of the one after which lines were added."""
    line = None
    for row in rows:
        line = row.number or line
        if row.kind in ("expected", "actual"):
            break
    return line


def _needs_telling(event: Event, has_diff: bool, defined: Container[bytes]) -> bool:
    if event.outcome is Outcome.INVALID:
        # A variable also lacks a value when the function that defines it has failed, which is reported there.
        return any(block.uses not in defined for block in event.pattern.blocks if block.uses and not block.format)
    return not has_diff or event.directive.kind in (DirectiveKind.NOT, DirectiveKind.DAG)
