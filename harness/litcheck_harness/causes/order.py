"""What differs in the order of the lines that a function has kept. A move that may break it has a name of its own."""

from collections.abc import Callable, Iterator

from litcheck_harness.causes.difference import Difference
from litcheck_harness.causes.listing import CodeLine
from litcheck_harness.causes.pairing import Pairing


def order_differences(pairing: Pairing) -> Iterator[Difference]:
    kept = [at for at in sorted(pairing.forward) if pairing.old.lines[at].role in ("instruction", "label")]
    now = sorted(kept, key=pairing.forward.__getitem__)
    if kept == now:
        return
    lines = pairing.old.lines

    def latest(order: list[int], is_marker: Callable[[CodeLine], bool]) -> dict[int, int | None]:
        """For each line, the nearest marker or label above it."""
        found: dict[int, int | None] = {}
        marker = None
        for at in order:
            found[at] = marker
            if lines[at].role == "label" or is_marker(lines[at]):
                marker = at
        return found

    if [at for at in kept if lines[at].role == "label"] != [at for at in now if lines[at].role == "label"]:
        yield Difference("basic blocks in another order")
    old_block, new_block = latest(kept, lambda _: False), latest(now, lambda _: False)
    instructions = [at for at in kept if lines[at].role == "instruction"]
    stayed = [at for at in instructions if old_block[at] == new_block[at]]
    if len(stayed) < len(instructions):
        yield Difference("instructions move to another basic block")

    labels = [at for at in kept if lines[at].role == "label"]
    kept = sorted([*labels, *stayed])
    now = sorted(kept, key=pairing.forward.__getitem__)
    old_store, new_store = (latest(order, lambda line: line.is_ordered) for order in (kept, now))
    if any(old_store[at] != new_store[at] for at in stayed if lines[at].is_load or lines[at].is_ordered):
        yield Difference("a load or store moves past a store or call")
    old_wait, new_wait = (latest(order, lambda line: line.is_wait) for order in (kept, now))
    for at in stayed:
        wait = old_wait[at]
        if wait is not None and wait != new_wait[at] and pairing.forward[wait] > pairing.forward[at]:
            yield Difference(f"an instruction moves above the {lines[wait].operation} that it followed")
    old_next, new_next = (latest(order[::-1], lambda line: line.is_wait) for order in (kept, now))
    for at in stayed:
        wait = old_next[at]
        is_access = lines[at].is_load or lines[at].is_store
        if is_access and wait is not None and wait != new_next[at] and pairing.forward[wait] < pairing.forward[at]:
            yield Difference(f"a load or store moves below the {lines[wait].operation} that followed it")
    for at in stayed:
        if _overtakes_its_operand(pairing, at):
            yield Difference(f"{lines[at].operation} now stands above the instruction whose result it reads")
    old_above, new_above = (latest(order, lambda _: True) for order in (kept, now))
    if any(old_above[at] != new_above[at] for at in stayed):
        yield Difference("instructions in another order")


def _overtakes_its_operand(pairing: Pairing, old: int) -> bool:
    """A register would then hold another value, which wiring.py tells. A value of IR keeps its name."""
    line = pairing.old.lines[old]
    if not line.is_virtual or line.operation.lower() in ("phi", "g_phi"):
        return False
    for producer in pairing.old.producers(old):
        is_kept_above = producer < old and producer in pairing.forward
        if is_kept_above and pairing.old.lines[producer].role == "instruction":
            is_in_one_block = not pairing.old.are_apart(producer, old)
            if is_in_one_block and pairing.forward[producer] > pairing.forward[old]:
                return True
    return False
