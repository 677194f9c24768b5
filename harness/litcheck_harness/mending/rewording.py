"""A check with other words, and the judgement of whether it still says what it said."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import dropwhile, product, takewhile

from litcheck_harness.filecheck.blocks import parse_block
from litcheck_harness.filecheck.names import Names
from litcheck_harness.filecheck.pattern import Pattern
from litcheck_harness.filecheck.searcher import Searcher
from litcheck_harness.filecheck.source import as_text
from litcheck_harness.mending.checks import HandCheck, Values
from litcheck_harness.mending.fitting import Fit, Freedom, Piece, PlacedAtom, fit
from litcheck_harness.mending.output import Found, ToolOutput
from litcheck_harness.mending.words import (
    WORD,
    are_of_one_sort,
    are_opposites,
    are_variants,
    is_number,
    is_word,
    without_serial_numbers,
)

LINE_END = b"{{$}}"
LOST_DIAGNOSTIC = "this diagnostic is no longer given"
_OPPOSITE = "the output now says the opposite"
_REST_OF_A_NAME = re.compile(rb"\.\w|(?<=\de)[+-]\d")
_MANY_WORDS = 10
_VALUE = re.compile(rb"%.*|[a-z]\d+")
_NO_VALUE = b"\n"
_NEXT_TOKEN = re.compile(rb"(?:\.\w+)+|(?<=\de)[+-]\d+| ?(?:%s|.)" % WORD.pattern)
_AFTER_A_NAME = re.compile(rb"[^ ,\n]+([ ,].*)$")
_VERDICT = re.compile(rb"(?i:true|false|no|not|cannot|never)|No[A-Z]\w+")
_NEGATED_VERB = re.compile(rb"\wn't\b")
_UNDEFINED = (b"undef", b"poison")
_ORDERING = frozenset((b"volatile", b"atomic"))


@dataclass(frozen=True)
class Rewording:
    check: HandCheck
    fit: Fit
    tail: bytes = b""
    """Text, or LINE_END, without which the new check would accept the old output too."""
    doubt: str | None = None
    """Why it must not be written."""
    old_line: bytes = b""
    """The line as the old check describes it."""

    @cached_property
    def pattern(self) -> Pattern:
        atoms, pieces, blocks = self.check.atoms, [b""], []
        for piece in self.fit.pieces:
            atom = atoms[piece.atom] if piece.atom is not None and piece.is_kept else None
            if atom and atom.block:
                pieces += [atom.text, b""]
                blocks.append(atom.block)
            else:
                pieces[-1] += atom.text if atom else piece.text
        if self.tail == LINE_END:
            pieces += [LINE_END, b""]
            blocks.append(parse_block(LINE_END, Names(), 0, False))
        else:
            pieces[-1] += self.tail
        return Pattern(pieces, blocks, self.check.pattern.edges)

    @cached_property
    def is_alike(self) -> bool:
        return self._is_alike_in(self.fit.pieces)

    @property
    def expects_another_diagnostic(self) -> bool:
        """Its file, its line and the word `error` are no likeness: any other error there has them too."""
        start = self.check.message_start
        if start is None:
            return False
        pieces = list(dropwhile(lambda piece: piece.atom is None or piece.atom < start, self.fit.pieces))
        words = [self.check.atoms[piece.atom] for piece in pieces if piece.atom is not None and not piece.is_kept]
        return any(word.is_word and not is_number(word.text) for word in words) and not self._is_alike_in(pieces)

    def _is_alike_in(self, pieces: Sequence[Piece]) -> bool:
        """Whether more of the check's words stay than go, or many stay. Another number or register is neither."""
        kept = changed = added = 0
        for piece in pieces:
            if piece.atom is None:
                added += is_word(piece.text)
                continue
            atom = self.check.atoms[piece.atom]
            if not (atom.is_word or (atom.block and (atom.block.uses or not piece.is_kept))):
                continue
            if piece.is_kept or (atom.is_word and not is_number(atom.text) and are_variants(atom.text, piece.text)):
                kept += 1
            elif not (atom.is_word and are_of_one_sort(atom.text, piece.text)):
                changed += 1
        return (kept > changed or kept >= _MANY_WORDS) and added <= 2 * kept + 1

    @cached_property
    def changes_its_point(self) -> bool:
        """Whether it is about another operation or symbol now, a constant is no longer one, or a value is undefined."""
        atoms = self.check.atoms
        for piece in self._changes:
            if piece.atom is None:
                continue
            was, now = atoms[piece.atom].text, piece.text or self.tail.strip()
            is_symbol = was.startswith(b"@") and without_serial_numbers(was) != without_serial_numbers(piece.text)
            if (piece.atom in self.check.operation or is_symbol) and not are_variants(was, piece.text):
                return True
            if now in _UNDEFINED and was not in _UNDEFINED:
                return True
            if is_number(was) and _VALUE.fullmatch(now):
                return True
        return not self.is_alike

    @property
    def _changes(self) -> list[Piece]:
        return [piece for piece in self.fit.pieces if not piece.is_kept]

    @property
    def words_gone(self) -> list[bytes]:
        atoms = [self.check.atoms[piece.atom] for piece in self._changes if piece.atom is not None]
        return [atom.text for atom in atoms if atom.is_word]

    @property
    def words_come(self) -> list[bytes]:
        return [piece.text for piece in self._changes if is_word(piece.text)]


