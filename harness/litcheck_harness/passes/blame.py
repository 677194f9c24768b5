"""From the histories of one function under two builds to the pass after which they part.

    old:  input A    isel B    machine-cse -    si-peephole-sdwa C    greedy D
    new:  input A'   isel B    machine-cse -                          greedy E

B is the last text that both have, so that A and A' differ did not matter. The next change is `si-peephole-sdwa` on
one side and `greedy` on the other. With the two lists of passes aligned, `si-peephole-sdwa` comes first.
"""

import hashlib
from collections.abc import Callable, Sequence
from typing import NamedTuple

from litcheck_harness.causes.diff import hunks
from litcheck_harness.passes.dumps import INPUT, DumpedText, History, PassStep
from litcheck_harness.passes.spelling import Spelling

OUTPUT = "(output)"
"""Stands for all that comes after the last pass."""


class Parting(NamedTuple):
    name: str
    """A pass, INPUT or OUTPUT."""
    old: DumpedText | None = None
    new: DumpedText | None = None
    """The function right after that pass. None where no dump has it."""
    dump: str = ""
    """The file that reports the pass."""
    only_in: str = ""
    """`old` or `new`, if the other build does not run the pass at that place."""
    is_guess: bool = False
    """Whether the dumps begin too late to show that the function was the same before the pass."""


def find_parting(old: History, new: History, spellings: Sequence[Spelling]) -> Parting:
    """The first of the spellings under which the builds end with different texts decides."""
    for spelling in spellings:
        old_at, new_at = _last_in_common(old, new, spelling)
        old_next, new_next = _next_change(old, old_at), _next_change(new, new_at)
        if old_next is None and new_next is None:
            continue
        return _earlier_change(old, new, (old_at, new_at), (old_next, new_next))
    return Parting(OUTPUT)


def _last_in_common(old: History, new: History, spelling: Spelling) -> tuple[int, int]:
    """The positions of the last steps that gave the same text, or -1 twice."""
    # To respell a text is slow. Up to the last one that is equal as it stands, there is no need.
    old_from, new_from = _last_equal(old, new, (0, 0), lambda text: text.digest)

    def respelt(text: DumpedText) -> bytes:
        return hashlib.sha1(spelling(text.read())).digest()

    return _last_equal(old, new, (max(old_from, 0), max(new_from, 0)), respelt)


def _last_equal(
    old: History, new: History, starts: tuple[int, int], key: Callable[[DumpedText], bytes]
) -> tuple[int, int]:
    in_old = {}
    for at in range(starts[0], len(old)):
        if text := old[at].text:
            in_old[key(text)] = at
    for at in reversed(range(starts[1], len(new))):
        if (text := new[at].text) and (old_at := in_old.get(key(text))) is not None:
            return old_at, at
    return -1, -1


def _next_change(history: History, after: int) -> int | None:
    return next((at for at in range(after + 1, len(history)) if history[at].text), None)


def _earlier_change(
    old: History, new: History, common: tuple[int, int], following: tuple[int | None, int | None]
) -> Parting:
    old_places, new_places = _merged_order(old, new)
    old_next, new_next = following
    never = len(old) + len(new)
    old_place = never if old_next is None else old_places[old_next]
    new_place = never if new_next is None else new_places[new_next]
    place = min(old_place, new_place)

    old_step = _step_at(old, old_places, place)
    new_step = _step_at(new, new_places, place)
    step = new_step or old_step
    assert step
    only_in = ""
    if not (old_step and new_step):
        only_in = "old" if old_step else "new"
    old_text, new_text = _text_at(old, old_places, place), _text_at(new, new_places, place)
    is_guess = common[0] < 0 and step.name != INPUT
    return Parting(step.name, old_text, new_text, step.dump, only_in, is_guess)


def _merged_order(old: History, new: History) -> tuple[list[int], list[int]]:
    """The place of each step in one list of both builds' passes, which has those that both run once."""
    old_places: list[int] = []
    new_places: list[int] = []
    place = 0
    differing = hunks([step.name for step in old], [step.name for step in new])
    for gone, come in [*differing, (range(len(old), len(old)), range(0))]:
        while len(old_places) < gone.start:
            old_places.append(place)
            new_places.append(place)
            place += 1
        for places, steps in ((old_places, gone), (new_places, come)):
            places += range(place, place + len(steps))
            place += len(steps)
    return old_places, new_places


def _step_at(history: History, places: Sequence[int], place: int) -> PassStep | None:
    return history[places.index(place)] if place in places else None


def _text_at(history: History, places: Sequence[int], place: int) -> DumpedText | None:
    """The function as it is once all passes up to that place have run."""
    texts = [step.text for step, own in zip(history, places, strict=True) if own <= place and step.text]
    return texts[-1] if texts else None
