"""Regex text to nodes, refusing what LLVM refuses and in its words."""

import re
from functools import lru_cache

from litcheck_harness.filecheck.limits import MAX_NESTING, MAX_REGEX_COPIES, OWN_LIMIT
from litcheck_harness.filecheck.regex.brackets import parse_bracket
from litcheck_harness.filecheck.regex.nodes import (
    ANY_IN_LINE,
    UNBOUNDED,
    Alternation,
    BadRegex,
    ByteRun,
    Loop,
    Mark,
    Node,
    Nodes,
    Reference,
    Regex,
    RegexAnchor,
    RegexTooLarge,
    fresh_copy,
)

_MAX_COUNT = 255
_BAD_REPEAT = "repetition-operator operand invalid"
_BAD_COUNT = "invalid repetition count(s)"
_BAD_PARENTHESES = "parentheses not balanced"
_BAD_REFERENCE = "invalid backreference number"
_SPECIAL = b"\\()^$|*+?.[]{}\0"
_REPEATS = {b"*": (0, UNBOUNDED), b"+": (1, UNBOUNDED), b"?": (0, 1)}
_REPEAT = re.compile(rb"[*+?]|\{(\d+)(,\d*)?")
_REFERENCE = re.compile(rb"\\[1-9]")
# Stops short of the last byte before a repetition, which applies to that byte alone.
_PLAIN_TEXT = re.compile(rb"(?:[^\\()^$|*+?.[{](?![*+?{]))+")


def escape(text: bytes) -> bytes:
    for code in _SPECIAL:
        if code in text:
            text = text.replace(b"%c" % code, b"\\%c" % code)
    return text


@lru_cache(maxsize=1024)
def parse_regex(text: bytes, ignore_case: bool) -> Regex:
    """Raises BadRegex. With `ignore_case` the result is for matching against lower-case input."""
    parser = _Parser(text, ignore_case)
    nodes = parser.alternatives(depth=0)
    anchors = parser.anchors
    return Regex(
        nodes,
        parser.groups,
        frozenset(parser.referenced),
        spans_lines=parser.spans_lines or b"\n" in text,
        states=parser.states,
        anchors=anchors,
        may_stack_anchors=bool(anchors) and (parser.copied > 0 or (len(anchors) > 1 and bool(anchors.strip("^$")))),
    )


