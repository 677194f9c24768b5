"""The engine for back-references. Like LLVM, it takes the first of the longest matches that a greedy search finds."""

import re
from collections.abc import Iterable

from litcheck_harness.filecheck.regex.as_re import compiled
from litcheck_harness.filecheck.regex.nodes import (
    LINE_START,
    NOWHERE,
    Alternation,
    ByteRun,
    Loop,
    Mark,
    Nodes,
    Reference,
    Regex,
    RegexAnchor,
    run_matcher,
)
from litcheck_harness.filecheck.regex.window import Window

_Slots = tuple[int, ...]
_Step = tuple[bytes | ByteRun | RegexAnchor | Mark | Reference | None, list[int]]
"""What to match, if anything, and the steps that may follow, the preferred one last."""
_ACCEPT = 0


class Backtracker:
    def __init__(self, regex: Regex, window: Window, exact: bytes, is_last: bool) -> None:
        self._regex, self._window, self._exact, self._is_last = regex, window, exact, is_last
        self._re = compiled(regex) if window.text == exact else None
        self._steps: list[_Step] = [(None, [])]
        self._first = self._link(regex.nodes, _ACCEPT)
        self._compared = [slot for group in regex.referenced for slot in (2 * group, 2 * group + 1)]

    def _link(self, nodes: Nodes, following: int) -> int:
        for node in reversed(nodes):
            if isinstance(node, Alternation):
                self._steps.append((None, [self._link(branch, following) for branch in reversed(node.branches)]))
            elif isinstance(node, Loop):
                exits = [following]
                self._steps.append((None, exits))
                exits.append(self._link(node.body, len(self._steps) - 1))
                self._steps.append((None, exits[1:]))
            else:
                self._steps.append((node, [following]))
            following = len(self._steps) - 1
        return following

    def longest(self, start: int) -> list[int] | None:
        slots = self._longest_by_re(self._re, start) if self._re else self._longest_by_steps(start)
        if not slots and self._is_last and start == self._window.size:
            return [start, start, *[NOWHERE] * (2 * self._regex.groups)]  # At the very end LLVM accepts it unproven.
        return slots

    def _longest_by_re(self, pattern: re.Pattern[bytes], start: int) -> list[int] | None:
        """`re` finds the first match, so each end beyond that one's is tried too."""
        text = self._window.text
        if not (found := pattern.match(text, start)):
            return None
        ends = self._window.forward(self._regex.nodes, 1 << start)
        for end in range(ends.bit_length() - 1, start - 1, -1):
            if ends >> end & 1 and (whole := found if end == found.end() else pattern.fullmatch(text, start, end)):
                return [slot for span in whole.regs for slot in span]
        return None

    def _longest_by_steps(self, start: int) -> list[int] | None:
        best: list[int] | None = None
        ends = self._window.forward(self._regex.nodes, 1 << start)
        pending: list[tuple[int, int, _Slots]] = [(self._first, start, (NOWHERE,) * (2 * self._regex.groups + 2))]
        tried = set()
        while pending:
            step, place, slots = pending.pop()
            state = (step, place, *[slots[slot] for slot in self._compared])
            if state in tried:
                continue
            tried.add(state)
            if step == _ACCEPT and ends >> place & 1 and (best is None or place > best[1]):
                best = [start, place, *slots[2:]]
                if ends >> place == 1:
                    break
            node, followers = self._steps[step]
            if isinstance(node, Mark):
                slots = (*slots[: node.slot], place, *slots[node.slot + 1 :])
            reached: Iterable[int] = self._ends(node, place, slots)
            if isinstance(node, ByteRun) and (literal := self._literal_from(followers[0])):
                reached = [end for end in reached if self._window.text.startswith(literal, end)]
            pending += [(follower, end, slots) for end in reached for follower in followers]
        return best

    def _literal_from(self, step: int) -> bytes:
        """The text that must come next, as far as that is plain to see."""
        node, followers = self._steps[step]
        while isinstance(node, Mark):
            node, followers = self._steps[followers[0]]
        return node if isinstance(node, bytes) else b""

    def _ends(self, node: object, place: int, slots: _Slots) -> range:
        text, size = self._window.text, 0
        if isinstance(node, ByteRun):
            end = run_matcher(node.members)(text, place, place + node.most).end()
            return range(place + node.least, end + 1)
        if isinstance(node, bytes):
            fits, size = text.startswith(node, place), len(node)
        elif isinstance(node, Reference):
            first, last = slots[2 * node.group : 2 * node.group + 2]
            fits, size = 0 <= first <= last and self._exact.startswith(self._exact[first:last], place), last - first
        elif isinstance(node, RegexAnchor):
            # Here alone LLVM sees no line after the input's last newline.
            past_last_line = node.kind == LINE_START and self._is_last and 0 < place == len(text)
            fits = bool(self._window.anchored(node.kind) >> place & 1) and not past_last_line
        else:
            fits = True
        return range(place + size, place + size + fits)
