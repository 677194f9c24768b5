"""Explains hand-written checks from their alignment with the output: every stale check, beside its own line."""

from collections.abc import Iterator, Mapping

from litcheck_harness.causes.hand_written import failed_check
from litcheck_harness.filecheck import DirectiveKind
from litcheck_harness.filecheck.source import as_text
from litcheck_harness.mending.alignment import Aligned
from litcheck_harness.mending.checks import HandCheck
from litcheck_harness.mending.mender import Diagnosis
from litcheck_harness.mending.output import ToolOutput
from litcheck_harness.mending.placement import Placement
from litcheck_harness.mending.results import Obstacle
from litcheck_harness.reports.diagnostic import Diagnostic, Row, Span, at_most
from litcheck_harness.reports.explain.events import excerpt, with_function
from litcheck_harness.reports.explain.likeness import nearest
from litcheck_harness.reports.explain.subjects import Subjects

_MAX_ROWS = 20
_LINES_COMPARED = 300
_NOT_FOUND = "expected string not found in input"


def explain_diagnosis(path: str, diagnosis: Diagnosis) -> list[Diagnostic]:
    """In the order of the checks."""
    found = [_forbidden(path, diagnosis, each) for each in diagnosis.obstacles if each.found]
    for aligned, _ in diagnosis.stretches:
        found += _stale_checks(path, aligned, diagnosis.output)
    return sorted(found, key=lambda diagnostic: diagnostic.line or 0)


def in_function(diagnostic: Diagnostic, subjects: Subjects) -> Diagnostic:
    shown = next((row.number for row in diagnostic.rows if row.kind == "actual"), None)
    return with_function(diagnostic, subjects.function_for(diagnostic.line or 0, shown or 1))


def _forbidden(path: str, diagnosis: Diagnosis, obstacle: Obstacle) -> Diagnostic:
    assert obstacle.found and diagnosis.checks
    output, (start, end) = diagnosis.output, obstacle.found
    checks = [check for check in diagnosis.checks.forbidding if check.line == (obstacle.line or 0)]
    values = diagnosis.checks.values
    check = next((each for each in checks if output.find(each, each.pattern, values, start, end)), checks[0])
    line = output.line_of(start)
    marks = (_span(output, line, start, min(end, output.end_of(line))),)
    expected = Row("expected", as_text(check.directive.text), check.line)
    rows = [expected, *_shown(output, "found in the output:", {line: marks})]
    return _diagnostic(path, check, "excluded string found in input", rows)


def _stale_checks(path: str, aligned: Aligned, output: ToolOutput) -> Iterator[Diagnostic]:
    moved = {output.line_of(each.found.start) for each in aligned.placements if each.found and each.has_moved}
    is_adrift = False
    for placement in aligned.placements:
        check, found = placement.check, placement.found
        is_adrift = is_adrift and check.is_follower
        expected, marks = _expected(placement, output)
        if not found:
            # The checks that follow a lost one have no line to follow, so only the first is worth showing.
            if not is_adrift:
                yield _diagnostic(path, check, _NOT_FOUND, [expected, *_missing(expected, placement, aligned, output)])
            is_adrift = is_adrift or not check.is_follower
            continue
        line, previous = output.line_of(found.start), output.line_of(placement.searched_from)
        between = [each for each in range(previous + 1, line) if each not in moved] if check.is_follower else []
        if placement.has_moved:
            shown = _shown(output, f"found on line {line + 1} of the output:", {line: marks})
            yield _diagnostic(path, check, "is out of order", [expected, *shown])
        elif between and not is_adrift:
            caption = f"found on line {line + 1} of the output, and the previous match on {previous + 1}:"
            blamed: dict[int, tuple[Span, ...]] = dict.fromkeys(between, ())
            shown = _shown(output, caption, {**blamed, line: marks} if placement.rewording else blamed)
            yield _diagnostic(path, check, "is not on the line after the previous match", [expected, *shown])
        elif placement.rewording:
            caption = "the output where it should be:" if check.is_follower else "the nearest output:"
            yield _diagnostic(path, check, _NOT_FOUND, [expected, *_shown(output, caption, {line: marks})])
        is_adrift = False


def _expected(placement: Placement, output: ToolOutput) -> tuple[Row, tuple[Span, ...]]:
    """The check with the values of its variables, and the marks of its line of output."""
    check, rewording = placement.check, placement.rewording
    if check.kind is DirectiveKind.EMPTY:
        return Row("expected", "(an empty line)", check.line), ()
    text, spans = "", []
    for atom in check.atoms:
        is_use = atom.block and atom.block.uses and atom.block.uses not in check.defines
        value = output.value(check, atom.block, placement.values_before) if atom.block and is_use else None
        spans.append((len(text), len(text := text + as_text(atom.text if value is None else value))))
    if not rewording or not placement.found:
        return Row("expected", text, check.line), ()
    gone, come = [], []
    line = output.line_of(placement.found.start)
    fitted = b"".join(piece.text for piece in rewording.fit.pieces)
    at = max(output.text.find(fitted, output.start_of(line), output.end_of(line)), output.start_of(line))
    for piece in rewording.fit.pieces:
        if not piece.is_kept and piece.atom is not None:
            gone.append(spans[piece.atom])
        if not piece.is_kept and piece.text.strip():
            come.append(_span(output, line, at, at + len(piece.text)))
        at += len(piece.text)
    return Row("expected", text, check.line, tuple(gone)), tuple(come)


def _missing(expected: Row, placement: Placement, aligned: Aligned, output: ToolOutput) -> list[Row]:
    at, kind = placement.searched_from, placement.check.kind
    line = output.line_of(at)
    if kind is not DirectiveKind.SAME and (placement.check.is_follower or at == output.end_of(line)):
        line += 1
    if output.start_of(line) >= len(output.text):
        return _shown(output, "the output ends before it:", {line: ()})
    if placement.check.is_follower:
        return _shown(output, "the output where it should be:", {line: ()})
    stop = min(output.line_of(aligned.stretch.end) + 1, line + _LINES_COMPARED)
    lines = list(map(as_text, output.lines[line:stop]))
    if (found := nearest(expected.text, lines, range(len(lines)), within=True)) is not None:
        return _shown(output, "the nearest output:", {line + found: ()})
    return _shown(output, "the output where the search began:", {line: ()})


def _span(output: ToolOutput, line: int, start: int, end: int) -> Span:
    before = len(as_text(output.text[output.start_of(line) : start]))
    return before, before + len(as_text(output.text[start:end]))


def _shown(output: ToolOutput, caption: str, blamed: Mapping[int, tuple[Span, ...]]) -> list[Row]:
    numbered = {line + 1: marks for line, marks in blamed.items()}
    return [Row("note", caption), *excerpt(output.whole_lines, numbered, 0)]


def _diagnostic(path: str, check: HandCheck, headline: str, rows: list[Row]) -> Diagnostic:
    cause = failed_check(as_text(check.directive.text), headline)
    message = f"{check.directive.name}: {headline}"
    return Diagnostic(path, check.line, message, at_most(rows, _MAX_ROWS), differences=(cause,))
