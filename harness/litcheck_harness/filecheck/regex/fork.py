"""An alternation, written out as branches that have no alternation in them."""

from collections.abc import Sequence

from litcheck_harness.filecheck.regex.flat import TooManyTries
from litcheck_harness.filecheck.regex.nodes import LINE_END, Alternation, ByteRun, Mark, Nodes, RegexAnchor, run_matcher

_Branch = tuple[bytes | ByteRun | RegexAnchor, ...]
_MOST_BRANCHES, _MOST_ENDS = 64, 64


class Fork:
    def __init__(self, words: Sequence[bytes], others: Sequence[_Branch] = (), hides_starts: bool = False) -> None:
        self._words, self._others = words, others
        self.hides_starts = hides_starts
        """Whether, at the start of a pattern, it may have the quirk that `starts` describes."""
        self.members, self.openings = b"".join(words), bytes([word[0] for word in words if word])
        """The bytes that it can match, and those that it can begin with."""
        self.least = int(all(words))
        """0 if it can match nothing."""
        for branch in others:
            may_be_empty = True
            for node in branch:
                if not isinstance(node, RegexAnchor):
                    self.members += node if isinstance(node, bytes) else node.members
                    if may_be_empty:
                        self.openings += node[:1] if isinstance(node, bytes) else node.members
                        may_be_empty = isinstance(node, ByteRun) and not node.least
            self.least &= not may_be_empty

    def ends(self, text: bytes, start: int, end: int) -> list[int]:
        """Where its matches at `start` end, the furthest first."""
        ends = [start + len(word) for word in self._words if text.startswith(word, start, end)]
        for branch in self._others:
            places = [start]
            for node in branch:
                if isinstance(node, bytes):
                    places = [place + len(node) for place in places if text.startswith(node, place, end)]
                elif isinstance(node, ByteRun):
                    places = _past_run(node, places, text, end)
                else:
                    places = [place for place in places if place == end or text.startswith(b"\n", place)]
                if not places:
                    break
            ends += places
        return sorted(set(ends), reverse=True) if len(ends) > 1 else ends


def fork_of(choice: Alternation) -> Fork | None:
    """None if it repeats a group, has a back-reference or an anchor other than `$`, or has too many branches."""
    if (branches := _written_out((choice,))) is None:
        return None
    from litcheck_harness.filecheck.regex.starts import may_hide_starts  # Most check files never need it.

    words, others = [], []
    for branch in branches:
        if len(texts := [node for node in branch if isinstance(node, bytes)]) == len(branch):
            words.append(b"".join(texts))
        else:
            others.append(branch)
    return Fork(words, others, may_hide_starts((choice,)))


def _written_out(nodes: Nodes) -> list[_Branch] | None:
    branches: list[_Branch] = [()]
    for node in nodes:
        if isinstance(node, Alternation):
            tails: list[_Branch] = []
            for branch in node.branches:
                if (inner := _written_out(branch)) is None:
                    return None
                tails += inner
            if len(branches) * len(tails) > _MOST_BRANCHES:
                return None
            branches = [head + tail for head in branches for tail in tails]
        elif isinstance(node, bytes | ByteRun) or (isinstance(node, RegexAnchor) and node.kind == LINE_END):
            branches = [(*branch, node) for branch in branches]
        elif not isinstance(node, Mark):
            return None
    return branches


def _past_run(run: ByteRun, places: list[int], text: bytes, end: int) -> list[int]:
    ends: list[int] = []
    for place in places:
        reach = run_matcher(run.members)(text, place, min(end, place + run.most)).end()
        if len(ends) + reach - place > _MOST_ENDS:
            raise TooManyTries
        ends += range(place + run.least, reach + 1)
    return ends
