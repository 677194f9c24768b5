"""Moves every possible match through a stretch of input at once.

A set of positions is an integer in which bit `i` stands for the place before byte `i`, so one step of all candidates
is a few operations on big integers, and nothing ever backtracks.
"""

from functools import cache

from litcheck_harness.filecheck.regex.nodes import (
    LINE_END,
    LINE_START,
    WORD,
    WORD_START,
    Alternation,
    ByteRun,
    Loop,
    Nodes,
    Reference,
    RegexAnchor,
)


@cache
def _digit_table(members: bytes) -> bytes:
    table = bytearray(b"0" * 256)
    for code in members:
        table[code] = ord("1")
    return bytes(table)


_FEW_TURNS, _STRETCH = 8, 2048
_SINGLE = [b"%c" % code for code in range(256)]


class Traceless(ByteRun):
    """One byte, whose reading does not count for `Window.trace`."""


class Window:
    """Both ends of `text` count as ends of lines."""

    def __init__(self, text: bytes) -> None:
        self.text, self.size = text, len(text)
        self.everywhere = (2 << self.size) - 1
        self._reached: int | None = None
        self._reversed = text[::-1]
        self._masks: dict[bytes, int] = {}
        self._found: dict[bytes, int | None] = {}

    def forward(self, nodes: Nodes, starts: int) -> int:
        """Where the matches of `nodes` that begin in `starts` end."""
        return self._pass(nodes, starts, True, {})

    def backward(self, nodes: Nodes, ends: int) -> int:
        """Where the matches of `nodes` that end in `ends` begin."""
        return self._pass(nodes, ends, False, {})

    def trace(self, nodes: Nodes, starts: int) -> tuple[int, int]:
        """As `forward`; and every position that is reached by reading a byte, even on a path that fails."""
        self._reached = 0
        ends = self.forward(nodes, starts)
        reached, self._reached = self._reached, None
        return ends, reached

    def tails(self, nodes: Nodes, ends: int) -> list[int]:
        """For each node, where the matches of the nodes after it that end in `ends` begin."""
        tails = [ends]
        for node in reversed(nodes[1:]):
            tails.append(self._pass((node,), tails[-1], False, {}))
        return tails[::-1]

    def _mask(self, members: bytes) -> int:
        mask = self._masks.get(members)
        if mask is None:
            mask = self._masks[members] = int(self._reversed.translate(_digit_table(members)) or b"0", 2)
        return mask

    def _pass(self, nodes: Nodes, places: int, forward: bool, looped: dict[int, int]) -> int:
        for node in nodes if forward else reversed(nodes):
            if not places:
                break
            if isinstance(node, (bytes, ByteRun)):
                places = self._read(node, places, forward)
            elif isinstance(node, Alternation):
                entries, places = places, 0
                for branch in node.branches:
                    places |= self._pass(branch, entries, forward, looped)
            elif isinstance(node, Loop):
                places = self._loop(node, places, forward, looped)
            elif isinstance(node, RegexAnchor):
                places = self._pass_anchor(node.kind, places, forward)
            elif isinstance(node, Reference):
                places = self._pass(node.shape, places, forward, looped)
        return places

    def _loop(self, loop: Loop, entries: int, forward: bool, looped: dict[int, int]) -> int:
        """A position enters each loop once in a pass, or nested loops would take exponential time."""
        places = turns = 0
        while entries := entries & ~looped.get(id(loop), 0):
            looped[id(loop)] = looped.get(id(loop), 0) | entries
            entries = self._pass(loop.body, entries, forward, looped)
            turns += 1
            if turns > _FEW_TURNS and entries and self.size > 2 * _STRETCH:
                entries |= self._run_ahead(loop, entries, forward)
            places |= entries
        return places

    def _run_ahead(self, loop: Loop, entries: int, forward: bool) -> int:
        """Some of the loop's later turns, taken in a short stretch, where the integers are small."""
        foremost = entries.bit_length() if forward else (entries & -entries).bit_length()
        start = max(0, foremost - (2 if forward else _STRETCH))
        stretch = Window(self.text[start : start + _STRETCH])
        inside = stretch.everywhere >> 2 << 1  # Its ends are not really ends of lines.
        return (stretch._loop(loop, entries >> start & inside, forward, {}) & inside) << start

    def _read(self, node: bytes | ByteRun, places: int, forward: bool) -> int:
        if isinstance(node, bytes):
            if self._reached is None and (starts := self._occurrences(node)) is not None:
                return (places & starts) << len(node) if forward else places >> len(node) & starts
            return self._past_text(node, places) if forward else self._before_text(node, places)
        return self._past_run(node, places) if forward else self._before_run(node, places)

    def _pass_anchor(self, kind: str, places: int, forward: bool) -> int:
        return places & self.anchored(kind)

    def anchored(self, kind: str) -> int:
        if kind == LINE_START:
            return self._mask(b"\n") << 1 | 1
        if kind == LINE_END:
            return self._mask(b"\n") | 1 << self.size
        word = self._mask(WORD)
        return word & ~(word << 1) if kind == WORD_START else word << 1 & ~word

    def _occurrences(self, literal: bytes) -> int | None:
        """Where a literal begins, if it is rare enough for a substring search to be the faster way."""
        if literal not in self._found:
            starts, at = 0, self.text.find(literal)
            for _ in literal:
                if at < 0:
                    break
                starts |= 1 << at
                at = self.text.find(literal, at + 1)
            self._found[literal] = starts if at < 0 else None
        return self._found[literal]

    def _note(self, places: int) -> None:
        if self._reached is not None:
            self._reached |= places

    def _past_text(self, text: bytes, places: int) -> int:
        for code in text:
            places = (places & self._mask(_SINGLE[code])) << 1
            if not places:
                break
            self._note(places)
        return places

    def _before_text(self, text: bytes, places: int) -> int:
        for code in reversed(text):
            places = places >> 1 & self._mask(_SINGLE[code])
            if not places:
                break
        return places

    def _past_run(self, run: ByteRun, places: int) -> int:
        mask = self._mask(run.members)
        if isinstance(run, Traceless):
            return (places & mask) << 1
        for _ in range(run.least):
            places = (places & mask) << 1
            self._note(places)
        if run.most - run.least >= self.size:
            places |= ((places & mask) + mask) ^ mask  # The carry ripples to the end of each run of members.
            self._note((places & mask) << 1)
            return places
        for _ in range(run.most - run.least):
            further = (places & mask) << 1
            self._note(further)
            places |= further
        return places

    def _before_run(self, run: ByteRun, places: int) -> int:
        mask = self._mask(run.members)
        for _ in range(run.least):
            places = places >> 1 & mask
        if run.most - run.least < self.size:
            for _ in range(run.most - run.least):
                places |= places >> 1 & mask
            return places
        stride = 1
        while mask:  # No carry runs this way, so take strides that double.
            places |= places >> stride & mask
            mask &= mask >> stride
            stride *= 2
        return places
