"""Tells an address from a constant that looks like one: a constant is the same when the tool is started again."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace

from litcheck_update.generators.task import Run

_LIKE_AN_ADDRESS = re.compile(r"0x(?:(?:5[5-9a-f]|6[0-4]|7[0-9a-f]|aa|ff)[0-9a-f]{10}\b|(?<=\W<0x)[0-9a-f]{6,}(?=>))")
"""Where Linux puts the heap and the stack, or in the brackets in which LLVM prints metadata that has no number."""


def with_addresses(runs: Sequence[Run], outputs_afresh: Callable[[], Sequence[str]]) -> Sequence[Run]:
    """The tools are started again only if they printed such a number."""
    suspects = [frozenset(_LIKE_AN_ADDRESS.findall(run.output)) for run in runs]
    if not any(suspects):
        return runs
    constants = {number for output in outputs_afresh() for number in _LIKE_AN_ADDRESS.findall(output)}
    return [replace(run, addresses=found - constants) for run, found in zip(runs, suspects, strict=True)]
