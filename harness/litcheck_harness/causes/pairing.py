"""Guesses which old line became which new one."""

import re
from collections import Counter, defaultdict, deque
from collections.abc import Callable, Hashable, Iterator, Sequence
from itertools import islice, pairwise

from litcheck_harness.causes.diff import distance, longest_common, longest_rising
from litcheck_harness.causes.figures import COST
from litcheck_harness.causes.flow import Flow, ReachingDefinition
from litcheck_harness.causes.listing import CodeLine

_CANDIDATES = 20
"""How many lines of the same operation are weighed against each other. This keeps the time linear."""

_NUMBER = re.compile(r"\b\d+\b")
_Key = Callable[[CodeLine], Hashable]


class Pairing:
    """Lines are known by their positions. Those without a partner were removed or added."""

    def __init__(self, old: Flow, new: Flow) -> None:
        self.old, self.new = old, new
        self.forward: dict[int, int] = {}
        self.backward: dict[int, int] = {}

    def add(self, old: int, new: int) -> None:
        self.forward[old], self.backward[new] = new, old

    def remove(self, old: int) -> None:
        del self.backward[self.forward.pop(old)]

    def in_new(self, origin: ReachingDefinition) -> ReachingDefinition | None:
        """What the new function calls an origin of the old one. None if its line is gone."""
        if origin.line is None:
            return origin
        return ReachingDefinition(self.forward[origin.line], origin.which) if origin.line in self.forward else None

    def gaps(self) -> Iterator[tuple[list[int], list[int]]]:
        """The lines without a partner between each two that kept their order."""
        pairs = sorted(self.forward.items())
        steady = [pairs[position] for position in longest_rising([new for _, new in pairs])]
        for start, end in pairwise([(-1, -1), *steady, (len(self.old.lines), len(self.new.lines))]):
            if end[0] - start[0] > 1 or end[1] - start[1] > 1:
                gone = [at for at in range(start[0] + 1, end[0]) if at not in self.forward]
                come = [at for at in range(start[1] + 1, end[1]) if at not in self.backward]
                yield gone, come

    def unpaired(self) -> tuple[list[int], list[int]]:
        gone = [at for at in range(len(self.old.lines)) if at not in self.forward]
        return gone, [at for at in range(len(self.new.lines)) if at not in self.backward]


def by_text(old: Flow, new: Flow) -> Pairing:
    """Right where values and registers have kept their names."""
    pairing = Pairing(old, new)
    _pair_in_order(pairing, *pairing.unpaired(), lambda line: line.text)
    _pair_in_gaps(pairing, lambda line: (line.operation, line.names) if line.names else line.text)
    _pair_the_rest(pairing)
    return pairing


def by_value(old: Flow, new: Flow) -> Pairing:
    """Right where they have not: first come the lines that alone compute their value, wherever they are."""
    pairing = Pairing(old, new)
    numbers: dict[Hashable, int] = {}
    old_values, new_values = old.value_numbers(numbers), new.value_numbers(numbers)
    in_old, in_new = Counter(old_values), Counter(new_values)
    places = {value: at for at, value in enumerate(new_values) if in_old[value] == 1 == in_new[value]}
    for at, value in enumerate(old_values):
        if value in places:
            pairing.add(at, places[value])
    _pair_the_rest(pairing)
    return pairing


def _pair_the_rest(pairing: Pairing) -> None:
    _pair_in_gaps(pairing, lambda line: line.nameless)
    _pair_moved(pairing, lambda line: line.text)
    _pair_moved(pairing, lambda line: line.nameless)
    _pair_in_gaps(pairing, lambda line: COST.sub("", line.code) if line.role == "instruction" else line.role)
    for gone, come in list(pairing.gaps()):
        _pair_edited(pairing, gone, come)
    for gone, come in list(pairing.gaps()):
        _pair_replaced(pairing, gone, come)


def _pair_in_gaps(pairing: Pairing, key: _Key) -> None:
    for gone, come in list(pairing.gaps()):
        _pair_in_order(pairing, gone, come, key)


def _pair_in_order(pairing: Pairing, gone: Sequence[int], come: Sequence[int], key: _Key) -> None:
    for old, new in _alike_in_order(pairing, gone, come, key):
        pairing.add(old, new)


def _alike_in_order(pairing: Pairing, gone: Sequence[int], come: Sequence[int], key: _Key) -> list[tuple[int, int]]:
    if not gone or not come:
        return []
    old_keys = [key(pairing.old.lines[at]) for at in gone]
    new_keys = [key(pairing.new.lines[at]) for at in come]
    return [(gone[old], come[new]) for old, new in longest_common(old_keys, new_keys)]


def _pair_moved(pairing: Pairing, key: _Key) -> None:
    gone, come = pairing.unpaired()
    waiting: dict[Hashable, deque[int]] = defaultdict(deque)
    for at in come:
        waiting[key(pairing.new.lines[at])].append(at)
    for at in gone:
        line = pairing.old.lines[at]
        partners = waiting.get(key(line), ())
        for partner in islice(partners, _CANDIDATES):
            # In IR two lines that look alike, far apart and with other operands, have nothing to do with each other.
            if not line.is_virtual or _reads_the_same(pairing, at, partner):
                pairing.add(at, partner)
                waiting[key(line)].remove(partner)
                break


def _reads_the_same(pairing: Pairing, old: int, new: int) -> bool:
    if pairing.old.lines[old].role == "label":
        return pairing.old.lines[old].text == pairing.new.lines[new].text
    return [pairing.in_new(origin) for origin in pairing.old.origins[old]] == pairing.new.origins[new]


def _pair_edited(pairing: Pairing, gone: Sequence[int], come: Sequence[int]) -> None:
    """Each new line takes the most similar old one of the same operation."""
    waiting: dict[str, list[int]] = defaultdict(list)
    for at in gone if come else ():
        waiting[pairing.old.lines[at].operation].append(at)
    for at in come:
        line = pairing.new.lines[at]
        if candidates := waiting.get(line.operation):
            distances = [distance(pairing.old.lines[old].text, line.text) for old in candidates[:_CANDIDATES]]
            pairing.add(candidates.pop(distances.index(min(distances))), at)


def _pair_replaced(pairing: Pairing, gone: Sequence[int], come: Sequence[int]) -> None:
    """Another opcode with the same operands, unless it is a part of a larger rewrite: `andn` -> `not`, `and`."""
    pairs = _alike_in_order(pairing, gone, come, lambda line: (line.role, _NUMBER.sub("", line.operands)))
    other_gone = set(gone).difference(old for old, _ in pairs)
    other_come = set(come).difference(new for _, new in pairs)
    for old, new in pairs:
        if other_gone.isdisjoint(pairing.old.producers(old)) and other_come.isdisjoint(pairing.new.producers(new)):
            pairing.add(old, new)
