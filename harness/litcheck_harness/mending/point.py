"""The rules that keep a mend from editing away what a test is for. They look at one label's checks at a time."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Collection, Iterator, Sequence
from operator import attrgetter

from litcheck_harness.filecheck import DirectiveKind
from litcheck_harness.mending.alignment import Aligned
from litcheck_harness.mending.checkers import FORBIDDEN
from litcheck_harness.mending.checks import HandCheck, HandChecks
from litcheck_harness.mending.output import ToolOutput
from litcheck_harness.mending.placement import Placement
from litcheck_harness.mending.results import Obstacle
from litcheck_harness.mending.rewording import LOST_DIAGNOSTIC
from litcheck_harness.mending.wishes import Wishes, runs_of
from litcheck_harness.mending.words import are_variants

_STARTS_A_FUNCTION = re.compile(rb"define\b|[\w.]*func\b|@[\w.$]+\(|[\w$]+:$")
"""For tests that have plain checks where others have labels."""
_FRAMING = re.compile(rb"(?:ret[lq]?|(?:\w+\.)?return|bx lr|blr|jr|s_endpgm|s_setpc\w+|s_waitcnt)\b|\.cfi_|\W+$")
_ERROR = re.compile(rb"(?i)(?:^|: )(?:fatal |LLVM )?error: ")
_SAYS_NOTHING = re.compile(rb"\s*(?:$|[;#]\s|//|\.cfi_|[\w.$]+:\s*(?:$|[;#/@])|[^\w\s]+\s*$)")
"""A line that is blank, a comment, a label, a note for the unwinder, or brackets."""


def obstacles_to(
    aligned: Aligned, wishes: Wishes, checks: HandChecks, output: ToolOutput, is_sure: bool
) -> Iterator[Obstacle]:
    """`is_sure` says that the old output has guided the alignment."""
    placements = [*filter(None, [aligned.stretch.label]), *aligned.placements]
    for run in runs_of(placements):
        yield from _checks_that_cannot_go(run, is_sure)
    for placement in placements:
        if placement.rewording and (reason := placement.rewording.doubt or _renames_its_function(placement)):
            yield Obstacle(placement.check.line, reason)
    if aligned.rival:
        yield Obstacle(aligned.rival.check.line, "it fits the output in two ways, equally well")
    has_labels = any(check.kind is DirectiveKind.LABEL for check in checks.matching)
    strays = _past_a_boundary(placements, lambda check: check.starts_a_block)
    for placement in placements:
        # A run of `-NEXT`s has every line. Other checks name a block only to say what is in it.
        if placement.check in strays and not placement.check.is_follower:
            yield Obstacle(placement.check.line, "its line has moved to another block")
    if not has_labels:
        for check in _past_a_boundary(placements, _starts_a_function):
            yield Obstacle(check.line, "its line has moved to another function")
    for group in _by_function(placements, has_labels):
        yield from _lost_point(group, strays, wishes, output)
    yield from _covered_prohibitions(aligned, wishes, checks, output)
    yield from _outdated_prohibitions(placements, checks, output)
    yield from _new_errors(wishes, checks, output)


def _checks_that_cannot_go(run: Sequence[Placement], is_sure: bool) -> Iterator[Obstacle]:
    """A `-NEXT` may go if its neighbours then say that its line is not there, or the old output shows that it went."""
    placed = [index for index, placement in enumerate(run) if placement.found]
    for index, placement in enumerate(run):
        check = placement.check
        is_inside = bool(placed) and placed[0] < index < placed[-1]
        if placement.found:
            is_placed = not placement.rewording or placement.rewording.is_alike or is_inside or is_sure
        else:
            ends_the_run = bool(placed) and placed[0] < index and placement.has_vanished
            is_placed = check.kind in (DirectiveKind.NEXT, DirectiveKind.EMPTY) and (is_inside or ends_the_run)
        if not placement.found and check.message_start is not None:
            yield Obstacle(check.line, LOST_DIAGNOSTIC)
        elif not is_placed:
            yield Obstacle(check.line, "the output has no line like this")


def _past_a_boundary(placements: Sequence[Placement], is_boundary: Callable[[HandCheck], bool]) -> set[HandCheck]:
    """The checks whose line has passed the start of a block or a function, as one does that is no longer hoisted."""
    if not any(placement.has_moved for placement in placements):
        return set()
    placed = [(each.found.start, each.check) for each in placements if each.found]
    labels = [-1, *sorted(start for start, check in placed if is_boundary(check))]
    strays, block = set(), -1
    for start, check in placed:
        if is_boundary(check):
            block = start
        elif labels[bisect_right(labels, start) - 1] != block:
            strays.add(check)
    return strays


def _starts_a_function(check: HandCheck) -> bool:
    return check.kind is DirectiveKind.PLAIN and _STARTS_A_FUNCTION.match(check.directive.text) is not None


def _renames_its_function(placement: Placement) -> str | None:
    rewording = placement.rewording
    if not rewording or placement.check.kind is not DirectiveKind.LABEL:
        return None
    names = [word for word in rewording.words_gone if word.startswith(b"@") or len(placement.check.words) == 1]
    for name in names:
        if not any(are_variants(name, word) and name[-1:] == word[-1:] for word in rewording.words_come):
            return "the output has no such label"
    return None


def _by_function(placements: Sequence[Placement], has_labels: bool) -> Iterator[list[Placement]]:
    """Without the labels themselves."""
    group: list[Placement] = []
    for placement in placements:
        check = placement.check
        is_intact = not placement.rewording or not placement.rewording.changes_its_point
        if check.kind is DirectiveKind.LABEL or (not has_labels and _starts_a_function(check) and is_intact):
            yield group
            group = []
        else:
            group.append(placement)
    yield group


def _lost_point(
    group: Sequence[Placement], strays: Collection[HandCheck], wishes: Wishes, output: ToolOutput
) -> Iterator[Obstacle]:
    lost: list[HandCheck] = []
    kept: list[HandCheck] = []
    for placement in group:
        is_lost = not placement.found or (placement.rewording and placement.rewording.changes_its_point)
        if placement.check.kind is not DirectiveKind.EMPTY:
            (lost if is_lost or placement.check in strays else kept).append(placement.check)
    substance = [check for check in kept if not _is_framing(check)]
    lost_substance = [check for check in lost if not _is_framing(check)]
    if lost and (len(lost) >= len(kept) or len(lost_substance) > len(substance)):
        yield Obstacle(lost[0].line, "the output has lost what most of the checks here are about")
    members = {placement.check for placement in group}
    beside = [check for line, check in wishes.new_lines.items() if check in members and _says_something(output, line)]
    gained = len(beside) - len(lost)
    if gained > 0 and not substance and not lost_substance:
        yield Obstacle(beside[0].line, "the checks here say that no code is left, and the output has some")
    elif gained > len(group):
        yield Obstacle(beside[0].line, "the output has gained more lines here than the checks allowed in all")


def _is_framing(check: HandCheck) -> bool:
    """Such a check would match whatever the function did."""
    is_signature = check.kind is DirectiveKind.SAME and check.directive.text.endswith(b"{")
    return check.starts_a_block or is_signature or _FRAMING.match(check.directive.text) is not None


def _says_something(output: ToolOutput, line: int) -> bool:
    return not _SAYS_NOTHING.match(output.lines[line])


def _covered_prohibitions(
    aligned: Aligned, wishes: Wishes, checks: HandChecks, output: ToolOutput
) -> Iterator[Obstacle]:
    """A `-NOT` does not see the text that another check matches, so new text in a check could hide what it forbids."""
    if not aligned.placements:
        return
    first = aligned.stretch.label.check.line if aligned.stretch.label else 0
    last = next((check.line for check in checks.matching if check.line > aligned.placements[-1].check.line), None)
    for forbidding in checks.forbidding:
        if forbidding.line and not first < forbidding.line < (last or forbidding.line + 1):
            continue
        earlier = [each for each in aligned.placements if each.check.line < forbidding.line and each.found]
        values = earlier[-1].found.values if earlier and earlier[-1].found else checks.values
        for start, end, changed in _new_text(aligned, wishes, output):
            found = output.find(forbidding, forbidding.pattern, values, start, end)
            if found and any(start < found.end and found.start < end for start, end in changed):
                yield Obstacle(forbidding.line or None, FORBIDDEN, found[:2])
                break


def _outdated_prohibitions(
    placements: Sequence[Placement], checks: HandChecks, output: ToolOutput
) -> Iterator[Obstacle]:
    """`load i32` and then `-NOT: load i32` allow one load. With `load i64` first, they allow any number."""
    for placement in placements:
        if not placement.rewording or not placement.found:
            continue
        new_line = output.lines[output.line_of(placement.found.start)]
        for forbidding in _prohibitions_beside(placement.check, checks):
            was_forbidden, is_forbidden = (
                ToolOutput(line, checks.options).find_on_line(forbidding, forbidding.pattern, placement.found.values, 0)
                for line in (placement.rewording.old_line, new_line)
            )
            if was_forbidden and not is_forbidden:
                reason = "a -NOT forbids more lines like this one, and would have to change with it"
                yield Obstacle(placement.check.line, reason)


def _prohibitions_beside(check: HandCheck, checks: HandChecks) -> list[HandCheck]:
    """With those of `--implicit-check-not`, which stand beside every check."""
    line_of = attrgetter("line")
    matching, forbidding = checks.matching, checks.forbidding
    index = bisect_left(matching, check.line, key=line_of)
    start = bisect_right(forbidding, matching[index - 1].line if index else 0, key=line_of)
    stop = bisect_right(forbidding, matching[index + 1].line, key=line_of) if index + 1 < len(matching) else None
    return [*forbidding[: bisect_right(forbidding, 0, key=line_of)], *forbidding[start:stop]]


def _new_errors(wishes: Wishes, checks: HandChecks, output: ToolOutput) -> Iterator[Obstacle]:
    for line, check in wishes.new_lines.items():
        if _ERROR.search(output.lines[line]) and all(each.message_start is None for each in checks.matching):
            yield Obstacle(check.line, "the output has a new error, and the test expects none")


def _new_text(aligned: Aligned, wishes: Wishes, output: ToolOutput) -> Iterator[tuple[int, int, list[tuple[int, int]]]]:
    """The range of each match of a new or changed check, and the ranges in it that the check did not have."""
    for line in wishes.new_lines:
        span = output.start_of(line), output.end_of(line)
        yield *span, [span]
    for placement in aligned.placements:
        if placement.rewording and placement.found:
            start, end, _ = placement.found
            changed = []
            for piece in placement.rewording.fit.pieces:
                if not piece.is_kept and piece.text.strip() and (at := output.text.find(piece.text, start, end)) >= 0:
                    changed.append((at, at + len(piece.text)))
            yield start, end, changed
