"""Writes new text for checks in the author's manner: with their variables, their blanks and their indentation."""

import re
from itertools import accumulate, groupby

from litcheck_harness.mending.checkers import CheckerRules
from litcheck_harness.mending.placement import Placement
from litcheck_harness.mending.rewording import LINE_END, Rewording

_VALUE_NAME = re.compile(rb"([%!][\w.$-]*\w)")
_READ_BY_OTHERS = re.compile(
    rb"(?:(?<=RUN)|(?<=XFAIL)|(?<=REQUIRES)|(?<=UNSUPPORTED)|(?<=ALLOW_RETRIES)|(?<=DEFINE)):|(?<=END)\.$|(?<=\*)/|\\$"
)
"""The last mark of one of lit's keywords, of the end of a C comment, and of a line that C joins with the next."""


class Speller:
    """For the checks of one label. It is told of each definition in turn."""

    def __init__(self, rules: CheckerRules) -> None:
        self._rules = rules
        self._uses: dict[bytes, bytes] = {}
        """From a value to the text that stands for it: from `%5` to `%[[SUM]]`, and from `5` to `[[SUM]]`."""
        self._values: dict[bytes, list[bytes]] = {}

    def learn(self, placement: Placement) -> None:
        if not placement.found:
            return
        pattern = placement.check.pattern
        for before, block in zip(pattern.pieces[::2], pattern.blocks, strict=False):
            value = placement.found.values.strings.get(block.defines or b"")
            if not block.defines or not value:
                continue
            for earlier in self._values.get(block.defines, ()):
                self._uses.pop(earlier, None)
            sigil = before[-1:] if before.endswith((b"%", b"!")) else b""
            self._values[block.defines] = [value, sigil + value]
            self._uses[value] = b"[[%s]]" % block.defines
            self._uses[sigil + value] = b"%s[[%s]]" % (sigil, block.defines)

    def line(self, text: bytes) -> bytes:
        """A pattern for a text of the output."""
        parts = _VALUE_NAME.split(text)
        for index, part in enumerate(parts):
            parts[index] = self._uses.get(part, part) if index % 2 else self._rules.escaped(part)
        return _READ_BY_OTHERS.sub(_as_regex, b"".join(parts))

    def reworded(self, rewording: Rewording) -> bytes:
        check = rewording.check
        offsets = [0, *accumulate(len(atom.text) for atom in check.atoms)]
        spelt = b""
        for is_kept, grouped in groupby(rewording.fit.pieces, lambda piece: piece.is_kept):
            pieces = list(grouped)
            atoms = [piece.atom for piece in pieces if piece.atom is not None]
            text = b"".join(piece.text for piece in pieces)
            if is_kept:
                text = check.as_written(offsets[atoms[0]], offsets[atoms[-1] + 1])
            elif text in self._uses and any(check.atoms[atom].block for atom in atoms):
                text = self._uses[text]
            elif not check.directive.literal:
                text = self.line(text)
            spelt = _joined(spelt, text, check.directive.literal)
        tail = rewording.tail if rewording.tail == LINE_END or check.directive.literal else self.line(rewording.tail)
        spelt = _joined(spelt, tail, check.directive.literal)
        return spelt if check.keeps_blanks and check.pattern.edges is not None else spelt.strip(b" \t")


def _as_regex(mark: re.Match[bytes]) -> bytes:
    return b"{{%s}}" % re.escape(mark[0])


def _joined(before: bytes, after: bytes, is_literal: bool) -> bytes:
    """Two braces in a row would start a regex."""
    if before.endswith(b"{") and after.startswith(b"{") and not is_literal:
        return before[:-1] + rb"{{\{}}" + after
    return before + after
