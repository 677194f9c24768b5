"""Looks for one pattern in one range of the input, with the engine that suits it."""

from collections.abc import Mapping

from litcheck_harness.filecheck.directives import Directive
from litcheck_harness.filecheck.number_format import Format
from litcheck_harness.filecheck.pattern import Pattern, Translation
from litcheck_harness.filecheck.pattern_reader import EMPTY_LINE
from litcheck_harness.filecheck.regex import branched, flat
from litcheck_harness.filecheck.regex.nodes import BadRegex, RegexTooLarge
from litcheck_harness.filecheck.regex.parser import escape, parse_regex
from litcheck_harness.filecheck.variables import Variables


class Searcher:
    def __init__(
        self, text: bytes, ignore_case: bool, strings: Mapping[bytes, bytes], numbers: Mapping[bytes, int]
    ) -> None:
        self._exact, self._ignore_case = text, ignore_case
        self._text = text.lower() if ignore_case else text
        self._translations: dict[Pattern, Translation] = {}
        self.variables = Variables(strings, numbers)
        self.notes_every_line = False
        """Whether to set `@LINE` also for patterns that do not read it, as an implicit check that does needs."""
        self.captured: dict[bytes, tuple[int, int]] = {}
        """Where in the input each variable was last defined."""

    def find(self, directive: Directive, pattern: Pattern, start: int, end: int) -> tuple[int, int] | None:
        """The first match, whose variables it defines. None also if a variable that it uses has no value."""
        text, strings = self._text, self.variables.strings
        if fixed := pattern.fixed:
            found = text.find(fixed.lower() if self._ignore_case else fixed, start, end)
            return None if found < 0 else (found, found + len(fixed))
        if pattern is EMPTY_LINE:
            return self._find_empty_line(start, end)
        if not (plan := pattern.plan) or self.notes_every_line:
            self.variables.note_line(directive, pattern)
            return self._find_regex(pattern, start, end)
        template, gaps, traits, captures = plan
        try:
            filled = template % strings
        except KeyError:
            self.variables.note_line(directive, pattern)
            try:
                filled = template % self.variables.for_template(pattern)
            except KeyError:
                return None
        literals = (filled.lower() if self._ignore_case else filled).split(b"\n")
        if len(literals) != len(gaps) + 1 or not filled:
            return self._find_regex(pattern, start, end)
        if not (gaps or traits):
            found = text.find(literals[0], start, end)
            return None if found < 0 else (found, found + len(filled))
        try:
            if traits & flat.BRANCHED:
                places = branched.search(literals, gaps, traits, text, self._exact, start, end)
            else:
                places = flat.search(literals, gaps, traits, text, start, end)  # type: ignore[arg-type]
        except flat.TooManyTries:
            return self._find_regex(pattern, start, end)
        if not places:
            return None
        for name, format, first, before, last, after in captures:
            self._define(name, format, places[first] + len(literals[first]) - before, places[last] + after)
        return places[0], places[-1] + len(literals[-1])

    def regex(self, pattern: Pattern) -> bytes | None:
        """What the pattern looks for now, if each of its variables has a value."""
        if pattern not in self._translations:
            self._translations[pattern] = pattern.translate()
        regex = []
        for part in self._translations[pattern].parts:
            if isinstance(part, bytes):
                regex.append(part)
            elif (value := self.variables.value(part)) is not None:
                regex.append(escape(value))
            else:
                return None
        return b"".join(regex)

    def _define(self, name: bytes, format: Format | None, start: int, end: int) -> None:
        self.captured[name] = start, end
        if format:
            self.variables.numbers[name] = format.read(self._exact[start:end])
        else:
            self.variables.strings[name] = self._exact[start:end]

    def _find_empty_line(self, start: int, end: int) -> tuple[int, int] | None:
        found = self._text.find(b"\n\n", start, end)
        if found >= 0:
            return found + 1, found + 1
        return (end, end) if self._text.endswith(b"\n", start, end) else None

    def _find_regex(self, pattern: Pattern, start: int, end: int) -> tuple[int, int] | None:
        from litcheck_harness.filecheck.regex import bitset  # Most check files never need it.

        if (regex := self.regex(pattern)) is None:
            return None
        try:
            slots = bitset.search(parse_regex(regex, self._ignore_case), self._text, self._exact, start, end)
        except RegexTooLarge:
            raise
        except BadRegex:  # Such as the empty regex, when every variable is empty. LLVM finds it nowhere.
            return None
        if not slots:
            return None
        for name, (format, group) in self._translations[pattern].captures.items():
            self._define(name, format, slots[2 * group], slots[2 * group + 1])
        return slots[0], slots[1]
