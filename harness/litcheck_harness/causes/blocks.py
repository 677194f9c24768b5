"""Tells another order from another program: which instructions share a block, and which block leads to which."""

import re
from collections import Counter
from collections.abc import Hashable, Sequence

_NAME = r"\[\[\w+\]\]|bb\.\d+|[\w.$]+"
_LABEL = re.compile(rf"(?:\W+ %)?({_NAME})(?:\S*:|\S* \(.*\):)(?: [;#/@].*)?")
_WORD = re.compile(_NAME)


def same_blocks(old: Sequence[str], new: Sequence[str], old_code: Sequence[str], new_code: Sequence[str]) -> bool:
    """The code is that of each line, without names. The order of blocks, and that within one, are set aside."""
    numbers: dict[Hashable, int] = {}
    return _graph(old, old_code, numbers) == _graph(new, new_code, numbers)


def _graph(lines: Sequence[str], code: Sequence[str], numbers: dict[Hashable, int]) -> Counter[Hashable]:
    blocks: list[list[int]] = [[]]
    labelled = {}
    for at, line in enumerate(lines):
        if label := _LABEL.fullmatch(line):
            labelled[label[1]] = len(blocks)
            blocks.append([])
        elif code[at]:
            blocks[-1].append(at)
    contents = [numbers.setdefault(tuple(sorted(code[at] for at in block)), len(numbers)) for block in blocks]
    graph: Counter[Hashable] = Counter(contents)
    for content, block in zip(contents, blocks, strict=True):
        for at in block if labelled else ():
            targets = tuple(contents[labelled[word]] for word in _WORD.findall(lines[at]) if word in labelled)
            graph.update([(content, code[at], targets)] if targets else [])
    return graph
