"""A regex in the syntax of Python's `re`, whose search takes the same turns as LLVM's for back-references."""

import re
from functools import lru_cache

from litcheck_harness.filecheck.regex.nodes import (
    LINE_END,
    LINE_START,
    UNBOUNDED,
    Alternation,
    ByteRun,
    Mark,
    Nodes,
    Reference,
    Regex,
    RegexAnchor,
    byte_class,
)

_MOST_TURNS = 8


@lru_cache(maxsize=64)
def compiled(regex: Regex) -> re.Pattern[bytes] | None:
    """None if a group is repeated or there are many turns to take, for `re` could then need exponential time.

    A `^` before all else and a `$` after it are left out: the caller tries only the starts and ends that they allow.
    """
    nodes = _flattened(regex.nodes)
    marks = [node.slot for node in nodes if isinstance(node, Mark)]
    turns = sum(
        isinstance(node, Alternation) or (isinstance(node, ByteRun) and node.least < node.most) for node in nodes
    )
    if turns > _MOST_TURNS or sorted(marks) != [*range(2, 2 * regex.groups + 2)]:
        return None
    from_line_start, to_line_end = regex.nodes[0] == RegexAnchor(LINE_START), regex.nodes[-1] == RegexAnchor(LINE_END)
    parts = _parts(regex.nodes[from_line_start : len(regex.nodes) - to_line_end])
    return None if None in parts else re.compile(b"".join(filter(None, parts)))


def _flattened(nodes: Nodes) -> Nodes:
    inner = (_flattened(branch) for node in nodes if isinstance(node, Alternation) for branch in node.branches)
    return (*nodes, *(node for branch in inner for node in branch))


def _parts(nodes: Nodes) -> list[bytes | None]:
    """With None for what `re` would read in another way."""
    parts: list[bytes | None] = []
    for node in nodes:
        if isinstance(node, bytes):
            parts.append(re.escape(node))
        elif isinstance(node, ByteRun):
            most = b"" if node.most == UNBOUNDED else b"%d" % node.most
            parts.append(b"%s{%d,%s}" % (byte_class(node.members), node.least, most))
        elif isinstance(node, Mark):
            parts.append(b")" if node.slot % 2 else b"(")
        elif isinstance(node, Reference):
            parts.append(b"(?:\\%d)" % node.group)
        elif isinstance(node, Alternation):
            for index, branch in enumerate(node.branches):
                parts += [b"|" if index else b"(?:", *_parts(branch)]
            parts.append(b")")
        else:
            parts.append(None)
    return parts
