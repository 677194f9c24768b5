"""How LLVM's script lines up the blocks of several RUN lines, and shares their lines among prefixes."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from typing import NamedTuple

from litcheck_update.generators.task import Run

Paragraph = list[tuple[str, str]]
"""Pairs of a prefix and a line."""


class SharedBlock(NamedTuple):
    """The runs that have the same block at one position."""

    block: str
    runs: list[Run]
    choices: list[list[str]]
    """For each of its runs that has any, the prefixes that could check the block, in order."""

    @property
    def prefixes(self) -> list[str]:
        return sorted({choice[0] for choice in self.choices})


def aligned(printed: Mapping[Run, Sequence[str]]) -> dict[Run, list[str]]:
    """Pads with empty blocks, so that equal blocks tend to have one position."""
    lists: dict[Run, list[str]] = {}
    targets: dict[str, int] = {}
    for run, blocks in printed.items():
        lists[run] = list(blocks)
        while _push_one_down(list(lists.values()), targets):
            pass
    longest = max(map(len, printed.values()), default=0)
    return {run: blocks + [""] * (longest - len(blocks)) for run, blocks in lists.items()}


def _push_one_down(lists: Sequence[list[str]], targets: dict[str, int]) -> bool:
    for blocks in lists:
        for block, first in {block: at for at, block in reversed(list(enumerate(blocks))) if block}.items():
            targets[block] = max(first, targets.get(block, 0))
    for blocks in lists:
        for at in range(1, len(blocks)):
            if blocks[at] and blocks[at - 1] and at < targets[blocks[at]]:
                blocks[at:at] = [""] * (targets[blocks[at]] - at)
                return True
    return False


def groups_at(position: int, lists: Mapping[Run, Sequence[str]]) -> Iterator[SharedBlock]:
    runs_of: dict[str, list[Run]] = {}
    for run, blocks in lists.items():
        if position < len(blocks):
            runs_of.setdefault(blocks[position], []).append(run)
    for block, runs in runs_of.items():
        foreign = {prefix for other in runs_of if other != block for run in runs_of[other] for prefix in run.prefixes}
        left = [set(run.prefixes) - foreign for run in runs]
        shared = set.intersection(*left)
        yield SharedBlock(block, runs, [sorted(shared or own) for own in left if own])


def paragraphs(groups: Sequence[SharedBlock], common: str | None) -> list[Paragraph]:
    """Blocks of one shape are merged: the lines that all have are written once, under the `common` prefix."""
    lines_of = dict(sorted((prefix, group.block.split("\n")) for group in groups for prefix in group.prefixes))
    tables = [group.block.split("\n") for group in groups]
    if not common or len(groups) < 2 or len({(len(lines), lines[0]) for lines in tables}) > 1:
        return [[(prefix, line) for line in lines] for prefix, lines in lines_of.items() if any(lines)]
    merged: Paragraph = []
    for is_shared, rows in groupby(range(len(tables[0])), key=lambda row: len({lines[row] for lines in tables}) == 1):
        stretch = list(rows)
        owners = {common: tables[0]} if is_shared else lines_of
        merged += [(prefix, lines[row]) for prefix, lines in owners.items() for row in stretch]
    return [merged]