def _drops_something(best: Fit) -> bool:
    return any(piece.atom is not None and not piece.text and not piece.is_kept for piece in best.pieces)


def slots_of(check: HandCheck, values: Values, output: ToolOutput) -> tuple[PlacedAtom, ...]:
    slots = []
    defined_here: dict[bytes, bytes] = {}
    for atom in check.atoms:
        block = atom.block
        if not block:
            slots.append(PlacedAtom(atom, atom.text))
        elif block.uses in defined_here:
            slots.append(PlacedAtom(atom, None, defined_here[block.uses]))
        elif block.uses:
            value = output.value(check, block, values)
            slots.append(PlacedAtom(atom, _NO_VALUE if value is None else value))
        else:
            slots.append(PlacedAtom(atom, None, block.regex))
            if block.defines and not block.format:
                defined_here[block.defines] = block.regex
    return tuple(slots)


def reword(
    check: HandCheck,
    slots: Sequence[PlacedAtom],
    values: Values,
    line: bytes,
    freedom: Freedom,
    *,
    settles_ties: bool = False,
) -> Rewording | None:
    """The cheapest change that fits the check to the line, with its doubts. `settles_ties` takes any of them."""
    best = fit([slot._replace(was=None) for slot in slots], line, freedom)
    # A wildcard may have swallowed what was added in the place of what went, and a definition another's value.
    # The old output tells these apart.
    if any(slot.was is not None for slot in slots) and (not best or best.is_one_of_two or _drops_something(best)):
        best = fit(slots, line, freedom) or best
    if not best:
        return None
    rewording = Rewording(check, best._replace(is_one_of_two=False) if settles_ties else best)
    is_cut_short = not rewording.fit.pieces[-1].text and not rewording.fit.pieces[-1].is_kept
    if not is_cut_short and (tail := _up_to_moved_words(rewording, line)):
        rewording = replace(rewording, tail=tail)
    elif (
        is_cut_short
        or _accepts_old_line(rewording, slots, values, line, freedom)
        or _ends_inside_a_name(rewording, line)
    ):
        following = _NEXT_TOKEN.match(line, rewording.fit.end)
        rewording = replace(rewording, tail=following[0] if following and following[0].strip() else LINE_END)
    doubt = _doubt(rewording, slots, values, line, freedom)
    return replace(rewording, doubt=doubt, old_line=_old_line(rewording, slots, line))


def _up_to_moved_words(rewording: Rewording, line: bytes) -> bytes:
    """`sub %a, %b` fits `sub %b, %a` most cheaply as `sub %b`. This gives the `, %a` that would go unchecked."""
    atoms, pieces, end = rewording.check.atoms, rewording.fit.pieces, rewording.fit.end
    dropped = {atoms[piece.atom].text for piece in pieces if piece.atom is not None and not piece.text}
    dropped.difference_update(piece.text for piece in pieces)
    for word in WORD.finditer(line, rewording.fit.end):
        if word[0] in dropped:
            dropped.remove(word[0])
            end = word.end()
    return line[rewording.fit.end : end]


