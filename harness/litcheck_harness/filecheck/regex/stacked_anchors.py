"""LLVM's rules for several anchors at one place, by which `[[:>:]]$` never matches.

Between two bytes LLVM first advances over line anchors, one round for each `^` or `$` in the regex's text that holds
there, and then has one round for word anchors. In a small automaton a round passes one anchor; in a large one, any
number.
"""

from litcheck_harness.filecheck.regex.nodes import LINE_END, LINE_START, ByteRun, Loop, Nodes, Regex
from litcheck_harness.filecheck.regex.window import Window

_SMALL_AUTOMATON = 64


class StackedAnchorWindow(Window):
    """Within a pass, a set has layers. Layer `n` has the positions at which `n` line anchors have just been passed.

    Above them are the same layers for positions at which a word anchor has been passed as well.
    """

    def __init__(self, text: bytes, regex: Regex) -> None:
        super().__init__(text)
        self._is_small = regex.states <= _SMALL_AUTOMATON
        self._rounds = regex.anchors.count(LINE_START), regex.anchors.count(LINE_END)
        self._stride = self.size + 1
        self._layers = sum(self._rounds) + 1 if self._is_small else 2

    def forward(self, nodes: Nodes, starts: int) -> int:
        return self._merged(super().forward(nodes, starts))

    def backward(self, nodes: Nodes, ends: int) -> int:
        return self._merged(super().backward(nodes, ends))

    def tails(self, nodes: Nodes, ends: int) -> list[int]:
        return [self._merged(tail) for tail in super().tails(nodes, ends)]

    def _merged(self, layered: int) -> int:
        places = 0
        while layered:
            places |= layered & self.everywhere
            layered >>= self._stride
        return places

    def _read(self, node: bytes | ByteRun, places: int, forward: bool) -> int:
        if not node or (isinstance(node, ByteRun) and node.most == 0):
            return places
        if isinstance(node, ByteRun) and node.least == 0:
            return places | self._read(node._replace(least=1), places, forward)
        return super()._read(node, self._merged(places), forward)

    def _run_ahead(self, loop: Loop, entries: int, forward: bool) -> int:
        return 0  # The shortcut knows nothing of layers.

    def _pass_anchor(self, kind: str, places: int, forward: bool) -> int:
        passed = 0
        for layer in range(2 * self._layers):
            after_word, count = divmod(layer, self._layers)
            here = places >> layer * self._stride & self.anchored(kind)
            if kind not in (LINE_START, LINE_END):
                if not (after_word and self._is_small) and (forward or not count):
                    passed |= here << (self._layers + count) * self._stride
            elif not (after_word and forward):
                if self._is_small:
                    passed |= (here & self._with_more_rounds_than(count)) << (layer + 1) * self._stride
                else:
                    passed |= here << (after_word * self._layers + 1) * self._stride
        return passed

    def _with_more_rounds_than(self, count: int) -> int:
        at_start, at_end = self._rounds
        starts, ends = self.anchored(LINE_START), self.anchored(LINE_END)
        return starts * (at_start > count) | ends * (at_end > count) | (starts & ends) * (at_start + at_end > count)