class _Parser:
    def __init__(self, text: bytes, ignore_case: bool) -> None:
        self.text, self.at, self.ignore_case = text, 0, ignore_case
        self.groups = 0
        self.referenced: set[int] = set()
        self.spans_lines = False
        self._closed: dict[int, tuple[Nodes, int]] = {}
        self.anchors = ""
        self.states = 2
        self.copied = 0
        self._may_refer_back = bool(_REFERENCE.search(text))

    def alternatives(self, depth: int) -> Nodes:
        branches = [self._sequence(depth)]
        while self._take(b"|"):
            branches.append(self._sequence(depth))
        if len(branches) == 1:
            return branches[0]
        self.states += 2 * len(branches)
        return (Alternation(tuple(branches)),)

    def _take(self, expected: bytes) -> bool:
        found = self.text.startswith(expected, self.at)
        self.at += found * len(expected)
        return found

    def _copy(self, nodes: Nodes, size: int) -> Nodes:
        self.copied += size
        if self.copied > MAX_REGEX_COPIES:
            raise RegexTooLarge(f"repetitions expand to more than {MAX_REGEX_COPIES} steps {OWN_LIMIT}")
        return fresh_copy(nodes)

    def _sequence(self, depth: int) -> Nodes:
        nodes: list[Node] = []
        literal = bytearray()
        stops = (b"|", b")") if depth else (b"|",)
        while self.at < len(self.text) and not self.text.startswith(stops, self.at):
            for node in self._piece(depth):
                if isinstance(node, bytes):
                    literal += node
                    continue
                nodes += [bytes(literal), node] if literal else [node]
                literal.clear()
        if literal:
            nodes.append(bytes(literal))
        if not nodes:
            raise BadRegex("empty (sub)expression")
        return tuple(nodes)

    def _piece(self, depth: int) -> Nodes:
        if plain := _PLAIN_TEXT.match(self.text, self.at):
            self.at = plain.end()
            return self._literal(plain[0])
        if _REPEAT.match(self.text, self.at):
            raise BadRegex(_BAD_REPEAT)
        before = self.states
        atom = self._atom(depth)
        repeat = _REPEAT.match(self.text, self.at)
        if not repeat:
            return atom
        if atom == (RegexAnchor("^"),):
            raise BadRegex(_BAD_REPEAT)
        size, (least, most) = self.states - before, self._counts(repeat)
        self.states = before + (size + 4 if repeat[0] == b"*" else _repeated_size(size, least, most))
        return self._repeated(atom, size, least, most)

    def _literal(self, text: bytes) -> Nodes:
        self.states += len(text)
        return (text.lower() if self.ignore_case else text,)

    def _atom(self, depth: int) -> Nodes:
        first = self.text[self.at : self.at + 1]
        self.at += 1
        match first:
            case b"(":
                return self._group(depth + 1)
            case b")":
                raise BadRegex(_BAD_PARENTHESES)
            case b"^" | b"$":
                return (self._anchor(first.decode()),)
            case b".":
                self.states += 1
                return (ByteRun(ANY_IN_LINE),)
            case b"[":
                return (self._bracket(),)
            case b"\\":
                return self._escaped()
        return self._literal(first)

    def _anchor(self, kind: str) -> RegexAnchor:
        self.states += 1
        self.anchors += kind
        return RegexAnchor(kind)

    def _bracket(self) -> Node:
        for kind in "<>":
            if self._take(f"[:{kind}:]]".encode()):
                return self._anchor(kind)
        self.states += 1
        members, self.at = parse_bracket(self.text, self.at, self.ignore_case)
        self.spans_lines |= b"\n" in members
        return members if len(members) == 1 else ByteRun(members)

    def _group(self, depth: int) -> Nodes:
        if depth > MAX_NESTING:
            raise RegexTooLarge(f"parentheses nested more than {MAX_NESTING} deep {OWN_LIMIT}")
        if self.at == len(self.text):
            raise BadRegex(_BAD_PARENTHESES)
        self.groups += 1
        group, before = self.groups, self.states
        body = () if self.text.startswith(b")", self.at) else self.alternatives(depth)
        if not self._take(b")"):
            raise BadRegex(_BAD_PARENTHESES)
        self._closed[group] = body, self.states - before
        self.states += 2
        return (Mark(2 * group), *body, Mark(2 * group + 1))

    def _escaped(self) -> Nodes:
        escaped = self.text[self.at : self.at + 1]
        if not escaped:
            raise BadRegex("trailing backslash (\\)")
        self.at += 1
        if escaped not in b"123456789":
            return self._literal(escaped)
        if (group := int(escaped)) not in self._closed:
            raise BadRegex(_BAD_REFERENCE)
        self.referenced.add(group)
        shape, size = self._closed[group]
        self.states += size + 2
        return (Reference(group, self._copy(shape, size + 2)),)

    def _counts(self, repeat: re.Match[bytes]) -> tuple[int, int]:
        self.at = repeat.end()
        if not repeat[1]:
            return _REPEATS[repeat[0]]
        least = most = _count(repeat[1])
        if repeat[2]:
            most = _count(repeat[2][1:]) if repeat[2][1:] else UNBOUNDED
        if least > most:
            raise BadRegex(_BAD_COUNT)
        if not self._take(b"}"):
            raise BadRegex(_BAD_COUNT if b"}" in self.text[self.at :] else "braces not balanced")
        return least, most

    def _repeated(self, atom: Nodes, size: int, least: int, most: int) -> Nodes:
        if most == 0:
            return ()
        if isinstance(atom[0], bytes | ByteRun):
            return (ByteRun(atom[0] if isinstance(atom[0], bytes) else atom[0].members, least, most),)
        # `(.|[[:space:]])*` is one run, which is far quicker to match. Only a back-reference could miss its group.
        if least <= 1 and most == UNBOUNDED and not self._may_refer_back and (members := _single_bytes(atom)):
            return (ByteRun(members, least, most),)
        if least == 0:
            return (Alternation((self._repeated(atom, size, 1, most), ())),)
        # LLVM's order, which decides what each copy captures: the optional copies stand before the last required one.
        required = [node for _ in range(least - 1) for node in self._copy(atom, size)]
        if most == UNBOUNDED:
            return (*required, Loop(atom))
        return (*required, *(Alternation((self._copy(atom, size), ())) for _ in range(most - least)), *atom)


def _single_bytes(nodes: Nodes) -> bytes | None:
    """The bytes that the nodes can match, if they always match exactly one."""
    unmarked = [node for node in nodes if not isinstance(node, Mark)]
    if len(unmarked) != 1:
        return None
    node = unmarked[0]
    if isinstance(node, bytes):
        return node if len(node) == 1 else None
    if isinstance(node, ByteRun):
        return node.members if node.least == node.most == 1 else None
    if not isinstance(node, Alternation):
        return None
    members: set[int] = set()
    for branch in node.branches:
        found = _single_bytes(branch)
        if found is None:
            return None
        members.update(found)
    return bytes(sorted(members))


def _repeated_size(size: int, least: int, most: int) -> int:
    if least == 0:
        return _repeated_size(size, 1, most) + 4 if most else 0
    return least * size + 2 if most == UNBOUNDED else most * size + 4 * (most - least)


def _count(digits: bytes) -> int:
    count = int(digits.lstrip(b"0")[:4] or b"0")
    if count > _MAX_COUNT:
        raise BadRegex(_BAD_COUNT)
    return count
