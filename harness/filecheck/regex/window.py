"""Moves every possible match through a stretch of input at once.

A set of positions is an integer in which bit `i` stands for the place before byte `i`, so one step of all candidates
is a few operations on big integers, and nothing ever backtracks.
"""

from functools import cache

from harness.filecheck.regex.nodes import (
    LINE_END,
    LINE_START,
    WORD,
    WORD_START,
    Anchor,
    Choice,
    Loop,
    Nodes,
    Reference,
    Run,
)


@cache
def _digit_table(members: bytes) -> bytes:
    table = bytearray(b"0" * 256)
    for code in members:
        table[code] = ord("1")
    return bytes(table)


_SINGLE = [b"%c" % code for code in range(256)]


class Traceless(Run):
    """One byte, whose reading does not count for `Window.reached`."""


class Window:
    """Both ends of `text` count as ends of lines."""

    def __init__(self, text: bytes) -> None:
        self.text, self.size = text, len(text)
        self.everywhere = (2 << self.size) - 1
        self.reached = 0
        """Every position that a forward pass has come to by reading a byte, even on a path that failed."""
        self._reversed = text[::-1]
        self._masks: dict[bytes, int] = {}

    def forward(self, nodes: Nodes, starts: int) -> int:
        """Where the matches of `nodes` that begin in `starts` end."""
        return self._pass(nodes, starts, True, {})

    def backward(self, nodes: Nodes, ends: int) -> int:
        """Where the matches of `nodes` that end in `ends` begin."""
        return self._pass(nodes, ends, False, {})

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
            if isinstance(node, (bytes, Run)):
                places = self._read(node, places, forward)
            elif isinstance(node, Choice):
                entries, places = places, 0
                for branch in node.branches:
                    places |= self._pass(branch, entries, forward, looped)
            elif isinstance(node, Loop):
                # A position enters each loop once in a pass, or nested loops would take exponential time.
                entries, places = places, 0
                while entries := entries & ~looped.get(id(node), 0):
                    looped[id(node)] = looped.get(id(node), 0) | entries
                    entries = self._pass(node.body, entries, forward, looped)
                    places |= entries
            elif isinstance(node, Anchor):
                places = self._pass_anchor(node.kind, places, forward)
            elif isinstance(node, Reference):
                places = self._pass(node.shape, places, forward, looped)
        return places

    def _read(self, node: bytes | Run, places: int, forward: bool) -> int:
        if isinstance(node, bytes):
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

    def _past_text(self, text: bytes, places: int) -> int:
        for code in text:
            places = (places & self._mask(_SINGLE[code])) << 1
            if not places:
                break
            self.reached |= places
        return places

    def _before_text(self, text: bytes, places: int) -> int:
        for code in reversed(text):
            places = places >> 1 & self._mask(_SINGLE[code])
            if not places:
                break
        return places

    def _past_run(self, run: Run, places: int) -> int:
        mask = self._mask(run.members)
        if isinstance(run, Traceless):
            return (places & mask) << 1
        for _ in range(run.least):
            places = (places & mask) << 1
            self.reached |= places
        if run.most - run.least >= self.size:
            places |= ((places & mask) + mask) ^ mask  # The carry ripples to the end of each run of members.
            self.reached |= (places & mask) << 1
            return places
        for _ in range(run.most - run.least):
            further = (places & mask) << 1
            self.reached |= further
            places |= further
        return places

    def _before_run(self, run: Run, places: int) -> int:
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
