"""The engine for any regex: the leftmost match, the longest there, and LLVM's division of it into groups."""

from litcheck_harness.filecheck.regex.backtrack import Backtracker
from litcheck_harness.filecheck.regex.lines import first_line_with
from litcheck_harness.filecheck.regex.nodes import NOWHERE, Mark, Nodes, Regex
from litcheck_harness.filecheck.regex.stacked_anchors import StackedAnchorWindow
from litcheck_harness.filecheck.regex.starts import candidate_starts
from litcheck_harness.filecheck.regex.window import Window

# A window is one line at first, and grows while nothing is found.
_FIRST_REACH, _WIDEST_REACH, _LONG_LINE = 64, 1 << 16, 512


def search(regex: Regex, text: bytes, exact: bytes, start: int, end: int) -> list[int] | None:
    """The start and end of the match, then those of each group that is inside no repetition or alternation.

    `exact` is `text` in its own case, which back-references compare even where case is ignored.
    """
    literals = [node for node in regex.nodes if isinstance(node, bytes)]
    if regex.spans_lines and any(text.find(literal, start, end) < 0 for literal in literals):
        return None
    reach = 0
    while True:
        if not regex.spans_lines and (start := first_line_with(literals, text, start, end)) < 0:
            return None
        limit = min(end, start + 2 * reach + _LONG_LINE)
        newline = text.find(b"\n", start + reach, limit)
        stop = limit if newline < 0 else newline
        is_cut = stop < end and (regex.spans_lines or newline < 0)
        window = StackedAnchorWindow(text[start:stop], regex) if regex.may_stack_anchors else Window(text[start:stop])
        slots = _leftmost(regex, window, exact[start:stop], is_last=stop == end)
        if slots and not (is_cut and _may_go_on(regex, window, slots[0])):
            return [NOWHERE if slot == NOWHERE else start + slot for slot in slots]
        if stop == end:
            return None
        reach = max(_FIRST_REACH, 2 * (stop - start))
        if not is_cut:
            start, reach = stop + 1, min(reach, _WIDEST_REACH)


def _may_go_on(regex: Regex, window: Window, start: int) -> bool:
    """Whether the input after the window could give a match that is longer, or further left."""
    starts = (2 << start) - 1
    return bool((starts | window.trace(regex.nodes, starts)[1]) >> window.size)


def _leftmost(regex: Regex, window: Window, exact: bytes, is_last: bool) -> list[int] | None:
    starts = candidate_starts(regex.nodes, window)
    if regex.referenced:
        return next(filter(None, map(Backtracker(regex, window, exact, is_last).longest, starts)), None)
    start = next(starts, None)
    if start is None:
        return None
    end = window.forward(regex.nodes, 1 << start).bit_length() - 1
    slots = [start, end, *[start] * (2 * regex.groups)]
    _divide(regex.nodes, window, slots)
    return slots


def _divide(nodes: Nodes, window: Window, slots: list[int]) -> None:
    """Gives each node in turn the longest text that lets the rest reach the end of the match."""
    if not any(isinstance(node, Mark) for node in nodes):
        return
    place = slots[0]
    for node, ends in zip(nodes, window.tails(nodes, 1 << slots[1]), strict=True):
        if isinstance(node, Mark):
            slots[node.slot] = place
        elif isinstance(node, bytes):
            place += len(node)
        else:
            place = (window.forward((node,), 1 << place) & ends).bit_length() - 1
