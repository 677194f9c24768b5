"""The net under each kind's rules for finding functions: the instructions that were printed and that no block holds."""

import re
from collections import deque
from collections.abc import Iterator

from litcheck_update.generators.generator import CheckGenerator, covers
from litcheck_update.generators.task import Run


def uncovered_warnings(generator: CheckGenerator, run: Run) -> Iterator[str]:
    for name, instructions in _by_function(generator, run).items():
        # A function that got no block at all is reported as a gap, or was left out on purpose.
        if name in generator.printed_by[run] and not covers(generator.written, run, name):
            continue
        first = " ".join(instructions[0].split())
        amount = f"{len(instructions)} instructions, from `{first}` on," if len(instructions) > 1 else f"`{first}`"
        place = f"in {name}" if name else "outside every function"
        yield f"RUN at line {run.line} does not check {amount} {place}"


def _by_function(generator: CheckGenerator, run: Run) -> dict[str, list[str]]:
    """Those outside every function have the empty name."""
    uncovered = list(_uncovered(generator, run))
    if not uncovered:
        return {}
    extents = deque(generator.task.kind.find_functions(run.output, generator.defined))
    found: dict[str, list[str]] = {}
    for instruction in uncovered:
        while extents and extents[0].end <= instruction.start():
            extents.popleft()
        is_inside = extents and extents[0].start <= instruction.start()
        found.setdefault(extents[0].name if is_inside else "", []).append(instruction[0])
    return found


def _uncovered(generator: CheckGenerator, run: Run) -> Iterator[re.Match[str]]:
    instruction = generator.instructions_in(run)
    if instruction is None:
        return
    done = 0
    for start, end in sorted(function.span for function in generator.functions(run)):
        yield from instruction.finditer(run.output, done, start)
        done = max(done, end)
    yield from instruction.finditer(run.output, done)
