"""Looks for one pattern in one range of the input, and keeps the values of variables."""

from collections.abc import Mapping
from typing import TypeVar

from harness.filecheck.blocks import Block, expression_key
from harness.filecheck.directives import Directive
from harness.filecheck.names import LINE
from harness.filecheck.numeric.expression import evaluate
from harness.filecheck.numeric.format import Format
from harness.filecheck.pattern import Pattern, Translation
from harness.filecheck.pattern_reader import EMPTY_LINE
from harness.filecheck.regex import flat
from harness.filecheck.regex.nodes import BadRegex
from harness.filecheck.regex.parser import escape, parse_regex
from harness.filecheck.source import Complaint

_OVERFLOW = "unable to substitute variable or numeric expression: overflow error"
_Value = TypeVar("_Value")


def _forget(variables: dict[bytes, _Value], survivors: int, kept: bytes | tuple[bytes, ...]) -> int:
    """Keeps the names that start with `kept`, and counts them. The first `survivors` are known to."""
    newer = [variables.popitem() for _ in range(len(variables) - survivors)]
    variables.update((name, value) for name, value in newer if name.startswith(kept))
    return len(variables)


class Searcher:
    def __init__(
        self,
        text: bytes,
        ignore_case: bool,
        strings: Mapping[bytes, bytes],
        numbers: Mapping[bytes, int],
        tracks_line: bool = False,
    ) -> None:
        self._exact, self._ignore_case, self._tracks_line = text, ignore_case, tracks_line
        self._text = text.lower() if ignore_case else text
        self._strings, self._numbers = dict(strings), dict(numbers)
        self._survivors: tuple[int, int] | None = None
        self._translations: dict[Pattern, Translation] = {}
        self.captured: dict[bytes, tuple[int, int]] = {}
        """Where in the input each variable was last defined."""

    def forget_local_variables(self) -> None:
        # LLVM forgets `@LINE` only once.
        kept = b"$" if self._survivors is None else (b"$", LINE)
        strings, numbers = self._survivors or (0, 0)
        self._survivors = _forget(self._strings, strings, kept), _forget(self._numbers, numbers, kept)

    def find(self, directive: Directive, pattern: Pattern, start: int, end: int) -> tuple[int, int] | None:
        """The first match, whose variables it defines. None also if the pattern has `faults`."""
        if fixed := pattern.fixed:
            found = self._text.find(fixed.lower() if self._ignore_case else fixed, start, end)
            return None if found < 0 else (found, found + len(fixed))
        # `@LINE` keeps its value until a pattern with substitutions sets it, which only an implicit check can notice.
        if directive.line and (not self._tracks_line or pattern.uses):
            self._numbers[LINE] = directive.line
        if not (plan := pattern.plan):
            return self._find_empty_line(start, end) if pattern is EMPTY_LINE else self._find_regex(pattern, start, end)
        template, runs, anchors, captures = plan
        try:
            filled = template % self._strings
        except KeyError:
            if (values := self._with_expressions(pattern)) is None:
                return None
            filled = template % values
        literals = (filled.lower() if self._ignore_case else filled).split(b"\n")
        if len(literals) != len(runs) + 1 or not filled:
            return self._find_regex(pattern, start, end)
        if not (runs or anchors):
            found = self._text.find(literals[0], start, end)
            return None if found < 0 else (found, found + len(filled))
        try:
            places = flat.search(literals, runs, anchors, self._text, start, end)
        except flat.TooManyTries:
            return self._find_regex(pattern, start, end)
        if not places:
            return None
        for name, format, first, before, last, after in captures:
            self._define(name, format, places[first] + len(literals[first]) - before, places[last] + after)
        return places[0], places[-1] + len(literals[-1])

    def _define(self, name: bytes, format: Format | None, start: int, end: int) -> None:
        self.captured[name] = start, end
        if format:
            self._numbers[name] = format.read(self._exact[start:end])
        else:
            self._strings[name] = self._exact[start:end]

    def _with_expressions(self, pattern: Pattern) -> dict[bytes, bytes] | None:
        """Every value that the pattern's template needs, if each has one."""
        values = {}
        for text, block in zip(pattern.pieces[1::2], pattern.blocks, strict=True):
            if block.uses:
                if (value := self.value(block)) is None:
                    return None
                values[expression_key(text) if block.expression else block.uses] = value
        return values

    def _find_empty_line(self, start: int, end: int) -> tuple[int, int] | None:
        found = self._text.find(b"\n\n", start, end)
        if found >= 0:
            return found + 1, found + 1
        return (end, end) if self._text.endswith(b"\n", start, end) else None

    def _find_regex(self, pattern: Pattern, start: int, end: int) -> tuple[int, int] | None:
        from harness.filecheck.regex import bitset  # Most check files never need it.

        if (regex := self.regex(pattern)) is None:
            return None
        try:
            slots = bitset.search(parse_regex(regex, self._ignore_case), self._text, self._exact, start, end)
        except BadRegex:  # Such as the empty regex, when every variable is empty. LLVM finds it nowhere.
            return None
        if not slots:
            return None
        for name, (format, group) in self._translations[pattern].captures.items():
            self._define(name, format, slots[2 * group], slots[2 * group + 1])
        return slots[0], slots[1]

    def regex(self, pattern: Pattern) -> bytes | None:
        """What the pattern looks for now, if each of its variables has a value."""
        if pattern not in self._translations:
            self._translations[pattern] = pattern.translate()
        regex = []
        for part in self._translations[pattern].parts:
            if isinstance(part, bytes):
                regex.append(part)
            elif (value := self.value(part)) is not None:
                regex.append(escape(value))
            else:
                return None
        return b"".join(regex)

    def value(self, block: Block) -> bytes | None:
        """The text that a variable or expression stands for now, if it has one."""
        if not block.format:
            return self._strings.get(block.uses or b"")
        number = evaluate(block.expression, self._numbers)
        try:
            return None if isinstance(number, list) else block.format.write(number)
        except OverflowError:
            return None

    def faults(self, directive: Directive, pattern: Pattern) -> tuple[Complaint, ...]:
        """Why some of a pattern's variables and expressions have no value."""
        faults: list[tuple[str, int]] = []
        for block, start, end in pattern.substitutions():
            if block.uses is None or self.value(block) is not None:
                continue
            if not block.format:
                faults.append((f"undefined variable: {block.uses.decode()}", start + 2))
                continue
            reasons = evaluate(block.expression, self._numbers)
            for reason in reasons if isinstance(reasons, list) else [None]:
                if reason:
                    faults.append((f"undefined variable: {reason.name.decode()}", start + reason.start))
                else:
                    faults.append((_OVERFLOW, end - 2 - len(block.uses)))
        return tuple(Complaint(message, directive.source, directive.offset + at) for message, at in faults)
