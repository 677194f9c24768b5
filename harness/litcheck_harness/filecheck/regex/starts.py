"""Where LLVM tries to start a match, which is not always the leftmost place.

LLVM scans to the earliest end of any match, and then looks for a start only from the last place at which its automaton
was in its initial state. A regex that begins with a choice such as `(a*|b)` is in that state again once it has read
the `b`. So `(a*|b)c` finds the `c` of "bc", and not the `b`.
"""

from collections.abc import Iterator

from litcheck_harness.filecheck.regex.nodes import (
    UNBOUNDED,
    Alternation,
    ByteRun,
    Loop,
    Node,
    Nodes,
    Reference,
    RegexAnchor,
)
from litcheck_harness.filecheck.regex.window import Traceless, Window


def candidate_starts(nodes: Nodes, window: Window) -> Iterator[int]:
    """Each later one is for the case that a back-reference refutes those before it."""
    starts = window.backward(nodes, window.everywhere)
    forgetful = _with_traceless_bytes(nodes)[0] if starts else nodes
    first = 0
    while starts >> first:
        if forgetful != nodes:
            ends, reached = window.trace(forgetful, window.everywhere >> first << first)
            first = (~reached & (ends ^ ends - 1)).bit_length() - 1
        later = starts >> first
        first += (later & -later).bit_length()
        yield first - 1


def may_hide_starts(nodes: Nodes) -> bool:
    return _with_traceless_bytes(nodes)[0] != nodes


def _with_traceless_bytes(nodes: Nodes) -> tuple[Nodes, bool]:
    """Marks the bytes whose reading leaves the automaton as it began. Also says whether `nodes` can match nothing."""
    marked = list(nodes)
    for index, node in enumerate(nodes):
        marked[index], may_be_empty = _marked(node)
        if not may_be_empty:
            return tuple(marked), False
    return tuple(marked), True


def _marked(node: Node) -> tuple[Node, bool]:
    if isinstance(node, Loop):
        body, may_be_empty = _with_traceless_bytes(node.body)
        return node if body == node.body else Loop(body), may_be_empty
    if isinstance(node, Reference):
        shape, may_be_empty = _with_traceless_bytes(node.shape)
        return node if shape == node.shape else Reference(node.group, shape), may_be_empty
    if isinstance(node, Alternation):
        results = [_with_traceless_bytes(branch) for branch in node.branches]
        *others, last = (branch for branch, _ in results)
        may_be_empty = any(empty for _, empty in results)
        branches = (*others, _ending_tracelessly(last) if may_be_empty else last)
        return node if branches == node.branches else Alternation(branches), may_be_empty
    return node, node.least == 0 if isinstance(node, ByteRun) else not isinstance(node, bytes | RegexAnchor)


def _ending_tracelessly(branch: Nodes) -> Nodes:
    last = branch[-1] if branch else None
    if isinstance(last, bytes):
        return (*branch[:-1], last[:-1], Traceless(last[-1:]))
    if isinstance(last, ByteRun) and last.least and last.most != UNBOUNDED:
        return (*branch[:-1], ByteRun(last.members, last.least - 1, last.most - 1), Traceless(last.members))
    return branch
