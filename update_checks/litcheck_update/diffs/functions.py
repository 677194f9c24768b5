"""Gives each function that fails a diff of its old and its new checks."""

import math
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice, pairwise

from litcheck_harness.causes.difference import Difference
from litcheck_harness.filecheck import DirectiveKind, Event, MatchType
from litcheck_harness.noise.prover import Prover
from litcheck_harness.reading.checks import CheckLine
from litcheck_harness.reports.diagnostic import Diagnostic, Row, at_most
from litcheck_harness.reports.explanation import FailedCheck, FunctionDiffs
from litcheck_update.diffs.preview import Preview
from litcheck_update.diffs.rows import FunctionDiff, diff_of
from litcheck_update.diffs.spelling import Spelling, spellings
from litcheck_update.generators.layout import HAND_WRITTEN
from litcheck_update.review.changes import compared
from litcheck_update.review.results import Change

_MISSING = (Difference("a function is missing"),)
_MOVED = (Difference("functions come in another order"),)

_Checks = dict[int, CheckLine]
"""By their lines, from 1."""


def function_diffs(preview: Preview, failed: FailedCheck, most: int | None) -> FunctionDiffs:
    """FileCheck says whether a function fails. The patch only says how."""
    patch, failures = preview.patch, failed.result.failures
    old, new = _by_function(preview, patch.saved.lines), _by_function(preview, patch.lines)
    diffs = list(islice(_diffs(preview, old, new, failures), most))
    spelt = spellings([diff.new_checks for diff in diffs], failed.output)
    prover = Prover(patch.kind.name, patch.lines)
    diagnostics = []
    explained: set[int] = set()
    for diff, spelling in zip(diffs, spelt, strict=True):
        diagnostics.append(_diagnostic(preview, diff, spelling, prover))
        explained.update(old[diff.function])
    if any(event.directive.kind is DirectiveKind.LABEL for event in failures):
        for moved in _moved(preview, old):
            diagnostics.append(moved)
            explained.add(moved.line or 0)
        diagnostics.sort(key=lambda diagnostic: diagnostic.line or 0)
    unexplained = []
    for event in failures:
        if event.directive.line not in explained and not (diffs and _awaits_a_failed_definition(event, old)):
            unexplained.append(event)
    return FunctionDiffs(diagnostics[:most], unexplained)


def _by_function(preview: Preview, lines: Sequence[str]) -> dict[str, _Checks]:
    """Without the checks that someone added by hand, which the patch would seem to delete."""
    grouped: defaultdict[str, _Checks] = defaultdict(dict)
    for at, (check, function) in preview.patch.checks_in(lines).items():
        if check.suffix not in HAND_WRITTEN:
            grouped[function][at + 1] = check
    for function in preview.patch.printed.intersection(grouped):
        grouped[function] = _generated_part(preview, grouped[function])
    return {function: checks for function, checks in grouped.items() if checks}


def _generated_part(preview: Preview, checks: _Checks) -> _Checks:
    """Up to the last check that the generator might have written. `CHECK: codeLenInByte` may follow that."""
    numbers = list(checks)
    while len(numbers) > 1 and not preview.kind.could_write(checks[numbers[-1]], checks[numbers[-2]], preview.options):
        numbers.pop()
    return {number: checks[number] for number in numbers}


def _diffs(
    preview: Preview, old: dict[str, _Checks], new: dict[str, _Checks], failures: Sequence[Event]
) -> Iterator[FunctionDiff]:
    failed_lines = {event.directive.line for event in failures}
    in_doubt = _in_doubt(old, failures)
    lost_labels = [event.directive.line for event in failures if event.directive.kind is DirectiveKind.LABEL]
    lost_label = min(lost_labels, default=math.inf)
    for function, checks in old.items():
        is_missing = function not in preview.patch.printed and " " not in function and max(checks) >= lost_label
        if function not in in_doubt or not (function in new or is_missing):
            continue
        diff = diff_of(function, checks, list(new.get(function, {}).values()), preview.kind)
        first_failure = min(failed_lines.intersection(checks), default=None)
        if diff.hunks and first_failure:
            yield diff.from_line(first_failure)
        elif diff.breaks_a_check:
            yield diff


def _in_doubt(old: dict[str, _Checks], failures: Sequence[Event]) -> set[str]:
    """The functions with a check that failed, or that FileCheck never came to.

    After a failure it goes on at the next label. At a label that it cannot find, it gives up, and has then not yet
    matched the checks since the label before.
    """
    labels = []
    for checks in old.values():
        labels += [line for line, check in checks.items() if check.suffix == "LABEL"]
    labels.sort()
    failed_blocks = set()
    for event in failures:
        block = bisect_right(labels, event.directive.line)
        failed_blocks.add(block)
        if event.directive.kind is DirectiveKind.LABEL:
            failed_blocks.update(range(block - 1, len(labels) + 1))
    in_doubt = set()
    for function, checks in old.items():
        if bisect_right(labels, min(checks)) in failed_blocks or bisect_right(labels, max(checks)) in failed_blocks:
            in_doubt.add(function)
    return in_doubt


def _diagnostic(preview: Preview, diff: FunctionDiff, spelling: Spelling, prover: Prover) -> Diagnostic:
    path, name = preview.patch.saved.path, diff.function
    title = name if " " in name else preview.kind.sigil + name
    if not diff.new:
        label = Row("expected", diff.old[0], diff.numbers[0])
        message = f"{title} is missing from the output"
        return Diagnostic(path, label.number, message, (label,), differences=_MISSING, function=name)
    # A run then has the same causes as a review.
    blank = Change(path, name, title, diff.first_line, (), 0, 0, (), ())
    change = compared(blank, tuple(diff.old_checks), tuple(diff.new_checks), preview.kind, prover)
    is_plural = name.startswith("the ") and name.endswith("s")
    return Diagnostic(
        path,
        diff.first_line,
        f"{title} differ" if is_plural else f"{title} differs",
        at_most(diff.rows(spelling)),
        differences=change.differences,
        prefixes=(diff.old_checks[0].prefix,),
        function=name,
    )


def _moved(preview: Preview, old: dict[str, _Checks]) -> Iterator[Diagnostic]:
    positions = {function: position for position, function in enumerate(preview.printed)}
    sigil = preview.kind.sigil
    for above, function in pairwise(function for function in old if function in positions):
        if positions[function] < positions[above]:
            message = f"{sigil}{function} now comes before {sigil}{above} in the output"
            labels = [line for line, check in old[function].items() if check.suffix == "LABEL"]
            line = min(labels or old[function])
            yield Diagnostic(preview.patch.saved.path, line, message, differences=_MOVED, function=function)


def _awaits_a_failed_definition(event: Event, functions: dict[str, _Checks]) -> bool:
    """A variable lacks its value also when the check that defines it has failed, which is reported there."""
    if event.outcome is not MatchType.INVALID:
        return False
    texts = "\n".join(check.text for checks in functions.values() for check in checks.values())
    return all(f"[[{block.uses.decode()}:" in texts for block in event.pattern.blocks if block.uses)
