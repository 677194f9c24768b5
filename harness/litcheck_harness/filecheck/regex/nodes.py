"""A parsed regex: a sequence of nodes, in which `bytes` stands for literal text.

Parentheses are only marks in the sequence. LLVM gives each repetition or alternation in turn the longest text that
lets the rest match, whatever groups lie around it.
"""

import re
import sys
from collections.abc import Callable
from functools import cache, lru_cache
from typing import NamedTuple, TypeAlias

UNBOUNDED = sys.maxsize // 4
NOWHERE = -1
"""The start and end of a group that took no part in a match."""
ANY_IN_LINE = bytes(range(256)).replace(b"\n", b"")
LINE_START, LINE_END, WORD_START, WORD_END = "^", "$", "<", ">"
WORD = b"0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ_abcdefghijklmnopqrstuvwxyz"


class BadRegex(Exception):
    """The argument is the reason, in LLVM's words."""


class RegexTooLarge(BadRegex):
    """LLVM may well take it, so it must never count as a regex that matches nothing."""


class ByteRun(NamedTuple):
    """From `least` to `most` bytes, each one of `members`."""

    members: bytes
    least: int = 1
    most: int = 1


class RegexAnchor(NamedTuple):
    kind: str


class Mark(NamedTuple):
    """Group `slot // 2` starts here if `slot` is even, and ends here if it is odd."""

    slot: int


class Alternation:
    def __init__(self, branches: "tuple[Nodes, ...]") -> None:
        self.branches = branches


class Loop:
    """The body, once or more. No two places in a regex share a loop object."""

    def __init__(self, body: "Nodes") -> None:
        self.body = body


class Reference:
    """The text that a group matched. `shape` is a copy of the group, which that text must fit."""

    def __init__(self, group: int, shape: "Nodes") -> None:
        self.group, self.shape = group, shape


Node: TypeAlias = bytes | ByteRun | RegexAnchor | Mark | Alternation | Loop | Reference
Nodes: TypeAlias = tuple[Node, ...]


class Regex(NamedTuple):
    nodes: Nodes
    groups: int
    referenced: frozenset[int]
    spans_lines: bool
    states: int
    """The size of LLVM's automaton for it."""
    anchors: str
    """The kind of each anchor in its text."""
    may_stack_anchors: bool
    """Whether it has a word anchor beside others, or an anchor that is repeated."""


def fresh_copy(nodes: Nodes) -> Nodes:
    return tuple(map(_fresh_node, nodes))


def _fresh_node(node: Node) -> Node:
    if isinstance(node, Loop):
        return Loop(fresh_copy(node.body))
    if isinstance(node, Alternation):
        return Alternation(tuple(map(fresh_copy, node.branches)))
    if isinstance(node, Reference):
        return Reference(node.group, fresh_copy(node.shape))
    return node


@cache
def run_matcher(members: bytes) -> Callable[[bytes, int, int], re.Match[bytes]]:
    """Matches as many of `members` as there are, so it never fails."""
    return re.compile(byte_class(members) + b"*").match  # type: ignore[return-value]


@lru_cache(maxsize=1024)
def member_finder(members: bytes) -> Callable[[bytes, int, int], re.Match[bytes] | None]:
    return re.compile(byte_class(members)).search


def byte_class(members: bytes) -> bytes:
    """One of `members`, in the syntax of `re`. A short list compiles faster than a long one."""
    others = bytes(range(256)).translate(None, members)
    if not members or 0 < len(others) < len(members):
        return b"[^%s]" % re.escape(others)
    return b"[%s]" % re.escape(members)