def with_rest_of_value(check: HandCheck, values: Values, found: Found, output: ToolOutput) -> Rewording | None:
    """`label %[[EXIT:.*]]` becomes `label %[[EXIT:.*]], !prof !0`, if its value was `exit, !prof !0`."""
    block = check.atoms[-1].block
    value = found.values.strings.get(block.defines or b"", b"") if block else b""
    rest = _AFTER_A_NAME.match(value)
    if not rest:
        return None
    line = output.text[found.start : found.end - len(rest[1])]
    best = fit(slots_of(check, values, output), line, Freedom(0, whole_line=True, ignores_case=output.ignores_case))
    return best and Rewording(check, best._replace(is_one_of_two=False), rest[1])


def _doubt(
    rewording: Rewording, slots: Sequence[PlacedAtom], values: Values, line: bytes, freedom: Freedom
) -> str | None:
    if _accepts_old_line(rewording, slots, values, line, freedom) or _swallows_a_dropped_word(rewording, slots, line):
        return "only a looser check would match"
    if rewording.tail == LINE_END and rewording.check.directive.literal:
        return "only a looser check would match"
    for piece in rewording.fit.pieces:
        slot = None if piece.atom is None or piece.is_kept else slots[piece.atom]
        # A variable ties two lines together. Text in its place would pass a value that comes from anywhere.
        if slot and slot.atom.block and slot.text not in (None, _NO_VALUE):
            return f"its line no longer has the value of {as_text(slot.atom.text)}"
    if rewording.expects_another_diagnostic:
        return LOST_DIAGNOSTIC
    if rewording.fit.is_one_of_two and not freedom.may_change_blocks:
        return "it fits its line of the output in two ways"
    gone, come = (set(filter(_VERDICT.fullmatch, words)) for words in (rewording.words_gone, rewording.words_come))
    if gone != come and ((gone and come) or {word.lower() for word in gone | come} - {b"true", b"false"}):
        return _OPPOSITE
    if any(are_opposites(*words) for words in product(rewording.words_gone, rewording.words_come)):
        return _OPPOSITE
    if len(_NEGATED_VERB.findall(line)) != len(_NEGATED_VERB.findall(_old_line(rewording, slots, line))):
        return _OPPOSITE
    if lost := _ORDERING.intersection(rewording.words_gone).difference(WORD.findall(line)):
        return f"its line is no longer {as_text(min(lost))}"
    return None


def _accepts_old_line(
    rewording: Rewording, slots: Sequence[PlacedAtom], values: Values, line: bytes, freedom: Freedom
) -> bool:
    """Whether the new check matches the line as the old check describes it. Then it would be looser."""
    old_line = _old_line(rewording, slots, line)
    searcher = Searcher(old_line, freedom.ignores_case, values.strings, values.numbers)
    return searcher.find(rewording.check.directive, rewording.pattern, 0, len(old_line)) is not None


def _old_line(rewording: Rewording, slots: Sequence[PlacedAtom], line: bytes) -> bytes:
    parts = [line[: rewording.fit.start]]
    for piece in rewording.fit.pieces:
        if piece.atom is not None:
            slot = slots[piece.atom]
            parts.append(piece.text if piece.is_kept else slot.text or slot.was or b"0")
    return b"".join([*parts, line[rewording.fit.end :]])


def _swallows_a_dropped_word(rewording: Rewording, slots: Sequence[PlacedAtom], line: bytes) -> bool:
    """Whether a word that the check spelt out is still in the line, under a wildcard or past the new check's end."""
    dropped, covered = set(), set()
    for piece in takewhile(lambda piece: not (piece.is_kept and is_word(piece.text)), reversed(rewording.fit.pieces)):
        if piece.atom is not None and not piece.text:
            covered.update({slots[piece.atom].atom.text}.intersection(WORD.findall(line, rewording.fit.end)))
    for piece in rewording.fit.pieces:
        slot = None if piece.atom is None else slots[piece.atom]
        if slot and slot.atom.is_word and not piece.text:
            dropped.add(slot.atom.text)
        elif slot and slot.text is None and piece.is_kept:
            covered.update(set(WORD.findall(piece.text)).difference(WORD.findall(slot.was or b"")))
    return not dropped.difference(rewording.words_come).isdisjoint(covered)


def _ends_inside_a_name(rewording: Rewording, line: bytes) -> bool:
    """As `%a` would, if it became `%b` for `%b.lcssa`."""
    last, end = rewording.fit.pieces[-1], rewording.fit.end
    return not last.is_kept and is_word(last.text) and bool(_REST_OF_A_NAME.match(line, end))
