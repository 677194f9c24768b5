"""The net under each kind's rules for finding functions: the instructions that were printed and that no block holds."""

import re
from collections import Counter
from collections.abc import Iterator

from litcheck_update.generators.generator import CheckGenerator, covers
from litcheck_update.generators.task import Run


def stray_warnings(generator: CheckGenerator, run: Run) -> Iterator[str]:
    strays = list(_strays(generator, run))
    extents = list(generator.task.kind.find_functions(run.output, generator.defined)) if strays else []
    by_function: dict[str | None, str] = {}
    counts: Counter[str | None] = Counter()
    for stray in strays:
        while extents and extents[0].end <= stray.start():
            extents.pop(0)
        name = extents[0].name if extents and extents[0].start <= stray.start() else None
        # A function that got no block at all is reported as a gap, or was left out on purpose.
        if name is None or covers(generator.written, run, name) or name not in generator.printed_by[run]:
            by_function.setdefault(name, " ".join(stray[0].split()))
            counts[name] += 1
    for name, first in by_function.items():
        amount = f"{counts[name]} instructions, from `{first}` on," if counts[name] > 1 else f"`{first}`"
        yield f"RUN at line {run.line} does not check {amount} {f'in {name}' if name else 'outside every function'}"


def _strays(generator: CheckGenerator, run: Run) -> Iterator[re.Match[str]]:
    if code := generator.code_in(run):
        done, whole = 0, len(run.output)
        for start, end in sorted([*(function.span for function in generator.found_in[run] or ()), (whole, whole)]):
            yield from code.finditer(run.output, done, start)
            done = max(done, end)
